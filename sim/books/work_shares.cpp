#include "sim/books/work_shares.h"

#include <algorithm>
#include <cmath>

namespace tosim {
namespace {

/// A memory that serves for this part of the time never rests: whatever else were made faster could
/// gain only the remaining tenth.
constexpr double kSaturation = 0.9;

/// Hands out a number of cycles, and never more.
class Handout {
 public:
  explicit Handout(int64_t cycles) : left_(cycles) {}

  double left() const { return static_cast<double>(left_); }
  void give(Resource resource, double wanted_cycles) {
    const int64_t cycles = std::clamp<int64_t>(std::llround(wanted_cycles), 0, left_);
    shares_[resource] += cycles;
    left_ -= cycles;
  }
  CriticalPath with_rest_to(Resource resource) {
    give(resource, left());
    return shares_;
  }

 private:
  CriticalPath shares_;
  int64_t left_;
};

CriticalPath shares_of_computation(const ChainWork& work, int64_t end_cycle) {
  Handout handout(end_cycle - work.start_cycle);
  handout.give(Resource::sram, work.conflict_cycles);
  return handout.with_rest_to(work.resource);
}

/// `handout` has the cycles up to the release, and any that the last burst then lost in queues.
CriticalPath shares_of_transfer(const ChainWork& work, Handout handout, double served_cycles) {
  handout.give(Resource::latency, work.setup_cycles);
  if (served_cycles >= kSaturation * handout.left()) return handout.with_rest_to(work.resource);

  const TripCycles& trips = work.trips;
  const double queued = trips.memory + trips.sram + trips.links;
  const auto occupied_cycles = static_cast<double>(work.release_cycle - work.start_cycle);
  const double held_cycles = occupied_cycles - work.setup_cycles - work.issuing_cycles;
  handout.give(Resource::interconnect, work.issuing_cycles);
  if (queued <= 0) return handout.with_rest_to(Resource::latency);
  handout.give(Resource::latency, held_cycles * trips.latency / (trips.latency + queued));
  const double part = handout.left() / queued;
  handout.give(work.resource, part * trips.memory);
  handout.give(Resource::sram, part * trips.sram);
  return handout.with_rest_to(Resource::interconnect);
}

}  // namespace

CriticalPath shares_until_release(const ChainWork& work) {
  if (!work.is_transfer) return shares_of_computation(work, work.release_cycle);
  return shares_of_transfer(work, Handout(work.release_cycle - work.start_cycle),
                            work.served_until_release);
}

CriticalPath shares_until_retiring(const ChainWork& work) {
  if (!work.is_transfer) return shares_of_computation(work, work.retire_cycle);
  Handout handout(work.retire_cycle - work.start_cycle);
  handout.give(Resource::latency, work.empty_trip_cycles);
  return shares_of_transfer(work, handout, work.served_until_retiring);
}

}  // namespace tosim

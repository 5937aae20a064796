#include "sim/effects/timed_effects.h"

#include <algorithm>
#include <functional>

#include "sim/effects/transfers.h"

namespace tosim {
namespace {

int64_t bytes_in(const Access& place) { return place.shape.product() * place.run_bytes; }

bool is_transfer(const Command& command) { return command.queue.unit >= kFirstDmaUnit; }

}  // namespace

TimedEffects::TimedEffects(Executor& executor, const Config& config, bool timing_only,
                           Computations* computations)
    : executor_(executor),
      timing_only_(timing_only),
      computations_(computations),
      results_(config.tiles * kFirstDmaUnit) {}

std::deque<TimedEffects::PendingResult>& TimedEffects::results_of(Queue queue) {
  return results_[queue.tile * kFirstDmaUnit + queue.unit];
}

void TimedEffects::start(const Issued& issued) {
  if (is_skipped(issued.command)) return;
  if (is_transfer(issued.command)) return executor_.check_transfer(issued.index, issued.command);
  if (computations_ != nullptr) return computations_->start(issued.index, issued.command);
  compute(issued);
}

/// The kernels write straight into the SRAM, so their results are taken out again for the present.
/// What hardware has there meanwhile is a changing mix of old and new, for which the inverse
/// stands.
void TimedEffects::compute(const Issued& issued) {
  PendingResult& result = results_of(issued.command.queue).emplace_back();
  list_accesses(issued.command, result.places);
  std::erase_if(result.places, [](const Access& access) { return !access.writes; });

  executor_.apply(issued.index, issued.command);
  read_places(result.places, result.bytes);
  unfinished_.resize(result.bytes.size());
  std::transform(result.bytes.begin(), result.bytes.end(), unfinished_.begin(), std::bit_not());
  write_places(result.places, unfinished_);
}

void TimedEffects::retire(const Issued& issued) {
  if (is_skipped(issued.command)) return;
  if (is_transfer(issued.command)) {
    executor_.finish_transfer(issued.index, issued.command);
  } else if (computations_ != nullptr) {
    computations_->finish(issued.command.queue);
  } else {
    std::deque<PendingResult>& results = results_of(issued.command.queue);
    write_places(results.front().places, results.front().bytes);
    results.pop_front();
  }
  executor_.capture(issued.index, issued.command);
}

void TimedEffects::read_places(const std::vector<Access>& places, std::vector<uint8_t>& bytes) {
  int64_t offset = 0;
  for (const Access& place : places) {
    const int64_t end = offset + bytes_in(place);
    bytes.resize(end);
    copy_runs(place.shape, place.run_bytes, sram(place.space) + place.address, place.strides,
              &bytes[offset], dense_strides(place.shape, place.run_bytes));
    offset = end;
  }
}

void TimedEffects::write_places(const std::vector<Access>& places,
                                const std::vector<uint8_t>& bytes) {
  int64_t offset = 0;
  for (const Access& place : places) {
    copy_runs(place.shape, place.run_bytes, &bytes[offset],
              dense_strides(place.shape, place.run_bytes), sram(place.space) + place.address,
              place.strides);
    offset += bytes_in(place);
  }
}

}  // namespace tosim

#include "sim/timing/interconnect.h"

#include <algorithm>
#include <utility>

namespace tosim {

Interconnect::Interconnect(Context& context, std::vector<Receiver*> memories)
    : context_(context),
      memories_(std::move(memories)),
      link_bytes_(context.config.interconnect.link_bytes_per_cycle),
      inward_free_cycle_(context.config.tiles),
      outward_free_cycle_(context.config.tiles) {}

int64_t Interconnect::cross(int64_t& free_cycle, const Burst& burst) {
  return free_cycle = std::max(free_cycle, context_.agenda.now()) +
                      burst.count * link_bytes_.rounded_up(burst.bytes);
}

void Interconnect::receive(Hop hop) {
  Burst& burst = *hop.burst;
  const Space source = burst.source.space;
  if (!hop.has_data) return memories_[source - kDram]->receive(hop);
  if (burst.targets.size() == 1 && burst.targets[0].space == source && source != kDram)
    return wake(0, burst.id);
  int64_t left = context_.agenda.now();
  if (source != kDram) {
    left = cross(outward_free_cycle_[source], burst);
    context_.recorder.statistics().interconnect.write_bytes += burst.count * burst.bytes;
  }
  context_.agenda.schedule(left + context_.config.interconnect.latency_cycles, *this, kCrossed,
                           burst.id);
}

void Interconnect::wake(int32_t reason, int32_t burst_id) {
  Burst& burst = *context_.bursts[burst_id];
  if (reason != kCrossed)
    return memories_[burst.targets[reason].space - kDram]->receive({&burst, true, reason});
  if (burst.targets.empty()) return context_.deliver(burst);
  Recorder& recorder = context_.recorder;
  const int64_t bytes = burst.count * burst.bytes;
  for (int32_t target = 0; target < std::ssize(burst.targets); ++target) {
    const Space space = burst.targets[target].space;
    if (space == kDram || space != burst.source.space) {
      burst.counts->link_bytes += bytes;
      recorder.add_traffic(context_.agenda.now(), &TrafficSample::link_bytes, bytes);
    }
    if (space == kDram || space == burst.source.space) {
      wake(target, burst_id);
      continue;
    }
    recorder.statistics().interconnect.read_bytes += bytes;
    context_.agenda.schedule(cross(inward_free_cycle_[space], burst), *this, target, burst_id);
  }
}

}  // namespace tosim

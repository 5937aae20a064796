#include "sim/timing/dram_controller.h"

#include <algorithm>
#include <utility>

namespace tosim {

DramController::DramController(Context& context, Receiver& interconnect,
                               std::function<void(const DramAccess&)> on_access)
    : context_(context),
      interconnect_(interconnect),
      on_access_(std::move(on_access)),
      access_bytes_(context.config.dram.access_bytes),
      block_cycles_(static_cast<double>(access_bytes_.value()) /
                    context.config.dram.bytes_per_cycle) {
  Statistics& statistics = context.recorder.statistics();
  if (context.config.dram.model == DramModel::banked)
    banks_.emplace(context.config, statistics.dram_banks);
  waiting_.resize(context.config.interconnect.arbitration == Arbitration::round_robin
                      ? statistics.units.size()
                      : 1);
  busy_ = {.unit = static_cast<int32_t>(statistics.units.size() - 1), .operation = "transfer"};
}

void DramController::receive(Hop hop) {
  const int32_t line = waiting_.size() == 1 ? 0 : hop.burst->unit;
  if (waiting_[line].empty())
    turns_.insert(std::upper_bound(turns_.begin(), turns_.end(), line), line);
  waiting_[line].push_back(hop);
  if (!is_due_) wake(port_free, 0);
}

Hop DramController::take_next() {
  auto turn = std::upper_bound(turns_.begin(), turns_.end(), last_turn_);
  if (turn == turns_.end()) turn = turns_.begin();
  std::deque<Hop>& line = waiting_[last_turn_ = *turn];
  const Hop hop = line.front();
  line.pop_front();
  if (line.empty()) turns_.erase(turn);
  return hop;
}

void DramController::wake(int32_t reason, int32_t burst_id) {
  if (reason == read) return interconnect_.receive({context_.bursts[burst_id].get(), true});
  if (reason == written) return context_.deliver(*context_.bursts[burst_id]);
  const int64_t now = context_.agenda.now();
  while (!turns_.empty() && static_cast<int64_t>(free_cycle_) <= now) serve(take_next());
  is_due_ = !turns_.empty();
  if (is_due_) context_.agenda.schedule(static_cast<int64_t>(free_cycle_), *this, port_free);
}

void DramController::serve(const Hop& hop) {
  int64_t served = 0;
  for (int64_t number = 0; number < hop.burst->count; ++number)
    served = std::max(served, pass(*hop.burst, hop.address(number), hop.has_data));
  context_.agenda.schedule(served + context_.config.dram.latency_cycles, *this,
                           hop.has_data ? written : read, hop.burst->id);
}

int64_t DramController::pass(const Burst& burst, int64_t address, bool writes) {
  const int64_t now = std::max(context_.agenda.now(), static_cast<int64_t>(free_cycle_));
  const int64_t blocks = access_bytes_.blocks(address, burst.bytes);
  const double cycles = static_cast<double>(blocks) * block_cycles_;
  free_cycle_ = std::max(free_cycle_, static_cast<double>(now)) + cycles;
  const int64_t left = std::max(now + 1, static_cast<int64_t>(free_cycle_ + 0.999999));
  if (now > busy_.end_cycle) {
    finish();
    busy_.start_cycle = now;
  }
  busy_.end_cycle = left;

  (writes ? burst.counts->dram_write_bytes : burst.counts->dram_read_bytes) += burst.bytes;
  context_.recorder.load(burst.layer).dram_cycles += cycles;
  context_.recorder.add_traffic(
      now, writes ? &TrafficSample::dram_write_bytes : &TrafficSample::dram_read_bytes,
      burst.bytes);
  for (int64_t block = 0; on_access_ && block < blocks; ++block) {
    on_access_({now + static_cast<int64_t>(static_cast<double>(block) * block_cycles_),
                (access_bytes_.quotient(address) + block) * access_bytes_.value(), writes});
  }
  return banks_ ? banks_->serve(left, address, burst.bytes, writes) : left;
}

void DramController::finish() { context_.recorder.add_span(busy_); }

}  // namespace tosim

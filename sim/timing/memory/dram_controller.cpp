#include "sim/timing/memory/dram_controller.h"

#include <algorithm>
#include <utility>

namespace tosim {
namespace {

/// Adding this and truncating rounds up, but not for the error that sums of fractions gather.
constexpr double kNearlyOneCycle = 0.999999;

}  // namespace

DramController::DramController(Context& context, Dram& contents, DramObserver on_access,
                               Space space)
    : context_(context),
      contents_(contents),
      memory_(shared_memory(context.config, space)),
      books_(context.config, context.recorder, space),
      on_access_(std::move(on_access)),
      access_bytes_(memory_.access_bytes),
      block_cycles_(static_cast<double>(access_bytes_.value()) / memory_.bytes_per_cycle) {
  if (space != kDram || context.config.dram.model != DramModel::banked) return;
  banks_.emplace(context,
                 [this](Transfer& transfer, int64_t cycle) { finish_in(cycle, transfer); });
}

void DramController::request(Transfer& transfer) {
  DramJob* job = banks_ ? &banks_->open_job(transfer) : nullptr;
  int64_t left_cycle = 0;
  for (int64_t burst = 0; burst < transfer.extent.bursts; ++burst)
    left_cycle = pass_port(transfer, transfer.extent.address_of(burst), job);
  if (banks_) return banks_->close_job(*job);
  finish_in(left_cycle + memory_.latency_cycles, transfer);
}

void DramController::finish_in(int64_t cycle, Transfer& transfer) {
  context_.schedule<&DramController::move_bytes>(cycle, *this, transfer);
}

void DramController::move_bytes(Transfer& transfer) {
  if (transfer.data == nullptr) return transfer.complete();
  const Extent& extent = transfer.extent;
  ensure(extent.is_contiguous(), "the bursts of a chunk follow each other in DRAM");
  const std::span<uint8_t> bytes(transfer.data, extent.total_bytes());
  if (transfer.direction == Direction::write) {
    contents_.write(extent.address, bytes);
  } else {
    contents_.read(extent.address, bytes);
  }
  const int64_t unblocked_cycle = contents_.unblocked_cycle();
  if (unblocked_cycle <= context_.now()) return transfer.complete();
  context_.schedule<&Transfer::complete>(unblocked_cycle, transfer);
}

inline int64_t DramController::pass_port(const Transfer& transfer, int64_t address, DramJob* job) {
  const int64_t bytes = transfer.extent.burst_bytes;
  const int64_t start_cycle = std::max(context_.now(), static_cast<int64_t>(port_free_cycle_));
  const double exact_start_cycle = std::max(port_free_cycle_, static_cast<double>(start_cycle));
  const int64_t blocks =
      access_bytes_.blocks(context_.config.dma.pad_channels ? 0 : address, bytes);
  double cycles = static_cast<double>(blocks) * block_cycles_;
  port_free_cycle_ = exact_start_cycle + cycles;
  if (banks_) {
    const double queued_cycle = banks_->add_burst(*job, address, blocks, exact_start_cycle);
    port_free_cycle_ = std::max(port_free_cycle_, queued_cycle);
    cycles = port_free_cycle_ - exact_start_cycle;
  }
  const auto rounded_free_cycle = static_cast<int64_t>(port_free_cycle_ + kNearlyOneCycle);
  const int64_t end_cycle = std::max(start_cycle + 1, rounded_free_cycle);

  books_.add_busy(start_cycle, end_cycle);
  books_.add_burst(transfer, start_cycle, cycles);
  if (on_access_) report_blocks(transfer, address, blocks, start_cycle);
  return end_cycle;
}

void DramController::report_blocks(const Transfer& transfer, int64_t address, int64_t blocks,
                                   int64_t start_cycle) const {
  const int64_t first_block = access_bytes_.quotient(address);
  for (int64_t block = 0; block < blocks; ++block) {
    const auto delay = static_cast<int64_t>(static_cast<double>(block) * block_cycles_);
    on_access_({.cycle = start_cycle + delay,
                .address = (first_block + block) * access_bytes_.value(),
                .writes = transfer.direction == Direction::write});
  }
}

}  // namespace tosim

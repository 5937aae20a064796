#include "sim/timing/dma_channel.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <variant>

namespace tosim {

DmaChannel::DmaChannel(Context& context, UnitHost& host, Queue queue, Receiver& interconnect)
    : Unit(context, host, queue),
      interconnect_(interconnect),
      burst_bytes_(context.config.dma.burst_bytes),
      link_bytes_(context.config.interconnect.link_bytes_per_cycle) {}

void DmaChannel::describe(Job& job) {
  const Operation& operation = job.issued->command.operation;
  table_offsets_.clear();
  is_fill_ = std::holds_alternative<FillCommand>(operation);
  if (const auto* copy = std::get_if<CopyCommand>(&operation)) {
    copy_ = *copy;
    job.operation = copy->source.space == kDram       ? "load"
                    : copy->targets[0].space == kDram ? "store"
                                                      : "copy";
  } else if (const auto* fill = std::get_if<FillCommand>(&operation)) {
    copy_ = {fill->shape,          fill->run_bytes, {queue_.tile},
             fill->target_strides, {fill->target},  fill->target_strides};
    job.operation = "fill";
  } else {
    const auto& rows = std::get<IndexedCommand>(operation);
    copy_ = {{rows.rows},
             rows.run_bytes,
             {kDram, rows.table_address},
             {0},
             {{queue_.tile, rows.sram_address}},
             {rows.sram_stride}};
    if (rows.scatter) {
      std::swap(copy_.source, copy_.targets[0]);
      std::swap(copy_.source_strides, copy_.target_strides);
    }
    for (int64_t row = 0; row < rows.rows; ++row) {
      std::array<uint8_t, 4> index{};
      host_.read_sram(queue_.tile, rows.index_address + row * rows.index_stride, index);
      const int64_t table_row = load_scalar(Type::int32, index.data()).integer;
      if (table_row < 0 || table_row >= rows.table_rows) {
        fail(Failure::unpredictable, "an index of {} is {}, and must be from 0 to {}",
             rows.scatter ? "SCATTER" : "GATHER", table_row, rows.table_rows - 1);
      }
      table_offsets_.push_back(table_row * rows.table_stride);
    }
    job.operation = rows.scatter ? "scatter" : "gather";
  }
}

void DmaChannel::start(Job& job) {
  describe(job);
  while (targets_.size() >= jobs_.size()) targets_.pop_front();
  targets_.push_back(copy_.targets);
  job.tail_stall = copy_.source.space == kDram || copy_.targets[0].space == kDram
                       ? Stall::dram
                       : Stall::interconnect;
  run_ = Dims::filled(copy_.shape.size(), 0);
  next_target_ = 0;
  left_bytes_ = copy_.shape.product() * copy_.run_bytes *
                (context_.config.interconnect.multicast ? 1 : std::ssize(copy_.targets));
  locate_run();
  busy_cycles_ = context_.config.dma.setup_cycles;
  context_.agenda.schedule(job.start_cycle + busy_cycles_, *this, channel_free);
}

void DmaChannel::locate_run() {
  done_bytes_ = 0;
  source_address_ = copy_.source.address + dot(run_, copy_.source_strides);
  target_offset_ = dot(run_, copy_.target_strides);
  if (!table_offsets_.empty())
    (copy_.source.space == kDram ? source_address_ : target_offset_) += table_offsets_[run_[0]];
}

void DmaChannel::resume(int32_t /*reason*/, int32_t /*detail*/) {
  if (next_target_ < copy_.targets.size()) {
    // With the window nearly full, it waits for a chunk to land rather than issue single bursts.
    const int64_t window = context_.config.dma.outstanding_bursts;
    is_held_ = in_flight_ + std::max<int64_t>(1, window / 8) > window;
    if (!is_held_) issue_burst();
    return;
  }
  Job& job = jobs_.back();
  context_.recorder.load(job.issued->command.layer).link_cycles += busy_cycles_;
  release(job.tail_stall, context_.agenda.now() - job.start_cycle - busy_cycles_);
  advance_job(job);
}

/// How many equal bursts go as one. Chunks stay small beside the limit on bursts in flight, and
/// shrink towards a command's end, so that its last bytes land when they would have anyway.
int64_t DmaChannel::chunk_size(int64_t bytes, bool touches_dram) const {
  constexpr int64_t kMostBeats = 32;
  constexpr int64_t kTaper = 4;
  const int64_t window = context_.config.dma.outstanding_bursts;
  if (left_bytes_ < 2 * kTaper * bytes || !table_offsets_.empty()) return 1;
  int64_t alike = (copy_.run_bytes - done_bytes_) / bytes;
  if (bytes == copy_.run_bytes && !touches_dram && !run_.empty()) {
    alike = copy_.shape.back() - run_.back();
  } else if (bytes != burst_bytes_.value()) {
    return 1;
  }
  return std::max<int64_t>(1, std::min({alike, left_bytes_ / (kTaper * bytes),
                                        kMostBeats / link_bytes_.rounded_up(bytes),
                                        window / (touches_dram ? 8 : 4), window - in_flight_}));
}

void DmaChannel::issue_burst() {
  Job& job = jobs_.back();
  const std::span<const Location> targets =
      std::span(targets_.back())
          .subspan(next_target_, context_.config.interconnect.multicast ? copy_.targets.size() : 1);
  const int64_t place =
      done_bytes_ + (copy_.source.space == kDram ? source_address_
                     : targets[0].space == kDram ? targets[0].address + target_offset_
                                                 : 0);
  const int64_t bytes =
      std::min(copy_.run_bytes - done_bytes_, burst_bytes_.value() - burst_bytes_.remainder(place));
  Burst& burst = context_.new_burst();
  burst = {burst.id,
           number_,
           job.issued->command.layer,
           static_cast<int32_t>(targets.size()),
           this,
           &job.counts,
           retired_count_ + std::ssize(jobs_) - 1,
           bytes,
           {copy_.source.space, source_address_ + done_bytes_},
           targets,
           target_offset_ + done_bytes_};
  burst.count = chunk_size(bytes, job.tail_stall == Stall::dram);
  const bool spans_runs = bytes == copy_.run_bytes && burst.count > 1;
  burst.source_stride = spans_runs ? copy_.source_strides.back() : bytes;
  burst.target_stride = spans_runs ? copy_.target_strides.back() : bytes;
  if (spans_runs) run_.back() += burst.count - 1;
  ++job.pending;
  in_flight_ += burst.count;
  left_bytes_ -= burst.count * bytes;
  done_bytes_ += spans_runs ? bytes : burst.count * bytes;
  if (done_bytes_ == copy_.run_bytes) {
    if (!advance(run_, copy_.shape)) next_target_ += targets.size();
    locate_run();
  }
  const int64_t beats = burst.count * link_bytes_.rounded_up(bytes);
  busy_cycles_ += beats;
  context_.agenda.schedule(context_.agenda.now() + beats, *this, channel_free);
  interconnect_.receive({&burst, is_fill_});
}

void DmaChannel::land(Burst& burst) {
  in_flight_ -= burst.count;
  advance_job(jobs_[burst.ticket - retired_count_]);
  if (is_held_) resume(channel_free, 0);
}

}  // namespace tosim

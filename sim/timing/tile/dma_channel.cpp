#include "sim/timing/tile/dma_channel.h"

#include <algorithm>
#include <array>
#include <variant>

#include "model/base/spelling.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

/// With less than this part of the window free, the channel waits for a chunk to land rather than
/// go on in single bursts.
constexpr int64_t kLeastFreeWindowDivisor = 8;

std::string_view name_of_copy(const CopyCommand& copy) {
  if (!is_tile(copy.source.space)) return "load";
  return is_tile(copy.targets[0].space) ? "copy" : "store";
}

/// What a command's bursts are taken to wait for: the slowest stage on their way.
Stall slowest_stage(const Config& config, std::optional<Space> memory, const Operation& operation) {
  if (!memory) return Stall::interconnect;
  if (const auto* copy = std::get_if<CopyCommand>(&operation);
      copy != nullptr && copy->coded_bytes > 0) {
    const double read_cycles =
        static_cast<double>(copy->coded_bytes) / shared_memory(config, *memory).bytes_per_cycle;
    const int64_t decode_cycles = copy->run_bytes / config.dma.decode_bytes_per_cycle;
    if (static_cast<double>(decode_cycles) > read_cycles) return Stall::decode;
  }
  if (memory == kL2) return Stall::l2;
  return memory == kFlash && times_flash(config) ? Stall::flash : Stall::dram;
}

/// A chunk of compressed weights is timed as its even share of what they all decode to.
int64_t decoded_share(const Operation& operation, const Chunk& chunk) {
  const auto* copy = std::get_if<CopyCommand>(&operation);
  if (copy == nullptr || copy->coded_bytes == 0) return 0;
  const auto decoded_by = [&](int64_t offset) {
    return offset * copy->run_bytes / copy->coded_bytes;
  };
  return decoded_by(chunk.offset_in_run + chunk.source.total_bytes()) -
         decoded_by(chunk.offset_in_run);
}

/// The bytes of a fill from an offset in its run, which may lie within an element.
void make_pattern(const FillCommand& fill, int64_t offset, std::span<uint8_t> bytes) {
  std::array<uint8_t, sizeof(Scalar)> element{};
  store_scalar(fill.type, fill.value, element.data());
  const int64_t element_bytes = size_bytes(fill.type);
  int64_t place = offset % element_bytes;
  for (uint8_t& byte : bytes) {
    byte = element[place];
    place = place + 1 == element_bytes ? 0 : place + 1;
  }
}

}  // namespace

DmaChannel::DmaChannel(Context& context, const TilePorts& ports, Queue queue, Target& sram)
    : Unit(context, ports, queue),
      sram_(sram),
      carries_bytes_(ports.datapath.bursts_carry_bytes()),
      cutter_(context.config, queue.tile) {}

void DmaChannel::start(Job& job) {
  const Operation& operation = job.issued->command.operation;
  if (const auto* copy = std::get_if<CopyCommand>(&operation)) {
    job.operation = name_of_copy(*copy);
    cutter_.start(*copy);
  } else if (const auto* fill = std::get_if<FillCommand>(&operation)) {
    job.operation = "fill";
    cutter_.start(*fill);
  } else {
    const auto& indexed = std::get<IndexedCommand>(operation);
    job.operation = indexed.scatter ? "scatter" : "gather";
    cutter_.start(indexed, read_indices(indexed, job.account.layer));
  }
  job.tail_stall = slowest_stage(context_.config, cutter_.shared_memory(), operation);
  job.transfer.emplace(context_.recorder, cutter_.shared_memory(), job.start_cycle);
  phase_ = Phase::issuing;
  busy_cycles_ = context_.config.dma.setup_cycles;
  context_.schedule<&DmaChannel::end_setup>(job.start_cycle + busy_cycles_, *this);
}

/// An indexed copy then waits for the SRAM to give it the indices.
void DmaChannel::end_setup() {
  constexpr int64_t kIndexBytes = sizeof(int32_t);
  Job& job = newest_job();
  const auto* indexed = std::get_if<IndexedCommand>(&job.issued->command.operation);
  if (indexed == nullptr) return issue_next();
  Extent indices{.space = queue_.tile,
                 .address = indexed->index_address,
                 .burst_bytes = kIndexBytes,
                 .bursts = indexed->rows,
                 .stride = indexed->index_stride};
  if (indices.is_contiguous()) {
    indices.burst_bytes = indices.total_bytes();
    indices.bursts = 1;
  }
  phase_ = Phase::reading_indices;
  index_read_ = {.extent = indices, .account = &job.account, .initiator = this};
  sram_.request(index_read_);
}

std::vector<int64_t> DmaChannel::read_indices(const IndexedCommand& indexed, int32_t layer) {
  std::vector<int64_t> table_rows;
  const uint8_t* const indices = ports_.datapath.sram(queue_.tile) + indexed.index_address;
  for (int64_t row = 0; row < indexed.rows; ++row) {
    const int64_t table_row =
        load_scalar(Type::int32, indices + row * indexed.index_stride).integer;
    if (table_row < 0 || table_row >= indexed.table_rows) {
      report_unpredictable(
          "an index of {} is {} in layer {}, and must be from 0 to {}. If it comes from inputs "
          "that "
          "were drawn at random, give real ones with -i",
          indexed.scatter ? "SCATTER" : "GATHER", table_row,
          quote(context_.recorder.layer(layer).name), indexed.table_rows - 1);
    }
    table_rows.push_back(std::clamp<int64_t>(table_row, 0, indexed.table_rows - 1));
  }
  return table_rows;
}

void DmaChannel::issue_next() {
  if (cutter_.is_done()) {
    Job& job = newest_job();
    phase_ = Phase::idle;
    context_.recorder.load(job.account.layer).link_cycles += busy_cycles_;
    job.transfer->release(*job.work, busy_cycles_, context_.now());
    const int64_t held_cycles = context_.now() - job.start_cycle - busy_cycles_;
    release({{.cause = job.tail_stall, .cycles = held_cycles}});
    finish_part(job);
    return;
  }
  const int64_t window = context_.config.dma.outstanding_bursts;
  const int64_t least_free = std::max<int64_t>(1, window / kLeastFreeWindowDivisor);
  if (window - bursts_in_flight_ < least_free) {
    phase_ = Phase::window_full;
    return;
  }
  phase_ = Phase::issuing;
  issue_chunk();
}

void DmaChannel::issue_chunk() {
  Job& job = newest_job();
  const Chunk cut = cutter_.next(context_.config.dma.outstanding_bursts - bursts_in_flight_);
  ++job.unfinished_parts;
  job.account.counts.bursts += cut.source.bursts;
  bursts_in_flight_ += cut.source.bursts;
  const int64_t beats = cutter_.beats(cut.source);
  busy_cycles_ += beats;
  context_.schedule<&DmaChannel::issue_next>(context_.now() + beats, *this);

  ChunkInFlight& chunk = chunks_.take();
  chunk.extent = cut.source;
  chunk.account = &job.account;
  chunk.initiator = this;
  chunk.decoded_bytes = decoded_share(job.issued->command.operation, cut);
  chunk.job = &job;
  chunk.issue_cycle = context_.now();
  chunk.targets = cut.destinations;
  chunk.first_target = cut.destinations.at(0, cut.source);
  if (carries_bytes_) give_buffer(chunk);
  const auto* fill = std::get_if<FillCommand>(&job.issued->command.operation);
  if (fill == nullptr) return read_source(chunk);
  if (carries_bytes_)
    make_pattern(*fill, cut.offset_in_run, std::span(chunk.data, cut.source.total_bytes()));
  write_targets(chunk);
}

void DmaChannel::give_buffer(ChunkInFlight& chunk) {
  const int64_t bytes = chunk.extent.total_bytes();
  if (std::ssize(chunk.buffer) < bytes) chunk.buffer.resize(bytes);
  chunk.data = chunk.buffer.data();
}

bool DmaChannel::has_only_own_target(const ChunkInFlight& chunk) const {
  return chunk.targets.places.size() == 1 && chunk.first_target.space == queue_.tile;
}

void DmaChannel::read_source(ChunkInFlight& chunk) {
  chunk.direction = Direction::read;
  chunk.destinations = nullptr;
  if (chunk.extent.space == queue_.tile) return visit_sram(chunk);
  // Bytes that are for other tiles go there straight from their source.
  if (!has_only_own_target(chunk)) chunk.destinations = &chunk.targets;
  ports_.interconnect.request(chunk);
}

void DmaChannel::write_targets(ChunkInFlight& chunk) {
  chunk.direction = Direction::write;
  chunk.extent = chunk.first_target;
  chunk.destinations = chunk.targets.places.size() > 1 ? &chunk.targets : nullptr;
  if (has_only_own_target(chunk)) return visit_sram(chunk);
  ports_.interconnect.request(chunk);
}

void DmaChannel::visit_sram(ChunkInFlight& chunk) {
  chunk.sram_cycle = context_.now();
  sram_.request(chunk);
}

void DmaChannel::complete(Transfer& transfer) {
  if (&transfer == &index_read_) {
    busy_cycles_ = context_.now() - newest_job().start_cycle;
    return issue_next();
  }
  auto& chunk = static_cast<ChunkInFlight&>(transfer);
  if (chunk.sram_cycle) chunk.job->transfer->add_sram_visit(context_.now() - *chunk.sram_cycle);
  chunk.sram_cycle.reset();
  const bool is_at_targets = chunk.direction == Direction::write || chunk.destinations != nullptr;
  if (is_at_targets) {
    land(chunk);
  } else {
    write_targets(chunk);
  }
}

void DmaChannel::land(ChunkInFlight& chunk) {
  bursts_in_flight_ -= chunk.extent.bursts;
  chunk.job->transfer->add_trip(context_.now() - chunk.issue_cycle);
  finish_part(*chunk.job);
  chunks_.give_back(chunk);
  if (phase_ == Phase::window_full) issue_next();
}

}  // namespace tosim

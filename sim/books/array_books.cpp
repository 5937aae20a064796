#include "sim/books/array_books.h"

#include <variant>

namespace tosim {
namespace {

int64_t& macs_of_type(EventCounts& counts, Type input_type) {
  if (size_bytes(input_type) == 1) return counts.int8_macs;
  if (!is_float(input_type)) return counts.int16_macs;
  return input_type == Type::fp32 ? counts.fp32_macs : counts.fp16_macs;
}

void count_operands(const Folds& folds, int64_t element_bytes, EventCounts& counts) {
  const OperandEntries entries = folds.operand_entries();
  counts.array_input_bytes = entries.inputs * element_bytes;
  counts.array_weight_bytes = entries.weights * element_bytes;
  if (folds.work.transposes_input) counts.shuffled_elements = entries.inputs;
}

/// A scale is a byte, and enters with the values of its block.
void count_scales(const MacCommand& mac, const Folds& folds, EventCounts& counts) {
  if (mac.input_scales) counts.array_input_bytes += folds.operand_entries().inputs / kScaleBlock;
  if (mac.weight_scales) counts.array_weight_bytes += folds.operand_entries().weights / kScaleBlock;
}

}  // namespace

void book_array_command(const Operation& operation, const Folds& folds, int64_t busy_cycles,
                        Account& account, Recorder& recorder) {
  const MacWork& work = folds.work;
  const int64_t sums = work.products * work.positions * work.output_channels;
  const int64_t terms = sums * work.terms();
  int64_t macs = terms;
  Type input_type = Type::fp32;
  if (const auto* mac = std::get_if<MacCommand>(&operation)) {
    input_type = multiplied_type(*mac);
  } else if (!std::get<FourierCommand>(operation).transform.real_input) {
    macs = 2 * terms;
  }
  EventCounts& counts = account.counts;
  macs_of_type(counts, input_type) = macs;
  if (cell_type_for(input_type) == CellType::fp8) counts.fp8_macs = macs;
  counts.skipped_macs = terms - terms / work.terms_per_mac();
  counts.mac_slots = (terms - counts.skipped_macs) * work.rate_cycles;
  counts.array_cycles = busy_cycles;
  if (work.ends_reduction) counts.array_outputs = sums;
  count_operands(folds, size_bytes(input_type), counts);
  if (const auto* mac = std::get_if<MacCommand>(&operation)) count_scales(*mac, folds, counts);

  // Each fold reads and writes its sums, unless they stay in the cells.
  const int64_t updates = folds.dataflow == Dataflow::output_stationary ? 1 : folds.rows.count();
  const int64_t sum_bytes = updates * sums * work.sum_bytes;
  counts.accumulator_bytes = 2 * sum_bytes;
  recorder.statistics().accumulator.read_bytes += sum_bytes;
  recorder.statistics().accumulator.write_bytes += sum_bytes;

  const int64_t cells = folds.config.mac_array.rows * folds.config.mac_array.cols;
  const int64_t streams = work.products * folds.columns.count() * folds.rows.count();
  const int64_t streaming_cycles = streams * folds.stream_cycles(folds.passes.length);
  UnusedMacSlots& unused = recorder.layer(account.layer).unused_mac_slots;
  unused.data_type += counts.mac_slots - (macs - counts.skipped_macs);
  unused.shape += streaming_cycles * cells - counts.mac_slots;
  unused.fill += (busy_cycles - streaming_cycles) * cells;
  recorder.load(account.layer).mac_cycles += busy_cycles;
}

}  // namespace tosim

#include "compiler/lower/pack_weights.h"

#include <numeric>
#include <utility>
#include <vector>

#include "compiler/lower/mac_operands.h"
#include "model/isa/weight_format.h"
#include "model/numeric/bit_packing.h"

namespace tosim {
namespace {

constexpr int kInputAxis = MacOperands::kWeightInputAxis;

/// Stores constant weights of 4 or 6 bits without gaps, where their rows are whole records.
void pack_bits(Lowering& lowering, Operand& operand, MacCommand& command) {
  MacCommand packed = command;
  packed.packed_weights = true;
  const WeightFormat format = weight_format(packed);
  View& view = operand.view;
  const Storage storage = lowering.network.storages[view.storage];
  const auto is_whole = [&](int64_t count) { return count % format.record_weights == 0; };
  const bool has_whole_rows =
      view.strides[kInputAxis] == 1 && is_whole(view.shape[kInputAxis]) && is_whole(view.offset) &&
      is_whole(storage.count) &&
      std::all_of(view.strides.begin(), view.strides.begin() + kInputAxis, is_whole);
  if (storage.kind != Storage::Kind::constant || !has_whole_rows) return;
  const auto pack = [format, type = command.weight_type, source = storage.data](
                        int64_t first, std::span<uint8_t> records) {
    std::vector<uint8_t> weights(format.weights_of(std::ssize(records)));
    source.read(first * format.record_weights, weights);
    pack_elements(type, weights, records.data());
  };
  const int64_t records = storage.count / format.record_weights;
  view.storage = lowering
                     .new_constant(storage.name, format.record_bytes, {records},
                                   deferred_records(records, format.record_bytes, pack))
                     .storage;
  view.offset /= format.record_weights;
  for (int axis = 0; axis < kInputAxis; ++axis) view.strides[axis] /= format.record_weights;
  view.shape[kInputAxis] /= format.record_weights;
  operand.axes[kInputAxis].divisor = format.record_weights;
  command = packed;
}

/// Whether the first weights are pruned. That rules dense ones out without making them all.
bool starts_pruned(const Storage& storage, const View& view, Type type) {
  constexpr int64_t kSampledWeights = 256;
  std::array<Scalar, kPruningGroup> group;
  std::array<uint8_t, kPruningGroup * sizeof(int64_t)> bytes{};
  for (int64_t index = 0; index < std::min(kSampledWeights, view.shape[kInputAxis]); ++index) {
    const int64_t element = view.offset + index * view.strides[kInputAxis];
    storage.data.read(element * storage.element_bytes,
                      std::span(bytes).first(storage.element_bytes));
    group[index % kPruningGroup] = load_scalar(type, bytes.data());
    const bool is_full = (index + 1) % kPruningGroup == 0;
    if (is_full && !pack_pruned(type, group, bytes.data())) return false;
  }
  return true;
}

bool may_be_pruned(const Lowering& lowering, const View& view, const MacCommand& command) {
  const Storage& storage = lowering.network.storages[view.storage];
  return lowering.config.mac_array.sparsity == Sparsity::two_of_four &&
         storage.kind == Storage::Kind::constant && command.depth_multiplier == 0 &&
         command.weight_zero_point == 0 && !command.has_scales() &&
         view.shape[kInputAxis] % kPruningGroup == 0 &&
         starts_pruned(storage, view, command.weight_type);
}

/// The records of a view, in its row-major order; none unless all its weights are pruned.
std::vector<uint8_t> pruned_records(const Storage& storage, View view, const MacCommand& command) {
  const WeightFormat format = weight_format(command);
  const int64_t channel_stride = view.strides[kInputAxis];
  view.narrow(kInputAxis, 0, view.shape[kInputAxis] / format.record_weights, format.record_weights);
  std::vector<uint8_t> records;
  std::vector<Scalar> weights(format.record_weights);
  Dims index = Dims::filled(view.rank(), 0);
  do {
    int64_t element = view.offset + dot(index, view.strides);
    for (Scalar& weight : weights) {
      weight =
          load_scalar(command.weight_type, storage.data.data() + element * storage.element_bytes);
      element += channel_stride;
    }
    records.resize(records.size() + format.record_bytes);
    if (!pack_pruned(command.weight_type, weights, &records[records.size() - format.record_bytes]))
      return {};
  } while (advance(index, view.shape));
  return records;
}

void pack_if_pruned(Lowering& lowering, const std::string& name, Operand& operand,
                    MacCommand& command) {
  View& view = operand.view;
  // Two groups share the byte that gives their places, where the channels allow it.
  MacCommand pruned = command;
  pruned.sparse_group = std::gcd(view.shape[kInputAxis], 2 * kPruningGroup);
  std::vector<uint8_t> records =
      pruned_records(lowering.network.storages[view.storage], view, pruned);
  if (records.empty()) return;
  Dims shape = view.shape;
  shape[kInputAxis] /= pruned.sparse_group;
  view = lowering.new_constant(name, weight_format(pruned).record_bytes, shape,
                               Bytes(std::move(records)));
  operand.axes[kInputAxis].divisor = pruned.sparse_group;
  command = pruned;
}

}  // namespace

void pack_weights(Lowering& lowering, const Tensor& weights, Operand& operand,
                  MacCommand& command) {
  if (may_be_pruned(lowering, operand.view, command))
    pack_if_pruned(lowering, weights.name, operand, command);
  if (is_packable(weights.type) && command.sparse_group == 0) pack_bits(lowering, operand, command);
}

}  // namespace tosim

#include "model/isa/weight_format.h"

#include <algorithm>

namespace tosim {
namespace {

/// A sum starts from +0, so it cannot tell a weight of -0 from one of +0.
bool is_zero(Type type, Scalar weight) {
  return is_float(type) ? weight.real() == 0 : weight.integer == 0;
}

}  // namespace

bool pack_pruned(Type type, std::span<const Scalar> weights, uint8_t* record) {
  int slot = 0;
  uint8_t places = 0;
  for (size_t first = 0; first < weights.size(); first += kPruningGroup) {
    const std::span<const Scalar> group = weights.subspan(first, kPruningGroup);
    const int64_t zeros =
        std::ranges::count_if(group, [&](Scalar weight) { return is_zero(type, weight); });
    // With fewer weights than there is room for, zeros are kept too.
    int64_t zeros_to_keep = zeros - (kPruningGroup - kKeptOfGroup);
    if (zeros_to_keep < 0) return false;
    for (int place = 0; place < kPruningGroup; ++place) {
      if (is_zero(type, group[place])) {
        if (zeros_to_keep == 0) continue;
        --zeros_to_keep;
      }
      store_scalar(type, group[place], record + slot * size_bytes(type));
      places |= place << (kPlaceBits * slot);
      ++slot;
    }
  }
  record[slot * size_bytes(type)] = places;
  return true;
}

Scalar pruned_weight(const MacCommand& mac, const uint8_t* record, int64_t place) {
  const uint8_t places = record[weight_format(mac).record_bytes - 1];
  const int64_t first_slot = place / kPruningGroup * kKeptOfGroup;
  for (int64_t slot = first_slot; slot < first_slot + kKeptOfGroup; ++slot) {
    if (place_of_slot(places, slot) == place)
      return load_scalar(mac.weight_type, record + slot * size_bytes(mac.weight_type));
  }
  return {};
}

Window scale_window(const MacCommand& mac) {
  Window window = mac.window;
  window.input_address = mac.input_scales->address;
  window.input_channel_stride = mac.input_scales->block_stride;
  for (size_t axis = 0; axis < window.axes.size(); ++axis)
    window.axes[axis].input_stride = mac.input_scales->strides[axis];
  return window;
}

MacCommand product_of_batch(const MacCommand& mac, int64_t number) {
  MacCommand product = mac;
  product.batch.reset();
  if (!mac.batch) return product;
  product.window.input_address += number * mac.batch->input_stride;
  product.weight_address += number * mac.batch->weight_stride;
  product.window.output_address += number * mac.batch->output_stride;
  return product;
}

}  // namespace tosim

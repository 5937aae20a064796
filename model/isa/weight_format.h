// How a product's weights lie in memory: in records, each of which holds some neighbouring input
// channels. Strides count weights as if none were packed or pruned.
//
//   plain    one weight
//   packed   two weights of 4 bits in a byte, or four of 6 bits in three, the low bits first
//   2 of 4   the 2 weights that are kept of every 4, for 4 or 8 channels; then a byte that gives,
//            from its low bits on, the place of each among its 4
//
// The scales of block-scaled inputs and weights lie apart from their values.
#pragma once

#include <cstdint>
#include <span>

#include "model/isa/compute_commands.h"
#include "model/numeric/ranges.h"

namespace tosim {

inline constexpr int64_t kPruningGroup = 4;
inline constexpr int64_t kKeptOfGroup = 2;
inline constexpr int kPlaceBits = 2;

struct WeightFormat {
  int64_t record_weights = 1;
  int64_t record_bytes = 1;

  bool is_plain() const { return record_weights == 1; }
  /// Of a distance that is a whole number of records.
  int64_t bytes_of(int64_t weights) const { return weights / record_weights * record_bytes; }
  int64_t weights_of(int64_t bytes) const { return bytes / record_bytes * record_weights; }
};

inline WeightFormat weight_format(const MacCommand& mac) {
  const int64_t weight_bytes = size_bytes(mac.weight_type);
  if (mac.sparse_group > 0) {
    const int64_t kept = mac.sparse_group / kPruningGroup * kKeptOfGroup;
    return {.record_weights = mac.sparse_group, .record_bytes = kept * weight_bytes + 1};
  }
  if (mac.packed_weights) {
    if (width_bits(mac.weight_type) == 6) return {.record_weights = 4, .record_bytes = 3};
    return {.record_weights = 2, .record_bytes = 1};
  }
  return {.record_weights = 1, .record_bytes = weight_bytes};
}

/// Whether each stride must be a whole number of records. Only packed int4 is exempt.
inline bool has_whole_records(const MacCommand& mac) {
  return mac.sparse_group != 0 || (mac.packed_weights && mac.weight_type != Type::int4);
}

/// A command takes a multiple of so many input channels: whole records, and whole blocks of scales.
inline int64_t input_channel_unit(const MacCommand& mac) {
  return mac.has_scales() ? kScaleBlock : weight_format(mac).record_weights;
}

/// The command's window over its input's scales, in which a block stands for a channel.
Window scale_window(const MacCommand& mac);

/// Which of a record's weights the one in `slot` is, by the record's last byte.
inline int64_t place_of_slot(uint8_t places, int64_t slot) {
  return slot / kKeptOfGroup * kPruningGroup + (places >> (kPlaceBits * slot)) % kPruningGroup;
}

/// Writes the record of 4 or 8 weights, unless more than 2 of some 4 are not zero.
bool pack_pruned(Type type, std::span<const Scalar> weights, uint8_t* record);
/// The weight at `place` among those of the record.
Scalar pruned_weight(const MacCommand& mac, const uint8_t* record, int64_t place);

/// One product of a batch, as a command of its own.
MacCommand product_of_batch(const MacCommand& mac, int64_t number);

}  // namespace tosim

#include "model/isa/weight_codec.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "model/base/error.h"
#include "model/base/rounding.h"

namespace tosim {
namespace {

constexpr int kByteBits = 8;
constexpr size_t kGroupSize = 32;
constexpr int64_t kMostPlanes = 255;

/// A group's form is a number of 4 bits. Those of the Rice codes add their count of low bits.
constexpr int kFormBits = 4;
constexpr int kAllZero = 0;
constexpr int kRice = 1;
constexpr int kPlain = 8;
constexpr int kMappedRice = 9;
constexpr int kMostLowBits = 6;

/// Differences of 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
uint8_t distance_of(uint8_t byte, uint8_t centre) {
  const auto difference = static_cast<int8_t>(byte - centre);
  return static_cast<uint8_t>(difference >= 0 ? 2 * difference : -2 * difference - 1);
}

uint8_t byte_at(uint8_t distance, uint8_t centre) {
  return static_cast<uint8_t>(centre + (distance % 2 == 0 ? distance / 2 : -(distance + 1) / 2));
}

/// Bits go into each byte from its lowest on.
class BitWriter {
 public:
  /// At most 32 bits.
  void put(uint64_t value, int bits) {
    pending_ |= value << pending_bits_;
    pending_bits_ += bits;
    while (pending_bits_ >= kByteBits) {
      bytes_.push_back(static_cast<uint8_t>(pending_));
      pending_ >>= kByteBits;
      pending_bits_ -= kByteBits;
    }
  }

  /// The high bits as so many zeros and a one, and then the low bits.
  void put_rice(int value, int low_bits) {
    constexpr int kMostZerosAtOnce = 16;
    int zeros = value >> low_bits;
    for (; zeros > kMostZerosAtOnce; zeros -= kMostZerosAtOnce) put(0, kMostZerosAtOnce);
    const uint64_t low = value & ((1 << low_bits) - 1);
    put((2 * low + 1) << zeros, zeros + 1 + low_bits);
  }

  std::vector<uint8_t> finish() && {
    put(0, kByteBits - 1);
    return std::move(bytes_);
  }

 private:
  std::vector<uint8_t> bytes_;
  uint64_t pending_ = 0;
  int pending_bits_ = 0;
};

class BitReader {
 public:
  explicit BitReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint32_t take(int bits) {
    while (pending_bits_ < bits) take_byte();
    const auto value = static_cast<uint32_t>(pending_ & ((uint64_t{1} << bits) - 1));
    pending_ >>= bits;
    pending_bits_ -= bits;
    return value;
  }

  uint32_t take_rice(int low_bits) {
    uint32_t zeros = 0;
    while (pending_ == 0) {
      zeros += pending_bits_;
      pending_bits_ = 0;
      take_byte();
    }
    const int further_zeros = std::countr_zero(pending_);
    take(further_zeros + 1);
    return ((zeros + further_zeros) << low_bits) | take(low_bits);
  }

 private:
  void take_byte() {
    if (position_ == bytes_.size())
      fail(Failure::fault, "the compressed weights end before they have all been decoded");
    pending_ |= uint64_t{bytes_[position_]} << pending_bits_;
    ++position_;
    pending_bits_ += kByteBits;
  }

  std::span<const uint8_t> bytes_;
  size_t position_ = 0;
  uint64_t pending_ = 0;
  int pending_bits_ = 0;
};

/// How many bits something takes in each form.
using FormLengths = std::array<int16_t, 1 << kFormBits>;

constexpr FormLengths lengths_of(int distance) {
  constexpr int kImpossibleBits = 512;  // More than a whole plain group.
  FormLengths lengths{};
  lengths[kAllZero] = distance == 0 ? 0 : kImpossibleBits;
  lengths[kPlain] = kByteBits;
  for (int low_bits = 0; low_bits <= kMostLowBits; ++low_bits) {
    const auto rice_bits = [&](int value) { return (value >> low_bits) + 1 + low_bits; };
    lengths[kRice + low_bits] = static_cast<int16_t>(rice_bits(distance));
    lengths[kMappedRice + low_bits] =
        static_cast<int16_t>(distance == 0 ? 1 : 1 + rice_bits(distance - 1));
  }
  return lengths;
}

constexpr auto kLengthsByDistance = [] {
  std::array<FormLengths, 1 << kByteBits> table{};
  for (int distance = 0; distance < std::ssize(table); ++distance)
    table[distance] = lengths_of(distance);
  return table;
}();

FormLengths group_lengths(std::span<const uint8_t> distances) {
  FormLengths lengths{};
  for (const uint8_t distance : distances) {
    const FormLengths& own = kLengthsByDistance[distance];
#pragma GCC unroll 16
    for (size_t form = 0; form < lengths.size(); ++form)
      lengths[form] = static_cast<int16_t>(lengths[form] + own[form]);
  }
  return lengths;
}

/// Of equally short forms, the plain one wins, and then that with fewer low bits.
int shortest_form(std::span<const uint8_t> distances) {
  const FormLengths lengths = group_lengths(distances);
  if (lengths[kAllZero] == 0) return kAllZero;
  int form = kPlain;
  for (int low_bits = 0; low_bits <= kMostLowBits; ++low_bits) {
    for (const int candidate : {kRice + low_bits, kMappedRice + low_bits}) {
      if (lengths[candidate] < lengths[form]) form = candidate;
    }
  }
  return form;
}

void encode_group(std::span<const uint8_t> distances, BitWriter& writer) {
  const int form = shortest_form(distances);
  writer.put(form, kFormBits);
  if (form == kAllZero) return;
  for (const int distance : distances) {
    if (form == kPlain) {
      writer.put(distance, kByteBits);
    } else if (form < kPlain) {
      writer.put_rice(distance, form - kRice);
    } else {
      writer.put(distance != 0 ? 1 : 0, 1);
      if (distance != 0) writer.put_rice(distance - 1, form - kMappedRice);
    }
  }
}

uint32_t decode_distance(int form, BitReader& reader) {
  if (form == kAllZero) return 0;
  if (form == kPlain) return reader.take(kByteBits);
  if (form < kPlain) return reader.take_rice(form - kRice);
  return reader.take(1) == 0 ? 0 : 1 + reader.take_rice(form - kMappedRice);
}

/// The commonest value, counting its neighbours too, so that noise does not pick a far one.
uint8_t centre_of(std::span<const uint8_t> plane) {
  constexpr int kReach = 8;
  std::array<int64_t, 1 << kByteBits> counts{};
  for (const uint8_t byte : plane) ++counts[byte];
  uint8_t centre = 0;
  int64_t best_score = -1;
  for (int value = 0; value < std::ssize(counts); ++value) {
    if (counts[value] == 0) continue;
    int64_t score = 0;
    for (int step = 1 - kReach; step < kReach; ++step)
      score += (kReach - std::abs(step)) * counts[static_cast<uint8_t>(value + step)];
    if (score <= best_score) continue;
    best_score = score;
    centre = static_cast<uint8_t>(value);
  }
  return centre;
}

size_t plane_count(int64_t element_bytes) {
  return element_bytes <= kMostPlanes ? element_bytes : 1;
}

/// For each plane, calls `on_centre(centre)` and then `on_group(distances)` for each of its groups.
template <typename OnCentre, typename OnGroup>
void for_each_group(std::span<const uint8_t> bytes, size_t planes, const OnCentre& on_centre,
                    const OnGroup& on_group) {
  std::vector<uint8_t> picked(planes > 1 ? bytes.size() / planes : 0);
  for (size_t number = 0; number < planes; ++number) {
    for (size_t index = 0; index < picked.size(); ++index)
      picked[index] = bytes[index * planes + number];
    const std::span<const uint8_t> plane = planes > 1 ? picked : bytes;
    const uint8_t centre = centre_of(plane);
    on_centre(centre);
    for (size_t first = 0; first < plane.size(); first += kGroupSize) {
      const size_t count = std::min(kGroupSize, plane.size() - first);
      std::array<uint8_t, kGroupSize> group{};
      std::ranges::copy(plane.subspan(first, count), group.begin());
      for (uint8_t& byte : group) byte = distance_of(byte, centre);
      on_group(std::span(group).first(count));
    }
  }
}

}  // namespace

std::vector<uint8_t> encode_weights(std::span<const uint8_t> bytes, int64_t element_bytes) {
  const size_t planes = plane_count(element_bytes);
  BitWriter writer;
  writer.put(planes, kByteBits);
  for_each_group(
      bytes, planes, [&](uint8_t centre) { writer.put(centre, kByteBits); },
      [&](std::span<const uint8_t> distances) { encode_group(distances, writer); });
  return std::move(writer).finish();
}

int64_t coded_size_bytes(std::span<const uint8_t> bytes, int64_t element_bytes) {
  int64_t bits = kByteBits;
  for_each_group(
      bytes, plane_count(element_bytes), [&](uint8_t /*centre*/) { bits += kByteBits; },
      [&](std::span<const uint8_t> distances) {
        bits += kFormBits + std::ranges::min(group_lengths(distances));
      });
  return ceil_div(bits, kByteBits);
}

void decode_weights(std::span<const uint8_t> code, std::span<uint8_t> bytes) {
  BitReader reader(code);
  const size_t planes = reader.take(kByteBits);
  if (planes == 0 || bytes.size() % planes != 0) {
    fail(Failure::fault, "the compressed weights have {} planes, which {} bytes cannot", planes,
         bytes.size());
  }
  for (size_t number = 0; number < planes; ++number) {
    const auto centre = static_cast<uint8_t>(reader.take(kByteBits));
    int form = kAllZero;
    for (size_t index = 0; index < bytes.size() / planes; ++index) {
      if (index % kGroupSize == 0) form = static_cast<int>(reader.take(kFormBits));
      const auto distance = static_cast<uint8_t>(decode_distance(form, reader));
      bytes[index * planes + number] = byte_at(distance, centre);
    }
  }
}

}  // namespace tosim

#include "sim/effects/memories.h"

#include <algorithm>

namespace tosim {
namespace {

struct Reach {
  int64_t before = 0;  // Bytes below the first run.
  int64_t size = 0;
};

Reach reach_of(const Dims& shape, const Dims& strides, int64_t run_bytes) {
  Reach reach{0, run_bytes};
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t bytes = (shape[axis] - 1) * strides[axis];
    reach.before += std::max<int64_t>(0, -bytes);
    reach.size += std::abs(bytes);
  }
  return reach;
}

}  // namespace

Memories::Memories(const Config& config, Dram& dram) : dram_(dram) {
  for (int64_t tile = 0; tile < config.tiles; ++tile) srams_.emplace_back(config.sram.size_bytes);
}

void Memories::read(Location from, std::span<uint8_t> bytes) {
  if (from.space == kDram) return dram_.read(from.address, bytes);
  std::copy_n(sram(from.space) + from.address, bytes.size(), bytes.data());
}

void Memories::write(Location to, std::span<const uint8_t> bytes) {
  if (to.space == kDram) return dram_.write(to.address, bytes);
  std::copy(bytes.begin(), bytes.end(), sram(to.space) + to.address);
}

const uint8_t* Memories::readable(Location first, const Dims& shape, const Dims& strides,
                                  int64_t run_bytes) {
  if (first.space != kDram) return sram(first.space) + first.address;
  const Reach reach = reach_of(shape, strides, run_bytes);
  const uint8_t* lowest = dram_.readable(first.address - reach.before, reach.size);
  return lowest != nullptr ? lowest + reach.before : nullptr;
}

uint8_t* Memories::writable(Location first, const Dims& shape, const Dims& strides,
                            int64_t run_bytes) {
  if (first.space != kDram) return sram(first.space) + first.address;
  const Reach reach = reach_of(shape, strides, run_bytes);
  uint8_t* lowest = dram_.writable(first.address - reach.before, reach.size);
  return lowest != nullptr ? lowest + reach.before : nullptr;
}

}  // namespace tosim

#include "sim/effects/memories.h"

#include <algorithm>

namespace tosim {
namespace {

/// The smallest range of bytes that holds all of some runs.
struct RunHull {
  int64_t before = 0;  // Bytes below the first run.
  int64_t size = 0;
};

RunHull hull_of(const Dims& shape, const Dims& strides, int64_t run_bytes) {
  RunHull hull{.before = 0, .size = run_bytes};
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t bytes = (shape[axis] - 1) * strides[axis];
    hull.before += std::max<int64_t>(0, -bytes);
    hull.size += std::abs(bytes);
  }
  return hull;
}

/// Smaller memories take so few of the host's addresses that no survey is worth its time.
std::optional<ChipFootprint> footprint_if_large(const Program& program) {
  constexpr int64_t kLargeBytes = 128 << 20;
  const Config& config = program.config;
  if (config.tiles * config.sram.size_bytes + config.l2.size_bytes <= kLargeBytes)
    return std::nullopt;
  return chip_footprint(program);
}

}  // namespace

Memories::Memories(const Program& program, Dram& dram)
    : dram_(dram),
      footprint_(std::async(std::launch::deferred, footprint_if_large, std::cref(program))),
      l2_(program.config.l2.size_bytes, survey_of(kL2)) {
  for (int32_t tile = 0; tile < program.config.tiles; ++tile)
    srams_.emplace_back(program.config.sram.size_bytes, survey_of(tile));
}

LazyBytes::Survey Memories::survey_of(Space space) const {
  return [space, footprint = footprint_]() -> std::optional<std::vector<ByteStretch>> {
    const std::optional<ChipFootprint>& found = footprint.get();
    if (!found) return std::nullopt;
    if (!found->contains(space)) return std::vector{ByteStretch{.end = kFootprintGrainBytes}};
    return found->at(space);
  };
}

void Memories::read(Location from, std::span<uint8_t> bytes) {
  if (is_external(from.space)) return dram_.read(from.address, bytes);
  std::copy_n(on_chip(from.space) + from.address, bytes.size(), bytes.data());
}

void Memories::write(Location to, std::span<const uint8_t> bytes) {
  if (is_external(to.space)) return dram_.write(to.address, bytes);
  std::copy(bytes.begin(), bytes.end(), on_chip(to.space) + to.address);
}

const uint8_t* Memories::readable(Location first, const Dims& shape, const Dims& strides,
                                  int64_t run_bytes) {
  if (!is_external(first.space)) return on_chip(first.space) + first.address;
  const RunHull hull = hull_of(shape, strides, run_bytes);
  const uint8_t* lowest = dram_.readable(first.address - hull.before, hull.size);
  return lowest != nullptr ? lowest + hull.before : nullptr;
}

uint8_t* Memories::writable(Location first, const Dims& shape, const Dims& strides,
                            int64_t run_bytes) {
  if (!is_external(first.space)) return on_chip(first.space) + first.address;
  const RunHull hull = hull_of(shape, strides, run_bytes);
  uint8_t* lowest = dram_.writable(first.address - hull.before, hull.size);
  return lowest != nullptr ? lowest + hull.before : nullptr;
}

}  // namespace tosim

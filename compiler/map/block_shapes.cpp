#include "compiler/map/block_shapes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "model/base/rounding.h"
#include "model/cost/mac_engine.h"

namespace tosim {
namespace {

/// Image sizes such as 7, 28 and 224, and kernels of 3 or 5, divide by these and not only by two.
constexpr std::array<int64_t, 3> kOddPieceCounts = {3, 5, 7};

/// An input-stationary array streams the output channels, so any count suits it. This one only
/// keeps the list of sizes short.
constexpr int64_t kStreamedChannelUnit = 8;

/// The sides of square blocks. A larger square has so little halo that whole rows do as well.
constexpr std::array<int64_t, 5> kSquareSides = {32, 16, 8, 4, 2};

/// The whole layer, and then blocks that cut one of the loops in [begin, end) and take single steps
/// in those of them before it. The last of the loops is cut in multiples of `last_unit`.
std::vector<Dims> cut_outermost_first(const Layer& layer, int begin, int end, int64_t last_unit,
                                      int64_t tiles) {
  Dims block = layer.loops;
  std::vector<Dims> blocks = {block};
  for (int loop = begin; loop < end; ++loop) {
    const int64_t unit = loop == end - 1 ? last_unit : 1;
    for (const int64_t size : piece_sizes(layer.loops[loop], unit, tiles)) {
      block[loop] = size;
      if (size < layer.loops[loop]) blocks.push_back(block);
    }
  }
  return blocks;
}

/// Whether the pixel loops end in the rows and columns of a batch of images, and the first input
/// has a window over those rows.
bool has_window_over_rows(const Layer& layer) {
  const int pixel_loops = layer.parallel_loops - 1;
  if (pixel_loops < 3 || layer.inputs.empty()) return false;
  const std::vector<AxisMap>& axes = layer.inputs[0].axes;
  return std::ssize(axes) >= pixel_loops && axes[pixel_loops - 2].kernel.has_value();
}

}  // namespace

std::vector<int64_t> piece_sizes(int64_t extent, int64_t unit, int64_t tiles) {
  std::vector<int64_t> sizes;
  const int64_t units = ceil_div(extent, unit);
  const auto cut_into = [&](int64_t pieces) {
    sizes.push_back(std::min(extent, ceil_div(units, pieces) * unit));
  };
  for (int64_t pieces = 1; pieces < 2 * units; pieces *= 2) {
    cut_into(pieces);
    cut_into(pieces * tiles);
  }
  for (const int64_t pieces : kOddPieceCounts) {
    if (units % pieces == 0) cut_into(pieces);
  }
  for (int64_t size = std::min(unit, extent) / 2; size > 0; size /= 2) sizes.push_back(size);
  std::sort(sizes.begin(), sizes.end(), std::greater());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

int64_t channel_unit(const Layer& layer, const Config& config) {
  if (layer.as<MacKernel>() == nullptr) {
    // A block that ends inside a padded pixel's block would be padded once more.
    const int64_t padded_channels = config.dma.pad_channels ? config.dram.access_bytes : 1;
    return round_up(config.vector.lanes, padded_channels);
  }
  if (mac_engine_of(config).dataflow == Dataflow::input_stationary) return kStreamedChannelUnit;
  return config.mac_array.cols;
}

std::vector<Dims> pixel_block_shapes(const Layer& layer, const Config& config) {
  const int pixel_loops = layer.parallel_loops - 1;
  const bool rows_hold_pixels = layer.as<MacKernel>() != nullptr &&
                                mac_engine_of(config).dataflow == Dataflow::output_stationary;
  const int64_t unit = rows_hold_pixels ? config.mac_array.rows : 1;
  std::vector<Dims> blocks = cut_outermost_first(layer, 0, pixel_loops, unit, config.tiles);
  if (!has_window_over_rows(layer)) return blocks;

  // A square needs less of a halo than a part of a row does.
  const int row_loop = pixel_loops - 2;
  const int column_loop = pixel_loops - 1;
  Dims square = blocks.back();
  for (const int64_t side : kSquareSides) {
    for (const int loop : {row_loop, column_loop}) {
      const int64_t pieces = ceil_div(layer.loops[loop], side);
      square[loop] = ceil_div(layer.loops[loop], pieces);
    }
    if (square[column_loop] < layer.loops[column_loop]) blocks.push_back(square);
  }
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](const Dims& a, const Dims& b) { return a.product() > b.product(); });
  return blocks;
}

std::vector<Dims> reduction_block_shapes(const Layer& layer, const Config& config) {
  const auto* mac = layer.as<MacKernel>();
  const int end = layer.loops.size();
  int64_t unit = mac != nullptr ? config.mac_array.rows : 1;
  if (mac != nullptr && mac->command.sparse_group > 0)
    unit = std::lcm(2 * unit, mac->command.sparse_group);
  if (mac != nullptr && mac->command.has_scales()) unit = std::lcm(unit, kScaleBlock);
  std::vector<Dims> blocks;
  if (mac != nullptr && !is_float(mac->command.accumulator_type)) {
    blocks = cut_outermost_first(layer, MacKernel::kInputChannelLoop, end, unit, config.tiles);
    std::erase_if(blocks, [&](const Dims& block) { return block.back() < unit; });
  }
  const std::vector<Dims> in_order =
      cut_outermost_first(layer, layer.parallel_loops, end, unit, config.tiles);
  blocks.insert(blocks.end(), in_order.begin(), in_order.end());
  return blocks;
}

}  // namespace tosim

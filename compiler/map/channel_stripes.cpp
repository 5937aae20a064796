#include "compiler/map/channel_stripes.h"

#include "compiler/map/block_shapes.h"

namespace tosim {
namespace {

/// A stripe is at least as wide as the array. With fewer than this, too much would be live at once.
constexpr int64_t kLeastStripes = 8;

}  // namespace

std::optional<int64_t> halo_saved_by_channel_stripes(const Network& network, const Uses& uses,
                                                     const Config& config, int32_t first) {
  const Layer& producer = network.layers[first];
  const Layer& consumer = network.layers[first + 1];
  const auto* depthwise = consumer.as<MacKernel>();
  if (producer.as<MacKernel>() == nullptr || depthwise == nullptr ||
      depthwise->command.depth_multiplier == 0)
    return std::nullopt;
  const View& image = *producer.output;
  const Operand& input = consumer.inputs[0];
  if (input.view != image || uses.readers[image.storage].size() != 1) return std::nullopt;
  if (image.shape.back() < kLeastStripes * channel_unit(producer, config)) return std::nullopt;

  const AxisMap& rows = input.axes[MacKernel::kRowLoop];
  const int64_t window_rows = (consumer.loops[MacKernel::kKernelRowLoop] - 1) * rows.dilation + 1;
  const int64_t row_bytes = product(image.shape, MacKernel::kColumnLoop, image.rank()) *
                            network.storages[image.storage].element_bytes;
  return std::max<int64_t>(0, window_rows - rows.stride) * row_bytes;
}

}  // namespace tosim

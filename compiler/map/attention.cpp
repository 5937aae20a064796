#include "compiler/map/attention.h"

#include <algorithm>
#include <optional>
#include <span>

#include "model/base/rounding.h"

namespace tosim {
namespace {

/// The stripes may take the first share of a tile's SRAM, and with the products' buffers the
/// second. Tuned values: the rest makes up for gaps between buffers.
constexpr double kStripeShare = 0.4;
constexpr double kAttentionShare = 0.9;
/// With fewer waves than this, the array and the vector unit would wait for each other too long.
constexpr int64_t kLeastWaves = 8;
/// Room for the keys or the values of so many of the batch is all that a product can use: one in
/// use, and the next on its way.
constexpr int64_t kUsefulMatrices = 3;

int64_t row_count(const Layer& product) {
  return tosim::product(product.loops, 0, MacKernel::kOutputChannelLoop);
}

/// The most that is live for one row. Each product is a wave away from the softmax, so the scores
/// and the probabilities are there twice.
int64_t bytes_per_row(const Network& network, std::span<const Layer> layers) {
  const auto row_bytes = [&](const Layer& layer) {
    return ceil_div(network.storages[layer.output->storage].size_bytes(),
                    row_count(layers.front()));
  };
  const auto reads = [](const Layer& layer, StorageId id) {
    return std::ranges::any_of(layer.inputs,
                               [&](const Operand& input) { return input.view.storage == id; });
  };
  int64_t most_bytes = 0;
  for (size_t now = 0; now + 1 < layers.size(); ++now) {
    int64_t bytes = row_bytes(layers[now]);
    for (const Layer& earlier : layers.first(now)) {
      const auto needs = [&](const Layer& later) { return reads(later, earlier.output->storage); };
      if (std::ranges::any_of(layers.subspan(now), needs)) bytes += row_bytes(earlier);
    }
    most_bytes = std::max(most_bytes, bytes);
  }
  return most_bytes + 2 * row_bytes(layers.front()) + 2 * row_bytes(layers[layers.size() - 2]);
}

/// After how many rows a layer's blocks start afresh because the last was cut short; 0 if none is.
/// None if its loops cannot make a block of just these rows.
std::optional<int64_t> ragged_period(const Layer& layer, int row_loops, int64_t rows) {
  const Dims block = block_of_rows(layer, row_loops, rows);
  if (product(block, 0, row_loops) != rows) return std::nullopt;
  for (int loop = row_loops - 1; loop >= 0; --loop) {
    if (layer.loops[loop] % block[loop] != 0) return product(layer.loops, loop, row_loops);
  }
  return 0;
}

/// Whether all the layers cut their rows at the same places.
bool cut_alike(std::span<const Layer> layers, int64_t rows) {
  const std::optional<int64_t> first =
      ragged_period(layers.front(), MacKernel::kOutputChannelLoop, rows);
  return first && std::ranges::all_of(layers, [&](const Layer& layer) {
           const int row_loops =
               layer.parallel_loops - (has_result_for_each_row(layer, layers.front()) ? 0 : 1);
           return ragged_period(layer, row_loops, rows) == first;
         });
}

/// Cuts the rows of each of the batch into nearly equal stripes, as large as they may be.
int64_t stripe_rows(std::span<const Layer> layers, int64_t most_rows) {
  const int64_t queries =
      product(layers.front().loops, MacKernel::kDepthLoop, MacKernel::kOutputChannelLoop);
  const int64_t fewest = ceil_div(queries, most_rows);
  for (int64_t stripes = fewest; stripes < 2 * fewest; ++stripes) {
    if (cut_alike(layers, ceil_div(queries, stripes))) return ceil_div(queries, stripes);
  }
  return ceil_div(queries, fewest);
}

std::optional<AttentionPlan> plan_one(const Network& network, const Config& config, int32_t first,
                                      int32_t last) {
  const std::span layers = std::span(network.layers).subspan(first, last - first + 1);
  const auto share = [&](double part) {
    return static_cast<int64_t>(part * static_cast<double>(config.sram.size_bytes));
  };
  const int64_t row_bytes = bytes_per_row(network, layers);
  const int64_t fitting_rows = share(kStripeShare) / row_bytes;
  if (fitting_rows == 0) return std::nullopt;
  const int64_t even_rows = ceil_div(row_count(layers.front()), kLeastWaves * config.tiles);
  const int64_t rows =
      stripe_rows(layers, std::min(fitting_rows, std::max(even_rows, config.mac_array.rows)));

  const View& keys = layers.front().inputs[1].view;
  const int64_t matrix_bytes =
      product(keys.shape, 1, keys.rank()) * network.storages[keys.storage].element_bytes;
  const int64_t room_bytes = (share(kAttentionShare) - rows * row_bytes) / 2;
  return AttentionPlan{
      .first_layer = first,
      .last_layer = last,
      .stripe_rows = rows,
      .stripe_bytes = rows * row_bytes,
      .product_bytes = std::min(room_bytes, kUsefulMatrices * matrix_bytes + rows * row_bytes)};
}

}  // namespace

std::vector<AttentionPlan> plan_attention(const Network& network, const Config& config) {
  std::vector<AttentionPlan> plans;
  int32_t first = 0;
  for (int32_t number = 0; number < std::ssize(network.layers); ++number) {
    const AttentionPart part = network.layers[number].attention;
    if (part == AttentionPart::scores) first = number;
    if (part != AttentionPart::weighted_sum) continue;
    if (const std::optional<AttentionPlan> plan = plan_one(network, config, first, number))
      plans.push_back(*plan);
  }
  return plans;
}

bool has_result_for_each_row(const Layer& layer, const Layer& scores) {
  return layer.is_row_wise() && product(layer.loops, 0, layer.parallel_loops) == row_count(scores);
}

Dims block_of_rows(const Layer& layer, int row_loops, int64_t rows) {
  Dims block = layer.loops;
  for (int loop = row_loops - 1; loop >= 0; --loop) {
    block[loop] = std::clamp<int64_t>(rows, 1, layer.loops[loop]);
    rows /= layer.loops[loop];
  }
  if (layer.as<MacKernel>() != nullptr) block[MacKernel::kBatchLoop] = 1;
  return block;
}

}  // namespace tosim

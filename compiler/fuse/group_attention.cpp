#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

/// What lies between the two products crowds the SRAM beyond this share of it. A tuned value.
constexpr double kCrowdingShare = 0.55;

/// A matrix product whose second factor is computed or given, as keys and values are.
bool multiplies_activations(const Network& network, const Layer& layer) {
  if (layer.as<MacKernel>() == nullptr) return false;
  const int64_t taps =
      product(layer.loops, MacKernel::kKernelDepthLoop, MacKernel::kInputChannelLoop);
  return taps == 1 &&
         network.storages[layer.inputs[1].view.storage].kind != Storage::Kind::constant;
}

/// Finds the layers that lead to one weighted sum, going back from it.
class AttentionFinder {
 public:
  AttentionFinder(const Network& network, const Uses& uses, int32_t sum)
      : network_(network),
        uses_(uses),
        rows_(product(network.layers[sum].loops, 0, MacKernel::kOutputChannelLoop)),
        keys_(network.layers[sum].loops.back()),
        members_{sum} {
    consider_writer_of(network.layers[sum].inputs[0]);
  }

  /// In ascending order; none unless the rows come from just one product.
  std::vector<int32_t> find() && {
    int products = 0;
    // The latest comes first, so that all the readers of a result are decided before its writer.
    while (!candidates_.empty()) {
      const int32_t number = candidates_.extract(candidates_.begin()).value();
      const Layer& layer = network_.layers[number];
      if (!is_read_only_by_members(layer)) continue;
      if (is_scores(layer)) {
        members_.insert(number);
        ++products;
      } else if (works_along_rows(layer)) {
        members_.insert(number);
        for (const Operand& input : layer.inputs) consider_writer_of(input);
      }
    }
    if (products != 1) return {};
    return {members_.begin(), members_.end()};
  }

 private:
  void consider_writer_of(const Operand& input) {
    const Storage& storage = network_.storages[input.view.storage];
    const std::vector<int32_t>& writers = uses_.writers[input.view.storage];
    if (writers.size() == 1 && !storage.in_dram) candidates_.insert(writers[0]);
  }

  /// And so may move later, as it reads nothing that changes meanwhile.
  bool is_read_only_by_members(const Layer& layer) const {
    const auto may_change = [&](const Operand& input) {
      return network_.storages[input.view.storage].is_rewritten;
    };
    return layer.attention == AttentionPart::none &&
           std::ranges::none_of(layer.inputs, may_change) &&
           std::ranges::all_of(uses_.readers[layer.output->storage],
                               [&](int32_t reader) { return members_.contains(reader); });
  }

  bool is_scores(const Layer& layer) const {
    return multiplies_activations(network_, layer) &&
           layer.loops[MacKernel::kOutputChannelLoop] == keys_ &&
           product(layer.loops, 0, MacKernel::kOutputChannelLoop) == rows_;
  }

  /// It has a loop point for each score, or one for each row.
  bool works_along_rows(const Layer& layer) const {
    if (!layer.is_row_wise()) return false;
    if (layer.loops.product() == rows_) return layer.as<ChainKernel>() != nullptr;
    return layer.loops.product() == rows_ * keys_ && layer.loops.back() == keys_;
  }

  const Network& network_;
  const Uses& uses_;
  int64_t rows_;
  int64_t keys_;
  std::set<int32_t> members_;
  std::set<int32_t, std::greater<>> candidates_;
};

bool crowds_sram(const Network& network, const std::vector<int32_t>& members,
                 const Config& config) {
  int64_t bytes = 0;
  for (size_t place = 0; place + 1 < members.size(); ++place)
    bytes += network.storages[network.layers[members[place]].output->storage].size_bytes();
  return static_cast<double>(bytes) >
         kCrowdingShare * static_cast<double>(config.tiles * config.sram.size_bytes);
}

}  // namespace

void group_attention(Network& network, const Config& config) {
  const Uses uses(network);
  // A member takes the place of its weighted sum, where the scores come first.
  std::vector<std::pair<int32_t, AttentionPart>> places;
  for (int32_t number = 0; number < std::ssize(network.layers); ++number) {
    places.emplace_back(number, AttentionPart::weighted_sum);
    const Layer& layer = network.layers[number];
    if (!multiplies_activations(network, layer) || layer.loops.back() == 1) continue;
    const std::vector<int32_t> members = AttentionFinder(network, uses, number).find();
    if (members.empty() || !crowds_sram(network, members, config)) continue;
    for (const int32_t member : members) {
      Layer& each = network.layers[member];
      each.attention = member == number     ? AttentionPart::weighted_sum
                       : each.is_row_wise() ? AttentionPart::softmax
                                            : AttentionPart::scores;
      places[member] = {number, each.attention};
    }
  }
  std::vector<size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t number) { return places[number]; });
  std::vector<Layer> layers;
  layers.reserve(order.size());
  for (const size_t number : order) layers.push_back(std::move(network.layers[number]));
  network.layers = std::move(layers);
}

}  // namespace tosim

#include <optional>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

/// How many times the move writes each element that it reads.
int64_t repeats_of(const Layer& move) {
  return move.loops.product() / distinct_element_count(move.inputs[0].view);
}

/// Makes each `group` neighbours of the batch one of it, and puts them along the depth.
void split_batch(View& view, int64_t group) {
  view.shape[MacKernel::kDepthLoop] = group;
  view.strides[MacKernel::kDepthLoop] = view.strides[MacKernel::kBatchLoop];
  view.narrow(MacKernel::kBatchLoop, 0, view.shape[MacKernel::kBatchLoop] / group, group);
}

/// The layer with its weights read from the move's source, if neighbours in its batch share them.
std::optional<Layer> sharing(Layer product, const Layer& move) {
  const int64_t group = repeats_of(move);
  const auto* mac = product.as<MacKernel>();
  if (mac == nullptr || mac->command.has_scales()) return std::nullopt;
  const bool is_batch_of_matrices = product.loops[MacKernel::kBatchLoop] % group == 0 &&
                                    product.inputs[0].view.shape[MacKernel::kDepthLoop] == 1 &&
                                    product.loops[MacKernel::kDepthLoop] == 1;
  View& weights = product.inputs[1].view;
  if (!is_batch_of_matrices || weights.storage != move.output->storage) return std::nullopt;

  View grouped = weights;  // With a further axis, along each group.
  grouped.shape.push_back(group);
  grouped.strides.push_back(weights.strides[MacKernel::kBatchLoop]);
  grouped.narrow(MacKernel::kBatchLoop, 0, weights.shape[MacKernel::kBatchLoop] / group, group);
  const std::optional<View> source = corresponding(grouped, *move.output, move.inputs[0].view);
  if (!source || source->strides.back() != 0) return std::nullopt;
  weights = *source;
  weights.shape.pop_back();
  weights.strides.pop_back();
  for (const Operand& input : product.inputs) {
    if (input.view.storage == move.output->storage) return std::nullopt;
  }
  split_batch(product.inputs[0].view, group);
  split_batch(*product.output, group);
  if (product.logical) split_batch(*product.logical, group);
  product.loops[MacKernel::kBatchLoop] /= group;
  product.loops[MacKernel::kDepthLoop] = group;
  product.operators.insert(product.operators.begin(), move.operators.begin(), move.operators.end());
  return product;
}

/// Makes the move needless, if every reader of its result can do without.
bool bypass(Network& network, const Uses& uses, const Layer& move) {
  const StorageId target = move.output->storage;
  if (repeats_of(move) == 1 || !network.storages[target].is_replaceable() ||
      network.storages[move.inputs[0].view.storage].is_rewritten ||
      uses.writers[target].size() != 1)
    return false;
  std::vector<Layer> changed;
  for (const int32_t reader : uses.readers[target]) {
    std::optional<Layer> layer = sharing(network.layers[reader], move);
    if (!layer) return false;
    changed.push_back(std::move(*layer));
  }
  for (size_t place = 0; place < changed.size(); ++place)
    network.layers[uses.readers[target][place]] = std::move(changed[place]);
  return !changed.empty();
}

}  // namespace

void share_weights(Network& network) {
  const Uses uses(network);
  std::vector<bool> is_needless;
  for (const Layer& layer : network.layers)
    is_needless.push_back(layer.as<MoveKernel>() != nullptr && bypass(network, uses, layer));
  remove_layers(network, is_needless);
}

}  // namespace tosim

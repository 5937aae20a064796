#include <array>

#include "compiler/fuse/fuse.h"

namespace tosim {

void vectorize_moves(Network& network) {
  constexpr int64_t kShortestRun = 8;
  for (Layer& layer : network.layers) {
    const auto* move = layer.as<MoveKernel>();
    if (move == nullptr) continue;
    Dims shape = layer.loops;
    Dims from = layer.inputs[0].view.strides;
    Dims to = layer.output->strides;
    merge_axes(shape, std::array{&from, &to});
    if (shape.empty() || (from.back() == 1 && (shape.size() == 1 || shape.back() >= kShortestRun)))
      continue;
    const Type type = move->type;
    layer.kernel = ChainKernel{{{.type = type}}, {{{ElementFunction::identity, type, type}}}};
  }
}

}  // namespace tosim

// One step of a decoder as a TOSA graph with seeded weights.
#pragma once

#include <span>
#include <string>

#include "frontends/decoder/decoder.h"

namespace tosim::workloads {

/// How the names of a layer's tensors start: "layer1." for the first.
std::string layer_prefix(size_t layer);

/// It has only the given layers, in that order. Its inputs are `embedding` and their caches, and
/// its outputs their new entries and the `logits` of each sequence's last token.
Graph decoder_graph(const Decoder& decoder, const DecoderStep& step,
                    std::span<const size_t> layers);

}  // namespace tosim::workloads

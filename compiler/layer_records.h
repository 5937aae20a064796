// What a program says about its layers, for statistics and `tosim inspect`. One operator may become
// several loop nests, so neighbouring layers of one name are reported as one.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/place/placer.h"
#include "model/isa/program.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// A layer whose result is only reshaped takes the name of that, as reshaped_names() gives it.
/// Neighbours of one name share a record. Any later layer of that name gets "#2", "#3" and so on.
void settle_layer_names(Network& network, const Graph& graph);

/// For each layer, the number of its record. Neighbours of one name share one.
std::vector<int32_t> number_records(const Network& network);

/// The records, without their cycles; there is at least one. Each lists the operators of all its
/// layers, and the mapping of the first that has loops. `spilled_bytes` is by storage.
std::vector<LayerRecord> make_records(const Network& network, const Plan& plan,
                                      const PlacedNetwork& placed);

}  // namespace tosim

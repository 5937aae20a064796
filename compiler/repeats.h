// A shortened graph has one block of layers in place of many that are alike. Its program says for
// how many each layer stands, and its memories must have room for them all.
#pragma once

#include <map>
#include <string>

#include "compiler/ir/network.h"
#include "model/isa/program.h"

namespace tosim {

/// For how many alike blocks those stand whose layers' names start so.
using BlockRepeats = std::map<std::string, int64_t>;

/// For how many layers of the whole graph the layer of this name stands.
int64_t repeats_of(const std::string& layer_name, const BlockRepeats& repeats);

/// What the blocks that are left out would take.
struct OmittedBytes {
  int64_t constants = 0;
  int64_t inputs_and_outputs = 0;
};

/// Sets the `repeats` of the program's layers, and adds to its activations.
OmittedBytes count_repeats(const Network& network, const BlockRepeats& repeats, Program& program);

}  // namespace tosim

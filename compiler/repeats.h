// A shortened graph has one block of layers in place of many that are alike. Its program says for
// how many each layer stands, and its memories must have room for them all.
#pragma once

#include <map>
#include <string>

#include "compiler/ir/network.h"
#include "model/isa/program.h"

namespace tosim {

/// What the blocks that are left out would take.
struct OmittedBytes {
  int64_t constants = 0;
  int64_t inputs_and_outputs = 0;
};

/// Sets the `repeats` of the program's layers, and adds to its activations. `repeats` goes by how
/// the names of a block's layers start.
OmittedBytes count_repeats(const Network& network, const std::map<std::string, int64_t>& repeats,
                           Program& program);

}  // namespace tosim

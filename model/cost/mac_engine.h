// All that depends on the kind of a tile's MAC engine. The folds, the compiler's search, the area
// and the energy ask this, and never which kind it is.
//
// A systolic array passes inputs and sums from cell to cell, through a register in each. An
// adder-tree engine broadcasts each input along its row, and a tree adds up each column.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/config/config.h"
#include "model/isa/compute_commands.h"

namespace tosim {

struct MacEngine {
  Dataflow dataflow = Dataflow::weight_stationary;
  int64_t load_cycles = 1;  ///< For a stationary block to shift in or out.
  int64_t fill_cycles = 0;  ///< From a vector's entry until its last sum has left.
  double outputs_per_cycle = 1;
  /// Whether the output stage takes a sum from every column, or only from those in use.
  bool drains_every_column = false;

  /// In one engine.
  int64_t input_registers = 0;
  int64_t weight_registers = 0;
  int64_t sum_registers = 0;
  /// Of the adders, which are one for each cell, those that are as wide as a sum. The others are as
  /// wide as a product.
  int64_t wide_adders = 0;
};

MacEngine mac_engine_of(const Config& config);

/// The narrowest type that holds both factors, to which they widen as they enter the array. The
/// scales of a block are applied to its sum, so mxint8 multiplies as int8 does.
Type multiplied_type(const MacCommand& mac);
CellType cell_type_for(Type input_type);
/// That a cell takes for one MAC.
int64_t mac_rate_cycles(const Config& config, CellType type);

/// Fails with Failure::bad_input unless the cells have the type. `user` says what needs it.
void require_cell_type(const Config& config, Type input_type, std::string_view user);

}  // namespace tosim

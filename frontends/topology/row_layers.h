// The layer that one row of a topology describes.
#pragma once

#include <string>

#include "frontends/topology/columns.h"
#include "frontends/workloads/quantized_graph.h"

namespace tosim::workloads {

/// Adds the layer, with an input and an output of its own. A failure names the column.
void add_row_layer(QuantizedGraph& network, const std::string& name, const CsvRow& row,
                   const TableLayout& layout);

}  // namespace tosim::workloads

#pragma once

#include <functional>
#include <string>

#include "model/base/bytes.h"
#include "tosa/graph/graph.h"

/// SCALE-Sim's topology files: CSV tables with a convolution or a GEMM in each row.
namespace tosim {

/// Whether `content` starts like a topology file, even one that read_topology would refuse.
bool is_topology(const Bytes& content);

/// A checked int8 graph with an independent layer for each row; `path` is for messages.
/// `on_note` hears of every column and row that has no effect.
Graph read_topology(const Bytes& content, const std::string& path,
                    const std::function<void(const std::string&)>& on_note = {});

}  // namespace tosim

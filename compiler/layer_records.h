#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/map/mapping.h"
#include "model/isa/program.h"

namespace tosim {

/// For each layer, the number of its record. Neighbours of one name share one.
std::vector<int32_t> number_records(const Network& network);

/// The records, without their cycles. `spilled_bytes` has a count for each storage.
std::vector<LayerRecord> make_records(const Network& network, const Plan& plan,
                                      std::span<const int64_t> spilled_bytes);

}  // namespace tosim

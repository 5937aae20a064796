// Plans an attention so that its scores never leave the chip.
//
// Its layers form a cascade over stripes of whole rows of scores, one row for each query. In a wave
// each tile takes one stripe through all of the softmax, in place. A row is never cut, so every sum
// keeps its order and its bits. The two products may share a wave's rows in another way, so that a
// tile holds only a part of the keys and the values.
#pragma once

#include <vector>

#include "compiler/ir/network.h"
#include "model/config/config.h"

namespace tosim {

struct AttentionPlan {
  int32_t first_layer = 0;
  int32_t last_layer = 0;
  int64_t stripe_rows = 1;
  /// On each tile: for what lies between the products, and for the buffers of each of those.
  int64_t stripe_bytes = 0;
  int64_t product_bytes = 0;

  int64_t tile_bytes() const { return stripe_bytes + 2 * product_bytes; }
};

/// For those of the grouped attentions of which a tile has room for a row.
std::vector<AttentionPlan> plan_attention(const Network& network, const Config& config);

/// Whether a layer of an attention makes one result for each row, so that its channel loop, too,
/// goes over rows.
bool has_result_for_each_row(const Layer& layer, const Layer& scores);

/// The block of a layer that has up to so many neighbouring rows. `row_loops` of its loops go over
/// rows. A product's block stays within one of its batch.
Dims block_of_rows(const Layer& layer, int row_loops, int64_t rows);

}  // namespace tosim

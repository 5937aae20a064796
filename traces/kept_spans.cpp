#include "traces/kept_spans.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "model/base/rounding.h"

namespace tosim {
namespace {

/// So many that a slot of even the longest runs fits a page many times over.
constexpr int64_t kSlots = 2048;
/// Each of so many costliest layers gets a slot early. A reader seldom looks at more.
constexpr int64_t kSampledLayers = 32;

/// The slots in which each layer starts work, in time order.
std::vector<std::vector<int64_t>> slots_by_layer(const Statistics& statistics,
                                                 std::span<const Span> spans, int64_t slot_cycles) {
  std::vector<std::vector<bool>> works_in(statistics.layers.size(), std::vector<bool>(kSlots));
  for (const Span& span : spans) {
    const bool is_work = !span.stall && span.layer >= 0 && span.unit < std::ssize(statistics.units);
    if (is_work) works_in[span.layer][span.start_cycle / slot_cycles] = true;
  }
  std::vector<std::vector<int64_t>> slots(works_in.size());
  for (size_t layer = 0; layer < slots.size(); ++layer) {
    for (int64_t slot = 0; slot < kSlots; ++slot) {
      if (works_in[layer][slot]) slots[layer].push_back(slot);
    }
  }
  return slots;
}

std::vector<size_t> layers_by_cost(const Statistics& statistics) {
  std::vector<size_t> layers(statistics.layers.size());
  std::iota(layers.begin(), layers.end(), 0);
  std::ranges::stable_sort(layers, std::greater(),
                           [&](size_t layer) { return statistics.layers[layer].cycles; });
  return layers;
}

/// Each slot's place in the order in which they are kept.
std::vector<int64_t> rank_slots(const Statistics& statistics, std::span<const Span> spans,
                                int64_t slot_cycles) {
  constexpr int64_t kUnranked = kSlots;
  std::vector<int64_t> ranks(kSlots, kUnranked);
  int64_t next_rank = 0;
  const auto rank = [&](int64_t slot) {
    if (ranks[slot] == kUnranked) ranks[slot] = next_rank++;
  };
  const std::vector<std::vector<int64_t>> slots = slots_by_layer(statistics, spans, slot_cycles);
  const std::vector<size_t> layers = layers_by_cost(statistics);
  for (int64_t place = 0; place < std::min<int64_t>(kSampledLayers, std::ssize(layers)); ++place) {
    // The middle of a layer's first inference shows its steady state.
    const std::vector<int64_t>& own = slots[layers[place]];
    if (!own.empty()) rank(own[own.size() / (2 * statistics.inferences)]);
  }
  for (const size_t layer : layers) std::ranges::for_each(slots[layer], rank);
  for (int64_t slot = 0; slot < kSlots; ++slot) rank(slot);
  return ranks;
}

/// A busy span and the stalls that follow it all get the best rank of the slots that they touch.
std::vector<int64_t> rank_spans(std::span<const Span> spans, std::span<const int64_t> slot_ranks,
                                int64_t slot_cycles) {
  std::vector<int64_t> ranks;
  ranks.reserve(spans.size());
  while (ranks.size() < spans.size()) {
    const Span& first = spans[ranks.size()];
    size_t end = ranks.size() + 1;
    while (end < spans.size() && spans[end].unit == first.unit && spans[end].stall) ++end;
    const int64_t first_slot = first.start_cycle / slot_cycles;
    const int64_t end_slot = ceil_div(spans[end - 1].end_cycle, slot_cycles);
    ranks.resize(end, std::ranges::min(slot_ranks.subspan(first_slot, end_slot - first_slot)));
  }
  return ranks;
}

}  // namespace

std::vector<bool> choose_spans(const Statistics& statistics, std::span<const Span> spans,
                               int64_t most_spans) {
  std::vector<bool> is_kept(spans.size(), true);
  if (std::ssize(spans) <= most_spans) return is_kept;
  const int64_t slot_cycles = ceil_div(statistics.simulated_cycles(), kSlots);
  const std::vector<int64_t> ranks =
      rank_spans(spans, rank_slots(statistics, spans, slot_cycles), slot_cycles);

  std::vector<int64_t> spans_up_to_rank(kSlots);
  for (const int64_t rank : ranks) ++spans_up_to_rank[rank];
  std::partial_sum(spans_up_to_rank.begin(), spans_up_to_rank.end(), spans_up_to_rank.begin());
  const int64_t fitting_ranks =
      std::ranges::upper_bound(spans_up_to_rank, most_spans) - spans_up_to_rank.begin();
  for (size_t index = 0; index < spans.size(); ++index)
    is_kept[index] = ranks[index] < std::max<int64_t>(fitting_ranks, 1);
  return is_kept;
}

}  // namespace tosim

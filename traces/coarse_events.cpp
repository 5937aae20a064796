#include "traces/coarse_events.h"

#include <algorithm>
#include <optional>

#include "model/base/rounding.h"

namespace tosim {
namespace {

enum class LayerSums : uint8_t { apart, together };

bool in_same_state(const Span& a, const Span& b) {
  return a.unit == b.unit && a.stall == b.stall && (a.stall || a.operation == b.operation);
}

/// What one unit did between two cuts.
class IntervalSums {
 public:
  explicit IntervalSums(LayerSums layers) : layers_(layers) {}

  void add(const Span& span, int64_t start_cycle, int64_t end_cycle) {
    if (sums_.empty()) start_cycle_ = start_cycle;
    end_cycle_ = end_cycle;
    auto sum = std::ranges::find_if(sums_, [&](const SpanSum& known) {
      return in_same_state(known.state, span) &&
             (layers_ == LayerSums::together || known.state.layer == span.layer);
    });
    if (sum == sums_.end()) sum = sums_.insert(sum, {.state = span});
    if (sum->state.layer != span.layer) sum->state.layer = -1;
    sum->cycles += end_cycle - start_cycle;
  }

  void move_to(std::vector<SpanSum>& all) {
    for (SpanSum& sum : sums_) {
      sum.state.command = -1;
      sum.state.start_cycle = start_cycle_;
      sum.state.end_cycle = end_cycle_;
      all.push_back(sum);
    }
    sums_.clear();
  }

 private:
  LayerSums layers_;
  std::vector<SpanSum> sums_;
  int64_t start_cycle_ = 0;
  int64_t end_cycle_ = 0;
};

/// Gives up once there are more than `most_sums`.
std::optional<std::vector<SpanSum>> try_sums(std::span<const Span> spans,
                                             std::span<const int64_t> cuts, LayerSums layers,
                                             int64_t most_sums) {
  std::vector<SpanSum> sums;
  IntervalSums interval(layers);
  std::optional<int32_t> unit;
  int64_t next_cut = 0;
  for (const Span& span : spans) {
    for (int64_t cycle = span.start_cycle; cycle < span.end_cycle;) {
      if (span.unit != unit || cycle >= next_cut) {
        interval.move_to(sums);
        unit = span.unit;
        const auto cut = std::ranges::upper_bound(cuts, cycle);
        next_cut = cut == cuts.end() ? INT64_MAX : *cut;
      }
      const int64_t end_cycle = std::min(span.end_cycle, next_cut);
      interval.add(span, cycle, end_cycle);
      cycle = end_cycle;
    }
    if (std::ssize(sums) > most_sums) return std::nullopt;
  }
  interval.move_to(sums);
  return sums;
}

bool continues(const Span& earlier, const Span& later) {
  return in_same_state(earlier, later) && earlier.layer == later.layer &&
         earlier.end_cycle == later.start_cycle;
}

}  // namespace

std::vector<Span> spans_by_unit(const Events& events) {
  std::vector<Span> spans = events.spans;
  std::ranges::stable_sort(spans, {}, &Span::unit);
  return spans;
}

std::vector<Span> chain_as_spans(const Events& events, int32_t unit) {
  std::vector<Span> spans;
  spans.reserve(events.chain.size());
  for (const ChainLink& link : events.chain) {
    spans.push_back({.unit = unit,
                     .layer = link.layer,
                     .command = link.command,
                     .operation = name_of(link.resource),
                     .start_cycle = link.start_cycle,
                     .end_cycle = link.end_cycle});
  }
  return spans;
}

std::vector<SpanSum> sum_spans(std::span<const Span> spans, std::span<const int64_t> cuts,
                               int64_t most_sums) {
  std::optional<std::vector<SpanSum>> sums = try_sums(spans, cuts, LayerSums::apart, most_sums);
  if (!sums) sums = try_sums(spans, cuts, LayerSums::together, INT64_MAX);
  return std::move(sums).value_or(std::vector<SpanSum>());
}

std::vector<Span> side_by_side(std::span<const SpanSum> sums) {
  std::vector<Span> spans;
  for (const SpanSum& sum : sums) {
    Span span = sum.state;
    if (!spans.empty() && spans.back().unit == span.unit)
      span.start_cycle = std::max(span.start_cycle, spans.back().end_cycle);
    span.end_cycle = span.start_cycle + sum.cycles;
    if (!spans.empty() && continues(spans.back(), span)) {
      spans.back().end_cycle = span.end_cycle;
    } else {
      spans.push_back(span);
    }
  }
  return spans;
}

std::vector<int64_t> even_cuts(int64_t cycles, int64_t units, int64_t count) {
  // Between two cuts, a unit is usually busy, waiting for another, and stalled for one more cause.
  constexpr int64_t kUsualStates = 3;
  const int64_t intervals = std::max<int64_t>(count / (kUsualStates * units), 1);
  const int64_t step = std::max<int64_t>(ceil_div(cycles, intervals), 1);
  std::vector<int64_t> cuts;
  for (int64_t cycle = step; cycle < cycles; cycle += step) cuts.push_back(cycle);
  return cuts;
}

std::vector<SramUse> peak_sram_use(const Statistics& statistics, const Events& events,
                                   int64_t count) {
  if (std::ssize(events.sram_use) <= count) return events.sram_use;
  const int64_t tiles = statistics.config.tiles;
  const int64_t step =
      ceil_div(statistics.simulated_cycles() + 1, std::max<int64_t>(count / tiles, 1));
  std::vector<SramUse> peaks;
  std::vector<int64_t> current(tiles);
  auto change = events.sram_use.begin();
  for (int64_t start = 0; start <= statistics.simulated_cycles(); start += step) {
    std::vector<int64_t> highest = current;
    for (; change != events.sram_use.end() && change->cycle < start + step; ++change) {
      current[change->tile] = change->bytes;
      highest[change->tile] = std::max(highest[change->tile], change->bytes);
    }
    for (int32_t tile = 0; tile < tiles; ++tile) peaks.push_back({tile, start, highest[tile]});
  }
  return peaks;
}

}  // namespace tosim

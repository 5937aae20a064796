#include "traces/coarse_events.h"

#include <algorithm>

#include "model/base/rounding.h"

namespace tosim {
namespace {

bool in_same_state(const Span& a, const Span& b) {
  return a.unit == b.unit && a.stall == b.stall && (a.stall || a.operation == b.operation);
}

/// What one unit did between two cuts.
class MergedSpans {
 public:
  void add(const Span& span, int64_t start_cycle, int64_t end_cycle) {
    if (states_.empty()) start_cycle_ = start_cycle;
    auto state = std::find_if(states_.begin(), states_.end(),
                              [&](const State& known) { return in_same_state(known.span, span); });
    if (state == states_.end()) state = states_.insert(state, {span});
    const int64_t cycles = end_cycle - start_cycle;
    state->cycles += cycles;
    // Boyer and Moore's vote, which finds the layer with the majority if one has it.
    state->lead += state->span.layer == span.layer ? cycles : -cycles;
    if (state->lead < 0) {
      state->span.layer = span.layer;
      state->lead = -state->lead;
    }
  }

  void move_to(std::vector<Span>& spans) {
    for (State& state : states_) {
      Span& span = state.span;
      span.command = -1;
      span.start_cycle = start_cycle_;
      span.end_cycle = start_cycle_ += state.cycles;
      if (!spans.empty() && in_same_state(spans.back(), span) && spans.back().layer == span.layer &&
          spans.back().end_cycle == span.start_cycle) {
        spans.back().end_cycle = span.end_cycle;
      } else {
        spans.push_back(span);
      }
    }
    states_.clear();
  }

 private:
  struct State {
    Span span;
    int64_t cycles = 0;
    int64_t lead = 0;
  };
  std::vector<State> states_;
  int64_t start_cycle_ = 0;
};

}  // namespace

std::vector<Span> spans_by_unit(const Events& events) {
  std::vector<Span> spans = events.spans;
  std::stable_sort(spans.begin(), spans.end(),
                   [](const Span& a, const Span& b) { return a.unit < b.unit; });
  return spans;
}

std::vector<Span> coarse_spans(std::span<const Span> spans, std::span<const int64_t> cuts) {
  std::vector<Span> coarse;
  MergedSpans interval;
  int32_t unit = -1;
  int64_t next_cut = 0;
  for (const Span& span : spans) {
    for (int64_t cycle = span.start_cycle; cycle < span.end_cycle;) {
      if (span.unit != unit || cycle >= next_cut) {
        interval.move_to(coarse);
        unit = span.unit;
        const auto cut = std::upper_bound(cuts.begin(), cuts.end(), cycle);
        next_cut = cut == cuts.end() ? INT64_MAX : *cut;
      }
      const int64_t end_cycle = std::min(span.end_cycle, next_cut);
      interval.add(span, cycle, end_cycle);
      cycle = end_cycle;
    }
  }
  interval.move_to(coarse);
  return coarse;
}

std::vector<int64_t> even_cuts(const Statistics& statistics, int64_t count) {
  constexpr int64_t kUsualStates = 3;
  const int64_t intervals =
      std::max<int64_t>(count / (kUsualStates * std::ssize(statistics.units)), 1);
  const int64_t step = std::max<int64_t>(ceil_div(statistics.simulated_cycles(), intervals), 1);
  std::vector<int64_t> cuts;
  for (int64_t cycle = step; cycle < statistics.simulated_cycles(); cycle += step)
    cuts.push_back(cycle);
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

#include "traces/timeline_bars.h"

#include <algorithm>
#include <span>
#include <utility>

#include "traces/coarse_events.h"
#include "traces/kept_spans.h"

namespace tosim {
namespace {

/// The sums only give the shape of the run, so they get less room than the spans.
constexpr int64_t kSpansForEachSum = 3;
/// Finer sums than these would not show in a view of the whole run, which the page opens with.
constexpr int64_t kMostSumsInRow = 6'000;

/// Finds what caused a wait or a link of the chain.
class BarCauses {
 public:
  BarCauses(const Events& events, int32_t chain_row)
      : chain_(events.chain), wakeups_(events.wakeups), chain_row_(chain_row) {
    std::ranges::sort(wakeups_, {}, end_of_wait);
  }

  TimelineBar bar_of(const Span& span) const {
    if (span.unit == chain_row_) {
      const ChainLink& link =
          *std::ranges::lower_bound(chain_, span.start_cycle, {}, &ChainLink::start_cycle);
      return {.span = span, .cause_unit = link.unit, .cause_command = link.command};
    }
    if (span.operation != "wait") return {.span = span};
    const std::pair end(span.unit, span.end_cycle);
    const auto wakeup = std::ranges::lower_bound(wakeups_, end, {}, end_of_wait);
    if (wakeup == wakeups_.end() || end_of_wait(*wakeup) != end) return {.span = span};
    return {.span = span,
            .cause_unit = wakeup->producer_unit,
            .cause_command = wakeup->producer_command};
  }

 private:
  static std::pair<int32_t, int64_t> end_of_wait(const Wakeup& wakeup) {
    return {wakeup.consumer_unit, wakeup.wake_cycle};
  }

  std::span<const ChainLink> chain_;
  std::vector<Wakeup> wakeups_;
  int32_t chain_row_;
};

/// Shares the room for sums among the rows, and along each row.
class RowSummer {
 public:
  RowSummer(const Statistics& statistics, int64_t most_sums)
      : statistics_(statistics),
        coarse_(grid_of(std::min(most_sums / std::ssize(statistics.units), kMostSumsInRow))),
        fine_(grid_of(kMostSumsInRow)) {}

  /// `stretch` lies in one row.
  std::vector<SpanSum> sums_of(std::span<const Span> stretch) const {
    const Grid& grid = is_single(stretch.front().unit) ? fine_ : coarse_;
    const int64_t cycles = stretch.back().end_cycle - stretch.front().start_cycle;
    return sum_spans(stretch, grid.cuts, grid.sums * cycles / statistics_.simulated_cycles());
  }

 private:
  struct Grid {
    int64_t sums = 0;  ///< In a whole row.
    std::vector<int64_t> cuts;
  };

  Grid grid_of(int64_t sums) const {
    return {.sums = sums, .cuts = even_cuts(statistics_.simulated_cycles(), 1, sums)};
  }

  /// The rows of the chain and of the memories do not grow in number with the tiles.
  bool is_single(int32_t row) const {
    if (row == std::ssize(statistics_.units)) return true;
    const UnitStatistics& unit = statistics_.units[row];
    return unit.tile < 0 && unit.kind != UnitKind::command_processor;
  }

  const Statistics& statistics_;
  Grid coarse_;
  Grid fine_;
};

/// The end of the stretch of one row's spans that are all kept, or all not, from `first` on.
size_t end_of_stretch(std::span<const Span> spans, const std::vector<bool>& is_kept, size_t first) {
  size_t end = first + 1;
  while (end < spans.size() && spans[end].unit == spans[first].unit &&
         is_kept[end] == is_kept[first])
    ++end;
  return end;
}

}  // namespace

std::vector<TimelineBar> timeline_bars(const Statistics& statistics, const Events& events,
                                       int64_t most_spans) {
  const auto chain_row = static_cast<int32_t>(statistics.units.size());
  std::vector<Span> spans = spans_by_unit(events);
  const std::vector<Span> links = chain_as_spans(events, chain_row);
  spans.insert(spans.end(), links.begin(), links.end());
  const std::vector<bool> is_kept = choose_spans(statistics, spans, most_spans);

  const RowSummer summer(statistics, most_spans / kSpansForEachSum);
  const BarCauses causes(events, chain_row);
  std::vector<TimelineBar> bars;
  for (size_t first = 0; first < spans.size();) {
    const size_t end = end_of_stretch(spans, is_kept, first);
    const std::span<const Span> stretch = std::span(spans).subspan(first, end - first);
    if (is_kept[first]) {
      for (const Span& span : stretch) bars.push_back(causes.bar_of(span));
    } else {
      for (const SpanSum& sum : summer.sums_of(stretch))
        bars.push_back({.span = sum.state, .summed_cycles = sum.cycles});
    }
    first = end;
  }
  return bars;
}

}  // namespace tosim

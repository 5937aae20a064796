#include "traces/vcd.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

namespace tosim {
namespace {

/// A unit's signals. Only a tile's units have those from `command` on.
enum class WaveSignal : uint8_t { state, state_name, command, layer, queue_depth, semaphore };

struct SignalDeclaration {
  const char* name;
  int bits;
};

constexpr int kLongestStateName = 16;
constexpr std::array kSignals =
    std::to_array<SignalDeclaration>({{"state", 8},
                                      {"state_name", 8 * kLongestStateName},
                                      {"command", 32},
                                      {"layer", 32},
                                      {"queue_depth", 32},
                                      {"semaphore", 32}});
constexpr int kSignalsPerUnit = kSignals.size();

/// The causes of a stall follow these, in their own order.
constexpr int64_t kIdleState = 0;
constexpr int64_t kBusyState = 1;
constexpr int64_t kFirstStallState = 2;

/// Shown as `x`.
constexpr int64_t kNoValue = -1;

struct ValueChange {
  int64_t cycle = 0;
  int32_t wire = 0;  // Numbers the signals of all units.
  int64_t value = 0;
};

int32_t wire_of(int32_t unit, WaveSignal signal) {
  return unit * kSignalsPerUnit + static_cast<int32_t>(signal);
}

int signal_count(const UnitStatistics& unit) {
  return unit.tile >= 0 ? kSignalsPerUnit : static_cast<int>(WaveSignal::command);
}

std::string_view state_name(int64_t state) {
  if (state == kIdleState) return "idle";
  if (state == kBusyState) return "busy";
  return name_of(static_cast<Stall>(state - kFirstStallState));
}

/// A short word of letters, which every viewer takes.
std::string identifier_of(int32_t wire) {
  constexpr int32_t kLetters = 26;
  std::string identifier;
  do {
    identifier += static_cast<char>('A' + wire % kLetters);
    wire /= kLetters;
  } while (wire > 0);
  return identifier;
}

void add_scope(const UnitStatistics& unit, int32_t number, std::string& text) {
  std::string name = unit.name;  // Such as "tile0.mac".
  std::replace(name.begin(), name.end(), '.', '_');
  text += fmt::format("$scope module {} $end\n", name);
  for (int signal = 0; signal < signal_count(unit); ++signal) {
    text += fmt::format("$var wire {} {} {} $end\n", kSignals[signal].bits,
                        identifier_of(number * kSignalsPerUnit + signal), kSignals[signal].name);
  }
  text += "$upscope $end\n";
}

std::string header_of(const Statistics& statistics) {
  std::string text = "$version tosim waveforms, format 1 $end\n$comment state:";
  for (int64_t state = 0; state < kFirstStallState + int64_t{kStallCount}; ++state)
    text += fmt::format(" {}={}", state, state_name(state));
  text += " $end\n$timescale 1ps $end\n$scope module npu $end\n";
  for (int32_t number = 0; number < std::ssize(statistics.units); ++number)
    add_scope(statistics.units[number], number, text);
  return text + "$upscope $end\n$enddefinitions $end\n";
}

/// In time order. Of several changes of a signal in one cycle, the last counts.
std::vector<ValueChange> list_changes(const Statistics& statistics, const Events& events) {
  std::vector<ValueChange> changes;
  const auto add = [&](int64_t cycle, int32_t unit, WaveSignal signal, int64_t value) {
    if (static_cast<int>(signal) < signal_count(statistics.units[unit]))
      changes.push_back({.cycle = cycle, .wire = wire_of(unit, signal), .value = value});
  };
  const auto enter = [&](int64_t cycle, int64_t state, const Span& span) {
    add(cycle, span.unit, WaveSignal::state, state);
    add(cycle, span.unit, WaveSignal::state_name, state);
    add(cycle, span.unit, WaveSignal::command, span.command);
    add(cycle, span.unit, WaveSignal::layer, span.layer);
  };
  const auto go_idle = [&](int64_t cycle, int32_t unit) {
    enter(cycle, kIdleState, {.unit = unit, .layer = kNoValue, .command = kNoValue});
  };

  for (int32_t unit = 0; unit < std::ssize(statistics.units); ++unit) {
    go_idle(0, unit);
    add(0, unit, WaveSignal::queue_depth, 0);
    add(0, unit, WaveSignal::semaphore, 0);
  }
  for (const Span& span : events.spans) {
    const int64_t state =
        span.stall ? kFirstStallState + static_cast<int>(*span.stall) : kBusyState;
    enter(span.start_cycle, state, span);
    go_idle(span.end_cycle, span.unit);
  }
  for (const LevelChange& depth : events.queue_depths)
    add(depth.cycle, depth.unit, WaveSignal::queue_depth, depth.level);
  for (const LevelChange& count : events.semaphore_counts)
    add(count.cycle, count.unit, WaveSignal::semaphore, count.level);

  std::stable_sort(changes.begin(), changes.end(), [](const ValueChange& a, const ValueChange& b) {
    return std::pair(a.cycle, a.wire) < std::pair(b.cycle, b.wire);
  });
  return changes;
}

void write_change(const ValueChange& change, std::string& text) {
  const auto out = std::back_inserter(text);
  text += 'b';
  if (change.wire % kSignalsPerUnit == static_cast<int>(WaveSignal::state_name)) {
    for (const char letter : state_name(change.value))
      fmt::format_to(out, "{:08b}", static_cast<uint8_t>(letter));
  } else if (change.value < 0) {
    text += 'x';
  } else {
    fmt::format_to(out, "{:b}", change.value);
  }
  fmt::format_to(out, " {}\n", identifier_of(change.wire));
}

}  // namespace

std::string value_change_dump(const Statistics& statistics, const Events& events) {
  std::string text = header_of(statistics);
  std::optional<int64_t> written_cycle;
  const auto go_to = [&](int64_t cycle) {
    if (cycle == written_cycle) return;
    written_cycle = cycle;
    const double picoseconds = static_cast<double>(cycle) * 1e6 / statistics.config.clock_mhz;
    text += fmt::format("#{:.0f}\n", picoseconds);
  };

  const std::vector<ValueChange> changes = list_changes(statistics, events);
  std::vector<std::optional<int64_t>> values(statistics.units.size() * kSignalsPerUnit);
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    const auto next = change + 1;
    const bool is_overruled =
        next != changes.end() && next->cycle == change->cycle && next->wire == change->wire;
    if (is_overruled || values[change->wire] == change->value) continue;
    values[change->wire] = change->value;
    go_to(change->cycle);
    write_change(*change, text);
  }
  go_to(statistics.simulated_cycles());
  return text;
}

}  // namespace tosim

#include "tools/driver/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/base/text_table.h"
#include "model/config/config_keys.h"
#include "model/config/memories.h"
#include "model/stats/energy.h"
#include "model/stats/layer_groups.h"
#include "model/stats/token_figures.h"

namespace tosim {
namespace {

constexpr size_t kNameWidth = 28;
constexpr size_t kOperatorsWidth = 34;

/// Three significant digits at least, and never an exponent.
std::string figure(double value) {
  if (value >= 100 && value < 1e18) return with_commas(std::llround(value));
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::clamp(decimals, 0, 12));
}

std::string bytes_text(int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  int step = 1;
  while (step < 3 && bytes >> (10 * step) >= 1024) ++step;
  return fmt::format("{} {}iB", figure(std::ldexp(bytes, -10 * step)), "KMG"[step - 1]);
}

std::string percent(double part, double whole = 1) {
  return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0);
}

std::string row(std::string_view label, const std::string& value, const std::string& remark) {
  return fmt::format("{:<14}{:>14}  {}\n", label, value, remark);
}

/// Keeps the end of a name, where exporters put what tells layers apart.
std::string shortened(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, ' ');
  if (name.size() <= kNameWidth) return name;
  size_t start = name.size() - (kNameWidth - 3);
  while (start < name.size() && (name[start] & 0xc0) == 0x80) ++start;  // Not within a character.
  return "..." + name.substr(start);
}

std::string operators_text(const std::vector<std::string>& operators) {
  std::string text;
  for (size_t index = 0; index < operators.size(); ++index) {
    if (index > 0 && text.size() + operators[index].size() > kOperatorsWidth) {
      return fmt::format("{} +{}", text, operators.size() - index);
    }
    text += (index > 0 ? " " : "") + operators[index];
  }
  return text;
}

std::string heading(const std::string& model, const Config& config) {
  return fmt::format("{} on {} x ({}x{} MACs, {} SRAM), DRAM {} B/cycle, {} MHz\n\n", model,
                     config.tiles, config.mac_array.rows, config.mac_array.cols,
                     config_value_text(config, "sram.size"), config.dram.bytes_per_cycle,
                     config.clock_mhz);
}

/// The two resources that the critical path waited for most.
std::string bottleneck_sentence(const Statistics& statistics) {
  CriticalPath path = statistics.critical_path;
  if (path.total_cycles() == 0) return "";
  const Resource first = path.bottleneck();
  const std::string start = fmt::format("The bottleneck is {}, with {} of the critical path",
                                        phrase_for(first), percent(path[first], statistics.cycles));
  path[first] = 0;
  const Resource second = path.bottleneck();
  if (path[second] == 0) return start + ".\n\n";
  return fmt::format("{}, ahead of {} with {}.\n\n", start, phrase_for(second),
                     percent(path[second], statistics.cycles));
}

std::string time_rows(const Statistics& statistics) {
  const auto milliseconds = [&](double cycles) {
    return figure(cycles / (statistics.config.clock_mhz * 1e3)) + " ms";
  };
  const std::string total = figure(statistics.milliseconds()) + " ms";
  const std::string rate = figure(statistics.inferences_per_second()) + " inferences/s";
  if (statistics.inferences == 1) {
    return row("Cycles", with_commas(statistics.cycles), total + ", " + rate);
  }
  return row("Cycles", with_commas(statistics.cycles),
             fmt::format("{} for {} inferences", total, with_commas(statistics.inferences))) +
         row("First latency", with_commas(statistics.first_inference_cycles),
             milliseconds(static_cast<double>(statistics.first_inference_cycles))) +
         row("Sustained", figure(statistics.sustained_cycles),
             milliseconds(statistics.sustained_cycles) + " each, " + rate);
}

std::string token_rows(const Statistics& statistics) {
  if (!statistics.decoder) return "";
  const DecoderFacts& facts = *statistics.decoder;
  const TokenFigures figures = token_figures(statistics);
  return row("Tokens", figure(figures.tokens_per_second) + " /s",
             fmt::format("{} of {} x {} after {} cached; {} mJ each",
                         facts.tokens > 1 ? "prefill" : "decoding", with_commas(facts.batch),
                         with_commas(facts.tokens), with_commas(facts.context),
                         figure(figures.joules_per_token * 1e3))) +
         row("First token", figure(figures.time_to_first_token_ms) + " ms",
             "from the start of this run") +
         row("KV cache", bytes_text(facts.cache_bytes),
             fmt::format("beside {} parameters", with_commas(facts.parameters)));
}

std::string extrapolation_row(const Statistics& statistics) {
  if (statistics.extrapolated_cycles == 0) return "";
  return row("Extrapolated", percent(statistics.extrapolated_cycles, statistics.cycles),
             "of the cycles, from layers that are alike");
}

std::string host_row(const Statistics& statistics) {
  if (statistics.left_to_host.empty()) return "";
  return row("Left to host", with_commas(std::ssize(statistics.left_to_host)),
             "not in these figures: " + operators_text(statistics.left_to_host));
}

/// Nothing for a memory that the NPU lacks.
std::string traffic_row(std::string_view label, const LevelStatistics& level) {
  if (level.peak_bytes_per_cycle == 0) return "";
  return row(label, bytes_text(level.read_bytes + level.write_bytes),
             fmt::format("{} read, {} written, {} of the bandwidth", bytes_text(level.read_bytes),
                         bytes_text(level.write_bytes),
                         percent(level.bytes_per_cycle, level.peak_bytes_per_cycle)));
}

std::string work_rows(const Statistics& statistics) {
  return row("MACs", with_commas(statistics.macs),
             fmt::format("{} MAC utilisation", percent(statistics.mac_utilization))) +
         traffic_row("DRAM traffic", statistics.dram) + traffic_row("L2 traffic", statistics.l2) +
         traffic_row("Flash traffic", statistics.flash) +
         row("Activations", bytes_text(statistics.peak_activation_bytes),
             "at most are live outside the tiles");
}

std::string estimate_rows(const Statistics& statistics) {
  return row("Energy", figure(estimate_energy(statistics).total_pj() * 1e-9) + " mJ",
             fmt::format("estimated: {} W, {} TOPS/W", figure(estimate_watts(statistics)),
                         figure(estimate_tops_per_watt(statistics)))) +
         row("Area", figure(estimate_area(statistics.config).total_mm2()) + " mm2",
             fmt::format("estimated, at {} nm", statistics.config.technology.node_nm));
}

std::string memory_rows(const Program& program) {
  const std::string constants = bytes_text(program.constant_bytes) + " of it constants";
  const int64_t read_only_bytes = program.constant_bytes + program.stream.size();
  const int64_t working_bytes = program.stream_address - program.constant_bytes;
  if (program_space(program.config) == kDram)
    return row("DRAM needed", bytes_text(read_only_bytes + working_bytes), constants);
  return row("Flash needed", bytes_text(read_only_bytes), constants) +
         row("DRAM needed", bytes_text(working_bytes), "for the inputs, outputs and activations");
}

std::string layer_table(const Statistics& statistics, int64_t count) {
  std::vector<LayerGroup> groups = group_layers(statistics);
  std::ranges::stable_sort(groups, std::greater(), &LayerGroup::cycles);
  const std::string title =
      count < std::ssize(groups) ? fmt::format("Costliest of {} layers", groups.size()) : "Layer";
  groups.resize(std::min<size_t>(groups.size(), count));
  if (groups.empty()) return "";
  std::vector<TextRow> rows = {{title, "Cycles", "Share", "MAC use", "Bottleneck", "Operators"}};
  for (const LayerGroup& group : groups) {
    const auto cycles_of = [&](size_t number) { return statistics.layers[number].cycles; };
    const LayerStatistics& costliest =
        statistics.layers[std::ranges::max(group.layers, {}, cycles_of)];
    const std::string times = group.repeats > 1 ? fmt::format(" x{}", group.repeats) : "";
    rows.push_back({shortened(group.name) + times, with_commas(group.cycles),
                    percent(group.cycles, statistics.cycles), percent(group.mac_utilization),
                    std::string(name_of(costliest.critical_path.bottleneck())),
                    operators_text(costliest.operators)});
  }
  return "\n" + text_table(rows, "<>>><");
}

}  // namespace

std::string summarize_run(const std::string& model, const Statistics& statistics,
                          int64_t layer_count) {
  return heading(model, statistics.config) + bottleneck_sentence(statistics) +
         time_rows(statistics) + extrapolation_row(statistics) + host_row(statistics) +
         token_rows(statistics) + work_rows(statistics) + estimate_rows(statistics) +
         layer_table(statistics, layer_count);
}

std::string summarize_program(const std::string& model, const Program& program) {
  int64_t predicted_cycles = 0;
  for (const LayerRecord& layer : program.layers) predicted_cycles += layer.predicted_cycles;
  return heading(model, program.config) +
         row("Commands", with_commas(program.command_count),
             fmt::format("{} in {} layers", bytes_text(program.stream.size()),
                         program.layers.size())) +
         memory_rows(program) +
         row("Cycles", with_commas(predicted_cycles), "predicted; `tosim run` simulates them");
}

}  // namespace tosim

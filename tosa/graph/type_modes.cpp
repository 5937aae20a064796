#include "tosa/graph/type_modes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "model/base/error.h"
#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

/// Removes and returns what follows `mark`, if `text` has one.
std::string_view cut(std::string_view& text, char mark) {
  const size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

std::vector<std::string_view> split(std::string_view text, char mark) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(mark, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

template <typename Named>
Named named(std::string_view name, Named last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (name_of(static_cast<Named>(number)) == name) return static_cast<Named>(number);
  }
  fail(Failure::fault, "internal error: the operator table has the unknown word '{}'", name);
}

/// One word of the operator table. A choice that is left out is empty.
struct TypeMode {
  std::string_view inputs;
  std::string_view weights;
  std::string_view outputs;
  std::string_view accumulators;
  TosaVersion since = TosaVersion::v0_50;
  TosaVersion until = TosaVersion::v1_1;

  bool is_in(TosaVersion version) const {
    return version == TosaVersion::any || (version >= since && version <= until);
  }
};

TypeMode parse_mode(const OperatorRow& row, std::string_view text) {
  TypeMode mode{.since = row.since, .until = row.until};
  std::string_view since = cut(text, '@');
  const std::string_view until = cut(since, '-');
  if (!since.empty()) mode.since = std::max(row.since, named(since, TosaVersion::v1_1));
  if (!until.empty()) mode.until = std::min(row.until, named(until, TosaVersion::v1_1));
  mode.accumulators = cut(text, '/');
  mode.outputs = cut(text, '>');
  mode.weights = cut(text, ',');
  mode.inputs = text;
  return mode;
}

std::span<const TypeMode> type_modes(OpKind kind) {
  static const auto kModes = [] {
    std::vector<std::vector<TypeMode>> all;
    for (const OperatorRow& row : operator_table()) {
      all.emplace_back();
      for (const std::string_view text : split(row.modes, ' ')) {
        const TypeMode mode = parse_mode(row, text);
        if (mode.since <= mode.until) all.back().push_back(mode);
      }
    }
    return all;
  }();
  return kModes[static_cast<size_t>(kind)];
}

bool offers(std::string_view choice, Type type) {
  return std::ranges::any_of(split(choice, '|'), [&](std::string_view word) {
    return word == "mx" ? may_have_scales(type) : word == name_of(type);
  });
}

bool matches(const TypeMode& mode, const OperandTypes& types) {
  return offers(mode.inputs, types.input) &&
         (!types.weight || offers(mode.weights, *types.weight)) &&
         (mode.outputs.empty() ? types.output == types.input
                               : offers(mode.outputs, types.output)) &&
         (mode.accumulators.empty() ? types.accumulator == types.output
                                    : offers(mode.accumulators, types.accumulator));
}

std::string mode_text(const TypeMode& mode) {
  std::string text(mode.inputs);
  if (!mode.weights.empty()) text += fmt::format(" x {}", mode.weights);
  if (!mode.outputs.empty()) text += fmt::format(" -> {}", mode.outputs);
  if (!mode.accumulators.empty()) text += fmt::format(" (sum in {})", mode.accumulators);
  std::ranges::replace(text, '|', '/');
  return text;
}

std::string versions_text(TosaVersion since, TosaVersion until) {
  return since == until ? std::string(name_of(since))
                        : fmt::format("{} to {}", name_of(since), name_of(until));
}

}  // namespace

bool takes_types(OpKind kind, TosaVersion version, const OperandTypes& types) {
  const std::span<const TypeMode> modes = type_modes(kind);
  return modes.empty() || std::ranges::any_of(modes, [&](const TypeMode& mode) {
           return mode.is_in(version) && matches(mode, types);
         });
}

std::string to_text(const OperandTypes& types) {
  const bool names_output = types.weight || types.output != types.input;
  return mode_text(
      {.inputs = name_of(types.input),
       .weights = types.weight ? name_of(*types.weight) : "",
       .outputs = names_output ? name_of(types.output) : "",
       .accumulators = types.accumulator != types.output ? name_of(types.accumulator) : ""});
}

std::string describe_modes(OpKind kind, TosaVersion version) {
  std::vector<std::string> texts;
  for (const TypeMode& mode : type_modes(kind)) {
    if (mode.is_in(version)) texts.push_back(mode_text(mode));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string describe_operators() {
  std::map<std::string_view, std::string> lines;
  for (const OperatorRow& row : operator_table()) {
    if (row.kind == OpKind::custom) continue;
    std::map<std::string, std::vector<std::string>> by_versions;
    for (const TypeMode& mode : type_modes(row.kind)) {
      const bool always = mode.since == row.since && mode.until == row.until;
      by_versions[always ? "" : "In " + versions_text(mode.since, mode.until) + ": "].push_back(
          mode_text(mode));
    }
    std::string types = by_versions.empty() ? "any" : "";
    for (const auto& [versions, modes] : by_versions) {
      types += fmt::format("{}{}{}", types.empty() ? "" : ". ", versions, fmt::join(modes, ", "));
    }
    lines[row.name] =
        fmt::format("| {} | {} | {} |\n", row.name, versions_text(row.since, row.until), types);
  }
  std::string table = "| Operator | Versions | Types |\n|---|---|---|\n";
  for (const auto& [name, line] : lines) table += line;
  return table;
}

}  // namespace tosim

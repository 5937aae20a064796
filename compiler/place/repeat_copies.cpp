#include "compiler/place/repeat_copies.h"

#include <algorithm>

namespace tosim {
namespace {

/// A copy may join only one of this many latest series, which keeps a long gather linear.
constexpr int64_t kMostComparedSeries = 32;

struct AddressSteps {
  int64_t source_bytes = 0;
  int64_t target_bytes = 0;

  bool operator==(const AddressSteps&) const = default;
};

AddressSteps steps_between(const CopyCommand& earlier, const CopyCommand& later) {
  return {.source_bytes = later.source.address - earlier.source.address,
          .target_bytes = later.targets[0].address - earlier.targets[0].address};
}

bool can_repeat_as(const CopyCommand& a, const CopyCommand& b) {
  return is_tile(a.source.space) && a.source.space == b.source.space &&
         a.shape.size() < Dims::kCapacity && a.shape == b.shape && a.run_bytes == b.run_bytes &&
         a.source_strides == b.source_strides && a.target_strides == b.target_strides;
}

bool continues(const std::vector<CopyCommand>& copies, const std::vector<int32_t>& series,
               const CopyCommand& copy) {
  const CopyCommand& first = copies[series.front()];
  if (!can_repeat_as(first, copy)) return false;
  if (series.size() == 1) return true;
  return steps_between(first, copies[series[1]]) == steps_between(copies[series.back()], copy);
}

Dims prepended(int64_t value, const Dims& dims) {
  Dims result = {value};
  for (const int64_t each : dims) result.push_back(each);
  return result;
}

}  // namespace

std::vector<RepeatedCopy> repeat_copies(const std::vector<CopyCommand>& copies) {
  std::vector<RepeatedCopy> result;
  result.reserve(copies.size());
  for (int32_t place = 0; place < std::ssize(copies); ++place) {
    const auto recent = result.end() - std::min(std::ssize(result), kMostComparedSeries);
    const auto series = std::find_if(recent, result.end(), [&](const RepeatedCopy& each) {
      return continues(copies, each.originals, copies[place]);
    });
    if (series != result.end()) {
      series->originals.push_back(place);
    } else {
      result.push_back({.command = copies[place], .originals = {place}});
    }
  }
  for (auto& [command, originals] : result) {
    if (originals.size() == 1) continue;
    const AddressSteps steps = steps_between(command, copies[originals[1]]);
    command.shape = prepended(std::ssize(originals), command.shape);
    command.source_strides = prepended(steps.source_bytes, command.source_strides);
    command.target_strides = prepended(steps.target_bytes, command.target_strides);
  }
  return result;
}

}  // namespace tosim

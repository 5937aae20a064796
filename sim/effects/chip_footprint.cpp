#include "sim/effects/chip_footprint.h"

#include <algorithm>

#include "model/base/error.h"
#include "model/isa/access.h"
#include "model/isa/encoding.h"
#include "model/isa/validation.h"

namespace tosim {
namespace {

void mark_grains(const Access& access, std::vector<bool>& is_used) {
  const int64_t first = std::max<int64_t>(0, access.address / kFootprintGrainBytes - 1);
  const int64_t end = access.end() / kFootprintGrainBytes + 2;
  if (std::ssize(is_used) < end) is_used.resize(end);
  std::fill(is_used.begin() + first, is_used.begin() + end, true);
}

std::vector<ByteStretch> stretches_of(const std::vector<bool>& is_used) {
  std::vector<ByteStretch> stretches;
  for (int64_t grain = 0; grain < std::ssize(is_used); ++grain) {
    if (!is_used[grain]) continue;
    const int64_t begin = grain * kFootprintGrainBytes;
    if (stretches.empty() || stretches.back().end != begin) stretches.push_back({.begin = begin});
    stretches.back().end = begin + kFootprintGrainBytes;
  }
  return stretches;
}

std::optional<int64_t> jump_offset(const Operation& operation) {
  if (const auto* branch = std::get_if<BranchCommand>(&operation)) return branch->target.offset;
  if (const auto* repeat = std::get_if<RepeatCommand>(&operation)) return repeat->target.offset;
  return std::nullopt;
}

std::optional<ChipFootprint> survey_stream(const Program& program) {
  std::map<Space, std::vector<bool>> grains;
  std::vector<int64_t> starts = {0};
  std::vector<int64_t> jump_offsets;
  std::vector<Access> accesses;
  for (int64_t offset = 0; offset < program.stream.size(); starts.push_back(offset)) {
    const Command command = decode_command(program.stream.span(), offset);
    validate_command(program, std::ssize(starts) - 1, command);
    if (const auto target = jump_offset(command.operation)) jump_offsets.push_back(*target);
    list_accesses(command, accesses);
    for (const Access& access : accesses) {
      if (!is_external(access.space)) mark_grains(access, grains[access.space]);
    }
  }
  const auto starts_a_command = [&](int64_t offset) {
    return std::ranges::binary_search(starts, offset);
  };
  if (!std::ranges::all_of(jump_offsets, starts_a_command)) return std::nullopt;
  ChipFootprint footprint;
  for (const auto& [space, is_used] : grains) footprint[space] = stretches_of(is_used);
  return footprint;
}

}  // namespace

std::optional<ChipFootprint> chip_footprint(const Program& program) {
  if (program.stream.empty()) return std::nullopt;
  try {
    return survey_stream(program);
  } catch (const Error&) {
    return std::nullopt;  // The run reports it, if it comes to that command.
  }
}

}  // namespace tosim

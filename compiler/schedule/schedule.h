#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/schedule/patches.h"
#include "compiler/schedule/rounds.h"

namespace tosim {

struct Round {
  int32_t layer = 0;
  int64_t number = 0;        ///< Within the layer.
  PatchId first_patch = -1;  ///< Its blocks' patches follow in order; negative if they are none.
};

/// The order of all the work, and for each piece of an activation when it is made and needed.
struct Schedule {
  std::vector<Round> rounds;
  Patches patches;
};

/// Layers run one after another, but those of a group in stripes: each round runs just ahead of the
/// first that needs it. A plan of too many commands is Failure::bad_input.
Schedule make_schedule(const Network& network, const Plan& plan);

std::string to_text(const Network& network, const Schedule& schedule);

}  // namespace tosim

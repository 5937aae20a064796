// The runs with which the compiler times its candidates. The winner's run is often the very one
// that the caller is about to make, so each is kept until the program is known.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/simulate.h"

namespace tosim {

class TrialRuns {
 public:
  /// Gives each layer's cycles; none if the timing depends on the inputs, or on a platform.
  std::vector<int64_t> time_layers(const Program& program);

  /// What simulate() would give for these arguments, if a trial has given that already. Any hazard
  /// check that the options ask for is made here.
  std::optional<SimulationResult> take_result(const Program& program, const Config& config,
                                              const SimulationOptions& options);

 private:
  struct Trial {
    Bytes stream;
    Statistics statistics;
  };

  std::vector<Trial> trials_;
};

}  // namespace tosim

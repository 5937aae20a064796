#include "model/stats/token_figures.h"

#include "model/stats/energy.h"

namespace tosim {

TokenFigures token_figures(const Statistics& statistics) {
  constexpr double kJoulesPerPicojoule = 1e-12;
  constexpr double kCyclesPerMhzAndMs = 1e3;
  const DecoderFacts& facts = statistics.decoder.value();
  const double tokens = static_cast<double>(facts.batch) * static_cast<double>(facts.tokens);
  const double joules = estimate_energy(statistics).total_pj() * kJoulesPerPicojoule;
  return {.tokens_per_second = tokens * statistics.inferences_per_second(),
          .time_to_first_token_ms = static_cast<double>(statistics.first_inference_cycles) /
                                    (statistics.config.clock_mhz * kCyclesPerMhzAndMs),
          .joules_per_token = joules / (tokens * static_cast<double>(statistics.inferences))};
}

}  // namespace tosim

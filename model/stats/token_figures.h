// A language model's run in the terms of its users. Every token that goes through the model counts:
// those of the prompts in a prefill, and one for each sequence in a step of decoding.
#pragma once

#include "model/stats/statistics.h"

namespace tosim {

struct TokenFigures {
  double tokens_per_second = 0;  ///< Of all the sequences together, at the sustained rate.
  /// Until the first inference has given each sequence its next token.
  double time_to_first_token_ms = 0;
  double joules_per_token = 0;
};

/// The statistics must be of a language model.
TokenFigures token_figures(const Statistics& statistics);

}  // namespace tosim

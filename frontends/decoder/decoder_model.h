// From a decoder and what the user asks of it to a model.
//
// A large one also comes shortened, for runs that only count cycles. That keeps its first and its
// last layer, which have other neighbours than the rest, and one of each kind between them.
#pragma once

#include <span>

#include "frontends/decoder/decoder.h"
#include "frontends/seeded_model.h"
#include "frontends/workloads/arguments.h"

namespace tosim::workloads {

/// tokens, context, batch, weights, extrapolate and seed.
std::span<const Parameter> step_parameters();

/// `given` has those of the step's parameters that the user has set. A decoder or a step that
/// cannot be built is Failure::bad_input.
SeededModel make_decoder_model(const Decoder& decoder, const Arguments& given);

}  // namespace tosim::workloads

// The families of Hugging Face models that tosim knows, and the fields of their configs.
#pragma once

#include <span>
#include <string_view>

#include "frontends/decoder/decoder.h"

namespace tosim::workloads {

struct DecoderFamily {
  std::string_view model_type;
  /// As JSON: every field that the family reads, with what `transformers` takes if it is left out.
  std::string_view defaults;
  NormKind norm = NormKind::rms;
  NormPlaces norm_places = NormPlaces::before_each;
  bool is_gated = true;
  bool norms_heads = false;
  DecoderBiases biases;  ///< Those that no field turns on or off.
};

std::span<const DecoderFamily> decoder_families();

/// The name under which the defaults have a field, which families and releases spell differently.
std::string_view usual_field_name(std::string_view name);
/// Whether a field changes only values, training or the text around the model.
bool leaves_work_alone(std::string_view name);
/// Whether a field, if it is set, changes the work in a way that tosim does not model.
bool is_unmodelled(std::string_view name);

}  // namespace tosim::workloads

// Reads the config.json of a Hugging Face model. It has the sizes and no weights, so those are
// seeded.
#pragma once

#include <string>
#include <string_view>

#include "frontends/load_options.h"
#include "frontends/seeded_model.h"

namespace tosim {

/// Whether it is text that names a `model_type` or `architectures`.
bool looks_like_hugging_face_config(const Bytes& content);

/// `arguments` are "KEY=VALUE,..." of the step. An unknown family, and a field that is known to
/// change the work but is not modelled, are Failure::bad_input. Any other unknown field gets a
/// note.
SeededModel read_hugging_face_config(const Bytes& content, const std::string& path,
                                     std::string_view arguments, const Notify& on_note);

}  // namespace tosim

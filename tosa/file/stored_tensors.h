#pragma once

#include <optional>
#include <string_view>

#include "tosa/file/tosa_file.h"

namespace tosim {

/// Tensors as each version of TOSA stores them. Failures are Failure::bad_input.

/// The type that a schema's enumeration calls `name`; none for one that tosim lacks.
std::optional<Type> stored_type(std::string_view name);

/// The bytes that a tensor's entry holds or points to, which may be none. With the prefix "scale_"
/// they are its scales.
Bytes stored_bytes(const TosaFile& file, const Fields& entry, const std::string& prefix = "");

/// `stored` in the form that Tensor::data has. It is shared where the two are alike.
Bytes decode_elements(const Tensor& tensor, const Bytes& stored, TosaVersion version);

/// The reverse, for TOSA 1.0 and 1.1.
Bytes encode_elements(const Tensor& tensor);

}  // namespace tosim

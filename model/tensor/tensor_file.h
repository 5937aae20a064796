#pragma once

#include <string>

#include "model/tensor/array.h"

/// Tensor files: .npy, or the JSON of the TOSA conformance suite. The content decides which.
namespace tosim {

/// `declared` with the file's values, by the rules of to_tensor().
Tensor read_tensor(const std::string& path, const Tensor& declared, bool is_unsigned = false);

/// Likewise, for content that has been read already; `path` is for messages.
Tensor parse_tensor(const Bytes& content, const std::string& path, const Tensor& declared,
                    bool is_unsigned = false);

/// The values in such a file. Flat JSON takes the shape of `declared`.
Array parse_array_for(const Bytes& content, const std::string& path, const Tensor& declared);

/// Whether `next` holds the scales of a tensor whose type has them.
bool is_scales_of(const Tensor& next, const Tensor& values);
/// Where Arm's tools keep the scales of the tensor in this file.
std::string scales_path(const std::string& path);

Shape read_tensor_shape(const std::string& path);

}  // namespace tosim

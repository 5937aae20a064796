#pragma once

#include <string>
#include <vector>

#include "model/tensor/array.h"

/// NumPy's .npy format, versions 1.0 to 3.0.
namespace tosim {

bool looks_like_npy(const Bytes& content);

/// The array shares `content`. `path` is for messages.
Array parse_npy(const Bytes& content, const std::string& path);

/// The parts of a file: its header, and the array's own data.
std::vector<Bytes> encode_npy(const Array& array);

}  // namespace tosim

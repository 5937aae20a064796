// A picture as the input of a model.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/tensor/tensor.h"

namespace tosim {

/// Whether it starts as a PNG, a JPEG or a BMP file does.
bool looks_like_image(const Bytes& content);

/// Its height and its width.
Shape image_size(const Bytes& content, const std::string& path);

/// The ways in which models expect pixels to be scaled, such as "0..1".
std::vector<std::string> pixel_range_names();

/// The picture as fp32, in the shape of `declared`, which may have its 1, 3 or 4 channels first or
/// last. It is resized to that, whatever its own proportions.
Tensor read_image(const Bytes& content, const std::string& path, const Tensor& declared,
                  std::string_view pixel_range);

}  // namespace tosim

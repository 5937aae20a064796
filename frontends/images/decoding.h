// The pixels of a PNG, JPEG or BMP file, as they are stored in it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/base/bytes.h"

namespace tosim {

struct PictureSize {
  int height = 0;
  int width = 0;
};

/// From the header alone. A damaged one, or a size past the limit, is Failure::bad_input.
PictureSize stored_size(const Bytes& content, const std::string& path);

/// Row by row, with 1, 3 or 4 channels whatever the file has. Fails likewise.
std::vector<uint8_t> decode_pixels(const Bytes& content, const std::string& path, int channels);

}  // namespace tosim

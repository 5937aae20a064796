// A camera stores a JPEG as its sensor lay, and notes in the Exif tag Orientation how to turn it
// upright. Every viewer does so, and so the upright picture is the one that the user means.
#pragma once

#include <cstdint>

#include "model/base/bytes.h"

namespace tosim {

/// From the upright picture to the stored one: first the mirrorings, then the transposition.
struct Orientation {
  bool mirrors_rows = false;
  bool mirrors_columns = false;
  bool transposes = false;

  /// Where a pixel of the upright picture, which has this size, is stored. Both count row by row.
  int64_t stored_place(int64_t place, int64_t height, int64_t width) const;
};

/// Upright for a file without the tag.
Orientation orientation_of(const Bytes& content);

}  // namespace tosim

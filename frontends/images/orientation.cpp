#include "frontends/images/orientation.h"

#include <array>
#include <string_view>

namespace tosim {
namespace {

constexpr std::string_view kExifStart("Exif\0\0", 6);
constexpr size_t kExifMarker = 0xffe1;
constexpr size_t kScanMarker = 0xffda;  // The pixels follow it.
constexpr size_t kOrientationTag = 0x112;
constexpr size_t kEntryBytes = 12;
constexpr size_t kEntryValueOffset = 8;

/// For the tag's values from 1.
constexpr auto kOrientations = std::to_array<Orientation>({
    {},
    {.mirrors_columns = true},
    {.mirrors_rows = true, .mirrors_columns = true},
    {.mirrors_rows = true},
    {.transposes = true},
    {.mirrors_columns = true, .transposes = true},
    {.mirrors_rows = true, .mirrors_columns = true, .transposes = true},
    {.mirrors_rows = true, .transposes = true},
});

/// 0 past the end.
size_t number_at(std::string_view bytes, size_t offset, size_t size, bool is_big_endian = true) {
  size_t number = 0;
  for (size_t place = 0; place < size && offset + size <= bytes.size(); ++place) {
    const size_t at = offset + (is_big_endian ? place : size - 1 - place);
    number = number << 8 | static_cast<uint8_t>(bytes[at]);
  }
  return number;
}

/// Exif data has the form of a TIFF file: its byte order, and the offset of a directory of tags.
Orientation orientation_in(std::string_view tiff) {
  const auto read = [&](size_t offset, size_t size) {
    return number_at(tiff, offset, size, tiff.starts_with("MM"));
  };
  const size_t directory = read(4, 4);
  for (size_t number = 0; number < read(directory, 2); ++number) {
    const size_t entry = directory + 2 + number * kEntryBytes;
    const size_t value = read(entry + kEntryValueOffset, 2);
    if (read(entry, 2) == kOrientationTag && value >= 1 && value <= kOrientations.size())
      return kOrientations[value - 1];
  }
  return {};
}

}  // namespace

int64_t Orientation::stored_place(int64_t place, int64_t height, int64_t width) const {
  const int64_t row = mirrors_rows ? height - 1 - place / width : place / width;
  const int64_t column = mirrors_columns ? width - 1 - place % width : place % width;
  return transposes ? column * height + row : row * width + column;
}

Orientation orientation_of(const Bytes& content) {
  const std::string_view file(reinterpret_cast<const char*>(content.data()), content.size());
  if (!file.starts_with("\xff\xd8")) return {};
  // A segment has two bytes of marker and two of length, which counts itself.
  for (size_t at = 2; at + 4 <= file.size(); at += 2 + number_at(file, at + 2, 2)) {
    const size_t marker = number_at(file, at, 2);
    if (marker == kScanMarker) break;
    const std::string_view data = file.substr(at + 4);
    if (marker == kExifMarker && data.starts_with(kExifStart))
      return orientation_in(data.substr(kExifStart.size()));
  }
  return {};
}

}  // namespace tosim

#include "frontends/images/image.h"

#include <fmt/format.h>
#include <stb/stb_image_resize.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "frontends/images/decoding.h"
#include "frontends/images/orientation.h"
#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/tensor/elements.h"

namespace tosim {
namespace {

constexpr double kWhite = 255;

/// A pixel from 0 to 1 becomes (pixel - mean) / deviation, by its channel.
struct PixelRange {
  std::string_view name;
  std::array<double, 4> mean;
  std::array<double, 4> deviation;
};

constexpr auto kPixelRanges = std::to_array<PixelRange>({
    {.name = "0..1", .mean = {0, 0, 0, 0}, .deviation = {1, 1, 1, 1}},
    {.name = "-1..1", .mean = {0.5, 0.5, 0.5, 0.5}, .deviation = {0.5, 0.5, 0.5, 0.5}},
    {.name = "0..255",
     .mean = {0, 0, 0, 0},
     .deviation = {1 / kWhite, 1 / kWhite, 1 / kWhite, 1 / kWhite}},
    // The statistics of ImageNet's training images, as torchvision's models expect them.
    {.name = "imagenet", .mean = {0.485, 0.456, 0.406, 0}, .deviation = {0.229, 0.224, 0.225, 1}},
});

/// Formats that cameras and browsers save, and that tosim can only name.
struct OtherFormat {
  std::string_view name;
  size_t offset;
  std::string_view signature;
};

constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {.name = "WebP", .offset = 8, .signature = "WEBP"},
    {.name = "HEIC", .offset = 4, .signature = "ftyphei"},
    {.name = "AVIF", .offset = 4, .signature = "ftypavi"},
    {.name = "GIF", .offset = 0, .signature = "GIF8"},
    {.name = "TIFF", .offset = 0, .signature = "II*"},
    {.name = "TIFF", .offset = 0, .signature = {"MM\0*", 4}},
});

std::optional<std::string_view> other_format_of(const Bytes& content) {
  const std::string_view start(reinterpret_cast<const char*>(content.data()), content.size());
  for (const OtherFormat& format : kOtherFormats) {
    if (start.substr(std::min(format.offset, start.size())).starts_with(format.signature))
      return format.name;
  }
  return std::nullopt;
}

struct ImageLayout {
  int height = 1;
  int width = 1;
  int channels = 1;
  bool has_planes = false;
};

ImageLayout layout_of(const Tensor& declared, const std::string& path) {
  Shape shape = declared.shape;
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  const auto is_channels = [](int64_t extent) { return extent == 1 || extent == 3 || extent == 4; };
  if (shape.size() == 3 && declared.count() <= limits::kPicturePixels) {
    const auto extent = [&](size_t axis) { return static_cast<int>(shape[axis]); };
    if (is_channels(shape[2]))
      return {.height = extent(0), .width = extent(1), .channels = extent(2)};
    if (is_channels(shape[0]))
      return {.height = extent(1), .width = extent(2), .channels = extent(0), .has_planes = true};
  }
  fail(Failure::bad_input,
       "{} is an image, but {} has shape {}; one picture with 1, 3 or 4 channels is needed", path,
       quote(declared.name), to_text(declared.shape));
}

const PixelRange& pixel_range_named(std::string_view name) {
  for (const PixelRange& range : kPixelRanges) {
    if (range.name == name) return range;
  }
  fail(Failure::bad_input, "{} is no range of pixels; they are {}", quote(name),
       fmt::join(pixel_range_names(), ", "));
}

void refuse_other_formats(const Bytes& content, const std::string& path) {
  if (const std::optional<std::string_view> format = other_format_of(content)) {
    fail(Failure::bad_input, "{} is a picture in the {} format; save it as PNG, JPEG or BMP", path,
         *format);
  }
}

std::vector<uint8_t> resized_pixels(const Bytes& content, const std::string& path,
                                    const ImageLayout& layout) {
  refuse_other_formats(content, path);
  const PictureSize size = stored_size(content, path);
  std::vector<uint8_t> stored = decode_pixels(content, path, layout.channels);
  if (size.width == layout.width && size.height == layout.height) return stored;
  std::vector<uint8_t> pixels(int64_t{layout.height} * layout.width * layout.channels);
  stbir_resize_uint8(stored.data(), size.width, size.height, 0, pixels.data(), layout.width,
                     layout.height, 0, layout.channels);
  return pixels;
}

}  // namespace

bool looks_like_image(const Bytes& content) {
  const std::string_view start(reinterpret_cast<const char*>(content.data()), content.size());
  return start.starts_with("\x89PNG") || start.starts_with("\xff\xd8\xff") ||
         start.starts_with("BM") || other_format_of(content);
}

Shape image_size(const Bytes& content, const std::string& path) {
  refuse_other_formats(content, path);
  const PictureSize size = stored_size(content, path);
  if (orientation_of(content).transposes) return {size.width, size.height};
  return {size.height, size.width};
}

std::vector<std::string> pixel_range_names() {
  std::vector<std::string> names;
  names.reserve(kPixelRanges.size());
  for (const PixelRange& range : kPixelRanges) names.emplace_back(range.name);
  return names;
}

Tensor read_image(const Bytes& content, const std::string& path, const Tensor& declared,
                  std::string_view pixel_range) {
  const PixelRange& range = pixel_range_named(pixel_range);
  const ImageLayout layout = layout_of(declared, path);
  const Orientation orientation = orientation_of(content);
  ImageLayout stored = layout;
  if (orientation.transposes) std::swap(stored.height, stored.width);
  const std::vector<uint8_t> pixels = resized_pixels(content, path, stored);
  const int64_t plane = int64_t{layout.height} * layout.width;
  return with_elements({declared.name, Type::fp32, declared.shape}, [&](int64_t index) {
    const int64_t channel = layout.has_planes ? index / plane : index % layout.channels;
    const int64_t place = layout.has_planes ? index % plane : index / layout.channels;
    const int64_t stored_place = orientation.stored_place(place, layout.height, layout.width);
    const uint8_t pixel = pixels[stored_place * layout.channels + channel];
    return rounded(Type::fp32, (pixel / kWhite - range.mean[channel]) / range.deviation[channel]);
  });
}

}  // namespace tosim

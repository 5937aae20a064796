#include "frontends/images/decoding.h"

#include <stb/stb_image.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstring>
#include <memory>
#include <new>
#include <numeric>

#include "model/base/error.h"
#include "model/base/limits.h"

namespace tosim {
namespace {

constexpr int kWhite = 255;

[[noreturn]] void refuse_damaged_image(const std::string& path, const char* reason) {
  fail(Failure::bad_input, "{} is a truncated or damaged image: {}", path, reason);
}

/// stb reads JPEG too, but crashes on some damaged files.
bool is_jpeg(const Bytes& content) { return content.data()[0] == 0xFF; }

/// JPEG stores inks inverted, so a colour is the light that its own ink and the black one leave.
std::vector<uint8_t> without_inks(const std::vector<uint8_t>& inks, int channels) {
  constexpr size_t kInks = 4;
  constexpr std::array kBrightness = {0.299, 0.587, 0.114};  // ITU-R BT.601.
  std::vector<uint8_t> pixels;
  for (size_t place = 0; place < inks.size(); place += kInks) {
    const int black = inks[place + kInks - 1];
    std::array<uint8_t, 4> colour = {0, 0, 0, kWhite};
    for (size_t ink = 0; ink < kBrightness.size(); ++ink)
      colour[ink] = (inks[place + ink] * black + kWhite / 2) / kWhite;
    if (channels == 1) {
      colour[0] = std::lround(
          std::inner_product(kBrightness.begin(), kBrightness.end(), colour.begin(), 0.0));
    }
    pixels.insert(pixels.end(), colour.begin(), colour.begin() + channels);
  }
  return pixels;
}

class Jpeg {
 public:
  Jpeg(const Bytes& content, const std::string& path) : content_(content), path_(path) {
    if (!decoder_) throw std::bad_alloc();
    int subsampling = 0;
    check(tjDecompressHeader3(decoder_.get(), content.data(), content.size(), &size_.width,
                              &size_.height, &subsampling, &colour_space_));
  }

  PictureSize size() const { return size_; }

  std::vector<uint8_t> pixels(int channels) {
    if (colour_space_ == TJCS_CMYK || colour_space_ == TJCS_YCCK)
      return without_inks(decode(TJPF_CMYK), channels);
    if (channels == 1) return decode(TJPF_GRAY);
    return decode(channels == 3 ? TJPF_RGB : TJPF_RGBA);
  }

 private:
  void check(int status) const {
    if (status != 0) refuse_damaged_image(path_, tjGetErrorStr2(decoder_.get()));
  }

  std::vector<uint8_t> decode(TJPF format) {
    std::vector<uint8_t> bytes(int64_t{size_.height} * size_.width * tjPixelSize[format]);
    check(tjDecompress2(decoder_.get(), content_.data(), content_.size(), bytes.data(), size_.width,
                        /*pitch=*/0, size_.height, format,
                        TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    return bytes;
  }

  const Bytes& content_;
  const std::string& path_;
  std::unique_ptr<void, int (*)(tjhandle)> decoder_{tjInitDecompress(), tjDestroy};
  PictureSize size_;
  int colour_space_ = 0;
};

int size_of(const Bytes& content) {
  return static_cast<int>(std::min<int64_t>(content.size(), INT_MAX));
}

/// The decoder would take its missing pixels for black.
bool is_cut_bmp(const Bytes& content) {
  constexpr int64_t kSizeOffset = 2;
  uint32_t stated_bytes = 0;
  if (content.data()[0] != 'B' || content.size() < kSizeOffset + int64_t{sizeof stated_bytes})
    return false;
  std::memcpy(&stated_bytes, content.data() + kSizeOffset, sizeof stated_bytes);
  return content.size() < stated_bytes;
}

PictureSize size_of_png_or_bmp(const Bytes& content, const std::string& path) {
  PictureSize size;
  int channels = 0;
  if (stbi_info_from_memory(content.data(), size_of(content), &size.width, &size.height,
                            &channels) == 0)
    refuse_damaged_image(path, stbi_failure_reason());
  if (is_cut_bmp(content)) refuse_damaged_image(path, "it is shorter than its header says");
  size.height = std::abs(std::max(size.height, -INT_MAX));  // A BMP may count rows from the top.
  return size;
}

}  // namespace

PictureSize stored_size(const Bytes& content, const std::string& path) {
  const PictureSize size =
      is_jpeg(content) ? Jpeg(content, path).size() : size_of_png_or_bmp(content, path);
  if (size.width <= 0 || size.height <= 0) refuse_damaged_image(path, "it has no pixels");
  if (int64_t{size.height} * size.width > limits::kPicturePixels)
    fail(Failure::bad_input, "{} is past the limit of {} pixels", path, limits::kPicturePixels);
  return size;
}

std::vector<uint8_t> decode_pixels(const Bytes& content, const std::string& path, int channels) {
  const PictureSize size = stored_size(content, path);
  if (is_jpeg(content)) return Jpeg(content, path).pixels(channels);
  PictureSize decoded;
  int stored_channels = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_memory(content.data(), size_of(content), &decoded.width, &decoded.height,
                            &stored_channels, channels),
      stbi_image_free);
  if (!pixels) refuse_damaged_image(path, stbi_failure_reason());
  if (decoded.height != size.height || decoded.width != size.width)
    refuse_damaged_image(path, "its headers disagree");
  return {pixels.get(), pixels.get() + int64_t{size.height} * size.width * channels};
}

}  // namespace tosim

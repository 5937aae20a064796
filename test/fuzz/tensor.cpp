// An input's file: an array in .npy or JSON for each type, or a picture for each layout.
#include "frontends/images/image.h"
#include "model/tensor/tensor_file.h"
#include "test/fuzz/fuzzing.h"
#include "tools/driver/real_inputs.h"

// This copy of the pictures' decoder takes the library's place, so that the fuzzer sees its
// branches and its accesses. Its arithmetic wraps on damaged pixels, which harms only those.
#ifdef TOSIM_FUZZ
#pragma clang attribute push(__attribute__((no_sanitize("undefined"))), apply_to = function)
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>
#pragma clang attribute pop
#endif

namespace tosim {
namespace {

constexpr int64_t kMostQuickPixels = 1 << 16;

void read_picture(const Bytes& content) {
  if (element_count(image_size(content, "picture")) > kMostQuickPixels) return;
  for (const Shape& shape : {Shape{1, 5, 6, 3}, Shape{1, 2, 7}, Shape{1, 4, 9, 9}})
    read_image(content, "picture", {"x", Type::fp32, shape}, "imagenet");
}

void read_array(const Bytes& content, const WantedInput& wanted) {
  input_from_array(parse_array_for(content, "tensor", wanted.declared), "tensor", wanted,
                   LoadOptions{}.on_note);
}

}  // namespace
}  // namespace tosim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  const Bytes content = bytes_of(data, size);
  if (looks_like_image(content)) return survive([&] { read_picture(content); });
  for (int type = 0; type <= static_cast<int>(kLastType); ++type)
    survive([&] { read_array(content, {.declared = {"x", static_cast<Type>(type), {2, 4}}}); });
  const Tensor bytes{"x", Type::int8, {2, 4}};
  survive([&] { read_array(content, {.declared = bytes, .is_unsigned = true}); });
  return survive([&] {
    read_array(content, {.declared = bytes, .scaling = Scaling{.scale = 0.1, .zero_point = 3}});
  });
}

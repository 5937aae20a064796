#include "tools/driver/mistaken_files.h"

#include <algorithm>
#include <array>
#include <string>

#include "model/base/spelling.h"
#include "model/tensor/npy.h"

namespace tosim {
namespace {

constexpr int64_t kSearchedBytes = 1024;

struct Sign {
  std::string_view text;
  std::optional<size_t>
      offset;  ///< Without one, it is text in any case and anywhere near the start.
  std::string_view description;
};

constexpr auto kSigns = std::to_array<Sign>({
    {"version https://git-lfs", 0,
     "a pointer of Git LFS, not the model itself; `git lfs pull` fetches that"},
    {"<html", std::nullopt, "a web page, not a model; download the raw file"},
    {"[architecture_presets]", std::nullopt,
     "a config of SCALE-Sim, not a model; give its topology CSV"},
    {"\x1f\x8b", 0, "compressed with gzip; unpack it first"},
    {"\x89HDF", 0, "an HDF5 file, as Keras saves; convert the model to TFLite or ONNX"},
    {"GGUF", 0, "a GGUF file of weights; give the model's Hugging Face config.json"},
    // The 8 bytes of its header's length end with a 0, and the header is JSON.
    {{"\0{\"", 3},
     7,
     "a safetensors file of weights; give the model's config.json, or export it to ONNX"},
});

}  // namespace

std::optional<std::string_view> describe_mistaken_file(const Bytes& content) {
  if (looks_like_npy(content)) return "a tensor, not a model; give inputs with -i";
  const std::string_view start(reinterpret_cast<const char*>(content.data()),
                               std::min(content.size(), kSearchedBytes));
  for (const Sign& sign : kSigns) {
    const bool matches = sign.offset ? start.find(sign.text, *sign.offset) == *sign.offset
                                     : fold_name(start).find(sign.text) != std::string::npos;
    if (matches) return sign.description;
  }
  return std::nullopt;
}

}  // namespace tosim

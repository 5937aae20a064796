#include "model/tensor/tensor_file.h"

#include <filesystem>

#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/spelling.h"
#include "model/tensor/json_array.h"
#include "model/tensor/npy.h"

namespace tosim {
namespace {

Array parse_array(const Bytes& content, const std::string& path, Type wanted) {
  if (looks_like_npy(content)) return parse_npy(content, path);
  const std::string_view text = text_of(content, path);
  if (trim(text).starts_with('{')) return parse_json_array(text, path, wanted);
  const char* const finding = content.empty()            ? "is empty"
                              : text.starts_with("PK\3") ? "is an .npz or other zip archive"
                                                         : "is not a tensor file";
  fail(Failure::bad_input,
       "{} {}; a .npy file from numpy.save, or JSON with \"type\" and \"data\", is needed", path,
       finding);
}

}  // namespace

Array parse_array_for(const Bytes& content, const std::string& path, const Tensor& declared) {
  Array array = parse_array(content, path, declared.type);
  const bool is_flat_json = !looks_like_npy(content) && array.shape == Shape{declared.count()};
  if (is_flat_json) array.shape = declared.shape;
  return array;
}

Tensor parse_tensor(const Bytes& content, const std::string& path, const Tensor& declared,
                    bool is_unsigned) {
  return to_tensor(parse_array_for(content, path, declared), declared, path, is_unsigned);
}

Tensor read_tensor(const std::string& path, const Tensor& declared, bool is_unsigned) {
  return parse_tensor(read_file(path), path, declared, is_unsigned);
}

bool is_scales_of(const Tensor& next, const Tensor& values) {
  return next.type == Type::fp8_ue8m0 && next.name == values.name + std::string(kScalesSuffix);
}

std::string scales_path(const std::string& path) {
  std::filesystem::path file = path;
  return file.replace_filename(
      fmt::format("{}{}{}", file.stem().string(), kScalesSuffix, file.extension().string()));
}

Shape read_tensor_shape(const std::string& path) {
  return parse_array(read_file(path), path, Type::fp32).shape;
}

}  // namespace tosim

#include "tosa/file/stored_tensors.h"

#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/bit_packing.h"
#include "model/tensor/elements.h"
#include "tosa/graph/structure.h"

namespace tosim {
namespace {

int64_t stored_bits(Type type, TosaVersion version) {
  if (type == Type::bf16 && version < TosaVersion::v1_0) return 32;
  if (type == Type::shape && version < TosaVersion::v0_90) return 48;
  return type == Type::boolean ? 8 : width_bits(type);
}

}  // namespace

std::optional<Type> stored_type(std::string_view name) {
  const std::string folded = fold_name(name);
  for (int number = 0; number <= static_cast<int>(kLastType); ++number) {
    if (name_of(static_cast<Type>(number)) == folded) return static_cast<Type>(number);
  }
  return std::nullopt;
}

Bytes stored_bytes(const TosaFile& file, const Fields& entry, const std::string& prefix) {
  const auto offset = static_cast<uint64_t>(entry.integer((prefix + "offset").c_str()));
  if (offset <= 1) {
    const std::span<const uint8_t> data = entry.bytes((prefix + "data").c_str());
    return data.empty() ? Bytes()
                        : file.content.slice(data.data() - file.content.data(), std::ssize(data));
  }
  const auto size = static_cast<uint64_t>(entry.integer((prefix + "size").c_str()));
  const auto file_size = static_cast<uint64_t>(file.outside.size());
  if (offset > file_size || size > file_size - offset) {
    fail(Failure::bad_input,
         "the data of tensor {} lies past the end of the file, which is truncated",
         quote(entry.text("name")));
  }
  return file.outside.slice(static_cast<int64_t>(offset), static_cast<int64_t>(size));
}

Bytes decode_elements(const Tensor& tensor, const Bytes& stored, TosaVersion version) {
  check_tensor(tensor);
  const Type type = tensor.type;
  const int64_t bits = stored_bits(type, version);
  const int64_t needed = (tensor.count() * bits + 7) / 8;
  if (stored.size() < needed) {
    fail(Failure::bad_input, "constant {} ({} {}) has {} bytes of data, and needs {}",
         quote(tensor.name), name_of(type), to_text(tensor.shape), stored.size(), needed);
  }
  if (bits == 8 * size_bytes(type) && type != Type::boolean) return stored.slice(0, needed);
  return with_elements(tensor,
                       [&](int64_t index) {
                         const uint8_t* const bytes = stored.data() + index * bits / 8;
                         if (bits < 8) return packed_element(type, stored.data(), index);
                         if (bits == 8) return load_scalar(type, bytes);
                         if (bits == 32)
                           return rounded(type, load_scalar(Type::fp32, bytes).real());
                         int64_t value = 0;
                         std::memcpy(&value, bytes, 6);
                         return Scalar{wrap_to(Type::int48, value)};
                       })
      .data;
}

Bytes encode_elements(const Tensor& tensor) {
  const int64_t bits = stored_bits(tensor.type, TosaVersion::v1_0);
  if (bits == 8 * size_bytes(tensor.type) || tensor.data.empty()) return tensor.data;
  const int64_t count = tensor.count();
  std::vector<uint8_t> stored((count * bits + 7) / 8);
  if (is_packable(tensor.type)) {
    pack_elements(tensor.type, tensor.data.span(), stored.data());
  } else {
    for (int64_t index = 0; index < count; ++index)
      std::memcpy(&stored[index * bits / 8], tensor.data.data() + index * size_bytes(tensor.type),
                  bits / 8);
  }
  return Bytes(std::move(stored));
}

}  // namespace tosim

#include "model/tensor/array.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

#include "model/base/dims.h"
#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/bit_packing.h"
#include "model/numeric/ranges.h"
#include "model/tensor/elements.h"

namespace tosim {
namespace {

/// A NumPy type. The kinds are 'b', 'i', 'u', 'f' and, for raw bytes, 'V'.
struct Dtype {
  char kind;
  int64_t size;
  bool big_endian = false;

  bool operator==(const Dtype&) const = default;
};

Dtype parse_dtype(const std::string& text, const std::string& origin) {
  const auto is_one_of = [&](size_t place, std::string_view letters) {
    return letters.find(text[place]) != std::string_view::npos;
  };
  if (text.size() != 3 || !is_one_of(0, "<>|=") || !is_one_of(1, "biufV") ||
      !is_one_of(2, "1248")) {
    fail(Failure::bad_input, "{} has the NumPy type {}; booleans, integers or floats are needed",
         origin, quote(text));
  }
  const int64_t size = text[2] - '0';
  // ml_dtypes saves its fp8 types as floats of one byte.
  return {text[1] == 'f' && size == 1 ? 'V' : text[1], size, text[0] == '>' && size > 1};
}

std::string name_of(Dtype dtype) {
  if (dtype.kind == 'b') return "bool";
  if (dtype.kind == 'V') return fmt::format("raw {}-byte", dtype.size);
  const char* const stem = dtype.kind == 'f' ? "float" : dtype.kind == 'u' ? "uint" : "int";
  return fmt::format("{}{}", stem, 8 * dtype.size);
}

bool numpy_lacks(Type type) { return is_float(type) && type != Type::fp16 && type != Type::fp32; }

Dtype dtype_of(Type type) {
  if (type == Type::boolean) return {'b', 1};
  if (is_float(type)) return {numpy_lacks(type) ? 'V' : 'f', size_bytes(type)};
  return {is_unsigned(type) ? 'u' : 'i', size_bytes(type)};
}

/// Whether every element of `dtype` is, bit for bit, an element of `type`.
bool holds_bits_of(Dtype dtype, Type type) {
  const bool has_spare_bits = !is_float(type) && width_bits(type) != 8 * dtype.size;
  if (dtype.size != size_bytes(type) || has_spare_bits) return false;
  return dtype.kind == dtype_of(type).kind || (numpy_lacks(type) && dtype.kind == 'u');
}

/// The value of a little-endian element. Integers past 2^53 are rounded, and fit no tensor.
double number_at(Dtype dtype, const uint8_t* bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, dtype.size);
  if (dtype.kind == 'f') {
    if (dtype.size == 8) return std::bit_cast<double>(bits);
    return load_scalar(dtype.size == 4 ? Type::fp32 : Type::fp16, bytes).real();
  }
  if (dtype.kind == 'b') return bits != 0 ? 1 : 0;
  if (dtype.kind == 'u') return static_cast<double>(bits);
  const int64_t unused = 64 - 8 * dtype.size;
  return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

/// Takes the elements of an array as values of one tensor.
struct Conversion {
  const Tensor& declared;
  const std::string& origin;
  Dtype dtype;
  bool is_unsigned;

  [[noreturn]] void refuse(int64_t index, double number, const std::string& rule) const {
    fail(Failure::bad_input, "{}: element {} is {}, but {} is {}, {}", origin,
         to_text(position_of(declared.shape, index)), number, quote(declared.name),
         tosim::name_of(declared.type), rule);
  }

  Scalar to_float(int64_t index, double number) const {
    const float value = round_to(declared.type, number);
    const bool overflows =
        needs_scales(declared.type)
            ? !(std::fabs(number) <= format_of(declared.type).largest || number == value)
            : std::isfinite(number) && !std::isfinite(value);
    if (overflows) {
      refuse(index, number, fmt::format("which ends at {}", format_of(declared.type).largest));
    }
    if (dtype.kind != 'f' && value != number) refuse(index, number, "which cannot hold it exactly");
    return Scalar::of_real(value);
  }

  Scalar to_integer(int64_t index, double number) const {
    const int64_t low = lowest(declared.type);
    const int64_t high = highest(is_unsigned ? unsigned_type(declared.type) : declared.type);
    const bool is_whole = std::fabs(number) < 0x1p53 && number == std::trunc(number);
    const int64_t value = is_whole ? static_cast<int64_t>(number) : 0;
    if (!is_whole || value < low || value > high) {
      refuse(index, number, fmt::format("which holds whole numbers from {} to {}", low, high));
    }
    return {wrap_to(declared.type, value)};
  }

  Scalar element(int64_t index, const uint8_t* stored) const {
    std::array<uint8_t, 8> bytes{};
    std::copy_n(stored, dtype.size, bytes.begin());
    if (dtype.big_endian) std::reverse(bytes.begin(), bytes.begin() + dtype.size);
    if (holds_bits_of(dtype, declared.type)) return load_scalar(declared.type, bytes.data());
    const double number = number_at(dtype, bytes.data());
    return is_float(declared.type) ? to_float(index, number) : to_integer(index, number);
  }
};

/// Arm's tools keep int8 values as int32, so that is worth a loop of its own.
std::optional<Bytes> narrowed(const Bytes& wide) {
  std::vector<uint8_t> narrow(wide.size() / 4);
  for (size_t index = 0; index < narrow.size(); ++index) {
    int32_t value = 0;
    std::memcpy(&value, wide.data() + 4 * index, 4);
    if (value != static_cast<int8_t>(value)) return std::nullopt;
    narrow[index] = static_cast<uint8_t>(value);
  }
  return Bytes(std::move(narrow));
}

void check_layout(const Array& array, Dtype dtype, const Tensor& declared,
                  const std::string& origin) {
  const auto is_scalar = [](const Shape& shape) { return shape.empty() || shape == Shape{1}; };
  if (array.shape != declared.shape && !(is_scalar(array.shape) && is_scalar(declared.shape))) {
    fail(Failure::bad_input, "{} has shape {}, but {} has shape {}", origin, to_text(array.shape),
         quote(declared.name), to_text(declared.shape));
  }
  if (dtype.kind == 'V' && !holds_bits_of(dtype, declared.type)) {
    fail(Failure::bad_input, "{} holds {} values, but {} is {}", origin, name_of(dtype),
         quote(declared.name), tosim::name_of(declared.type));
  }
  const int64_t needed = declared.count() * dtype.size;
  if (array.data.size() != needed) {
    fail(Failure::bad_input, "{} is {}: {} {} values take {} bytes, and it has {}", origin,
         array.data.size() < needed ? "truncated" : "too long", declared.count(), name_of(dtype),
         needed, array.data.size());
  }
}

/// How Arm's tools keep fp4 and fp6: as bytes, with each row packed. None for any other tensor.
std::optional<Shape> packed_shape(const Tensor& tensor) {
  if (!is_float(tensor.type) || !is_packable(tensor.type) || tensor.shape.empty() ||
      tensor.shape.back() % kScaleBlock != 0)
    return std::nullopt;
  Shape shape = tensor.shape;
  shape.back() = packed_size_bytes(tensor.type, shape.back());
  return shape;
}

Type type_in_style(Type type, ArrayStyle style) {
  if (numpy_lacks(type)) return style == ArrayStyle::reference_1_0 ? type : Type::fp32;
  const bool is_narrow = !is_float(type) && type != Type::boolean && width_bits(type) < 32;
  return is_narrow && style == ArrayStyle::reference_0_80 ? Type::int32 : type;
}

}  // namespace

Tensor to_tensor(const Array& array, const Tensor& declared, const std::string& origin,
                 bool is_unsigned) {
  const Dtype dtype = parse_dtype(array.dtype, origin);
  if (holds_bits_of(dtype, declared.type) && array.shape == packed_shape(declared)) {
    const Tensor bytes = to_tensor({"|u1", array.shape, array.fortran_order, array.data},
                                   {declared.name, Type::uint8, array.shape}, origin);
    return with_elements(declared, [&](int64_t index) {
      return packed_element(declared.type, bytes.data.data(), index);
    });
  }
  check_layout(array, dtype, declared, origin);
  if (holds_bits_of(dtype, declared.type) && !dtype.big_endian && !array.fortran_order) {
    return {declared.name, declared.type, declared.shape, array.data};
  }
  if (array.dtype == "<i4" && declared.type == Type::int8 && !array.fortran_order) {
    if (auto narrow = narrowed(array.data))
      return {declared.name, declared.type, declared.shape, std::move(*narrow)};
  }
  const Dims shape(declared.shape);
  Dims strides = dense_strides(shape, dtype.size);
  for (int axis = 0; array.fortran_order && axis < shape.size(); ++axis) {
    strides[axis] = axis == 0 ? dtype.size : strides[axis - 1] * shape[axis - 1];
  }
  const Conversion conversion{declared, origin, dtype, is_unsigned};
  Dims position = Dims::filled(shape.size(), 0);
  return with_elements(declared, [&](int64_t index) {
    const Scalar value = conversion.element(index, array.data.data() + dot(position, strides));
    advance(position, shape);
    return value;
  });
}

Array to_array(const Tensor& tensor, ArrayStyle style) {
  if (style == ArrayStyle::reference_1_0) {
    if (const std::optional<Shape> shape = packed_shape(tensor)) {
      std::vector<uint8_t> packed(element_count(*shape));
      pack_elements(tensor.type, tensor.data.span(), packed.data());
      return {"|u1", *shape, false, Bytes(std::move(packed))};
    }
    if (tensor.type == Type::mxint8) return {"|u1", tensor.shape, false, tensor.data};
  }
  const Type type = type_in_style(tensor.type, style);
  const Dtype dtype = dtype_of(type);
  Array array{fmt::format("{}{}{}", dtype.size == 1 && dtype.kind != 'V' ? '|' : '<', dtype.kind,
                          dtype.size),
              tensor.shape, false, tensor.data};
  if (style != ArrayStyle::numbers && style != ArrayStyle::reference_1_0 && tensor.shape.empty()) {
    array.shape = {1};
  }
  if (type != tensor.type) {
    array.data = with_elements({tensor.name, type, tensor.shape}, [&](int64_t index) {
                   return tensor.at(index);
                 }).data;
  }
  return array;
}

}  // namespace tosim

#include "tools/driver/real_inputs.h"

#include <fmt/format.h>

#include <cmath>

#include "frontends/images/image.h"
#include "model/base/files.h"
#include "model/base/spelling.h"
#include "model/numeric/ranges.h"
#include "model/tensor/tensor_file.h"

namespace tosim {
namespace {

bool holds_only_values_of(Type type, const Tensor& reals) {
  for (int64_t index = 0, count = reals.count(); index < count; ++index) {
    const double real = reals.at(index).real();
    if (real != std::trunc(real) || real < static_cast<double>(lowest(type)) ||
        real > static_cast<double>(highest(type)))
      return false;
  }
  return true;
}

Tensor input_from_image(const Bytes& content, const std::string& path, std::string pixel_range,
                        const WantedInput& wanted, const Notify& on_note) {
  const Tensor& declared = wanted.declared;
  Scaling scaling = wanted.scaling.value_or(Scaling{});
  if (pixel_range.empty()) {
    const bool takes_bytes = declared.type == Type::int8 || declared.type == Type::uint8;
    pixel_range = takes_bytes || !(is_float(declared.type) || wanted.scaling) ? "0..255" : "0..1";
    if (takes_bytes) scaling = {.zero_point = lowest(declared.type)};
    const std::string values =
        takes_bytes ? fmt::format("all of {}", name_of(declared.type)) : pixel_range;
    on_note(fmt::format("the pixels of {} span {}; --pixel-range changes that", path, values));
  }
  const Tensor reals = read_image(content, path, declared, pixel_range);
  return is_float(declared.type) ? to_tensor(to_array(reals), declared, path)
                                 : quantized(reals, declared, scaling);
}

}  // namespace

Tensor input_from_array(const Array& array, const std::string& origin, const WantedInput& wanted,
                        const Notify& on_note) {
  const Tensor& declared = wanted.declared;
  const bool has_floats = array.dtype.find('f') != std::string::npos;
  if (!wanted.scaling || !has_floats) return to_tensor(array, declared, origin, wanted.is_unsigned);
  const Tensor reals = to_tensor(array, {declared.name, Type::fp32, declared.shape}, origin);
  if (!array.dtype.ends_with("f8") || !holds_only_values_of(declared.type, reals))
    return quantized(reals, declared, *wanted.scaling);
  on_note(
      fmt::format("{} holds whole float64 numbers, which are taken as the integers of {}; as "
                  "float32 they would be quantised",
                  origin, quote(declared.name)));
  return to_tensor(array, declared, origin);
}

Tensor input_from_file(const std::string& path, const std::string& pixel_range,
                       const WantedInput& wanted, const Notify& on_note) {
  const Bytes content = read_file(path);
  if (looks_like_image(content))
    return input_from_image(content, path, pixel_range, wanted, on_note);
  return input_from_array(parse_array_for(content, path, wanted.declared), path, wanted, on_note);
}

}  // namespace tosim

#include <algorithm>
#include <bit>
#include <cmath>

#include "frontends/workloads/layers.h"

namespace tosim::workloads {
namespace {

/// Element-wise int32 arithmetic on tensors of one shape.
class FixedPoint {
 public:
  FixedPoint(QuantizedGraph& network, Shape shape) : network_(network), shape_(std::move(shape)) {}

  TensorId number(double value) const {
    return network_.integers(Type::int32, Shape(shape_.size(), 1), {value});
  }
  TensorId apply(OpKind kind, std::vector<TensorId> inputs) const {
    return network_.add(kind, std::move(inputs), Type::int32, shape_);
  }
  TensorId multiply(TensorId left, TensorId right, double shift) const {
    return apply(OpKind::mul, {left, right, network_.integers(Type::int8, {1}, {shift})});
  }
  TensorId shift_right(TensorId value, TensorId amount) const {
    return network_.add(OpKind::arithmetic_right_shift, {value, amount}, Type::int32, shape_,
                        {.round = true});
  }

 private:
  QuantizedGraph& network_;
  Shape shape_;
};

/// exp(scale * steps) with 31 bits below the point, for `steps` from -255 to 0. An int16 table
/// holds too few bits, so each byte of the result has a table of its own.
TensorId exponential(QuantizedGraph& network, const FixedPoint& math, TensorId steps,
                     double scale) {
  const TensorId index = network.rescale(steps, {128}, 0, Type::int16, 0);
  TensorId total = 0;
  for (int low_bit = 24; low_bit >= 0; low_bit -= 8) {
    std::vector<double> table;
    for (int step = -256; step <= 256; ++step) {
      const double exact = std::ldexp(std::exp(scale * std::min(step, 0)), 31);
      const int64_t fixed = std::min<int64_t>(std::llround(exact), INT32_MAX);
      table.push_back(static_cast<double>((fixed >> low_bit) & 0xff));
    }
    // A lookup gives the entry times 128.
    const TensorId entry =
        math.apply(OpKind::table, {index, network.integers(Type::int16, {513}, table)});
    const TensorId part =
        low_bit == 0 ? math.shift_right(entry, math.number(7))
                     : math.apply(OpKind::logical_left_shift, {entry, math.number(low_bit - 7)});
    total = low_bit == 24 ? part : math.apply(OpKind::add, {total, part});
  }
  return total;
}

/// 1 / x with 29 bits below the point, for x from 0.5 to 1 with 31, by Newton's method.
TensorId reciprocal(const FixedPoint& math, TensorId x) {
  const auto fixed = [&](double real) { return math.number(std::round(std::ldexp(real, 29))); };
  const TensorId slope = math.multiply(x, fixed(-32.0 / 17), 31);
  TensorId estimate = math.apply(OpKind::add, {slope, fixed(48.0 / 17)});
  for (int step = 0; step < 3; ++step) {
    const TensorId error = math.apply(OpKind::sub, {fixed(1), math.multiply(estimate, x, 31)});
    const TensorId quarter = math.multiply(estimate, error, 31);
    estimate = math.apply(OpKind::add, {estimate, math.multiply(quarter, math.number(4), 0)});
  }
  return estimate;
}

int32_t last_axis(const Value& value) { return static_cast<int32_t>(value.shape.size()) - 1; }

Value draw_per_channel(QuantizedGraph& network, const Value& like, double low, double high) {
  Shape shape(like.shape.size(), 1);
  shape.back() = like.shape.back();
  return network.constant(shape, high, [&](int64_t) { return network.draw(low, high); });
}

/// The input over its root mean square, times a gain for each channel.
Value normalize(QuantizedGraph& network, const Value& input) {
  const Value variance = mean(network, product(network, input, input), {last_axis(input)});
  const double epsilon = variance.quantization.scale;
  Value inverse = look_up(network, variance, covering(0, 1 / std::sqrt(epsilon)),
                          [=](double x) { return 1 / std::sqrt(x + epsilon); });
  inverse.rms = 1 / input.rms;
  const Value unit = product(network, input, inverse);
  return product(network, unit, draw_per_channel(network, input, 0.8, 1.2));
}

}  // namespace

Value softmax(QuantizedGraph& network, const std::string& name, const Value& input,
              std::optional<TensorId> mask) {
  network.begin_layer(name);
  const auto masked = [&](TensorId id, Type type, double otherwise) {
    if (!mask) return id;
    const TensorId filler = network.integers(type, Shape(input.shape.size(), 1), {otherwise});
    return network.add(OpKind::select, {*mask, id, filler}, type, input.shape);
  };
  const Attributes along{.axis = last_axis(input)};
  Shape row_shape = input.shape;
  row_shape.back() = 1;
  const FixedPoint each(network, input.shape);
  const FixedPoint rows(network, row_shape);

  Value visible = input;
  visible.id = masked(input.id, Type::int8, INT8_MIN);
  const TensorId wide = network.widen(visible);
  const TensorId largest = network.add(OpKind::reduce_max, {wide}, Type::int32, row_shape, along);
  const TensorId steps = each.apply(OpKind::sub, {wide, largest});
  const TensorId powers =
      masked(exponential(network, each, steps, input.quantization.scale), Type::int32, 0);

  // The sum has this many bits above the point: TFLite's 12, or more for a row that needs them.
  const int whole_bits =
      std::max<int>(12, static_cast<int>(std::bit_width<uint64_t>(input.shape.back())));
  const TensorId terms = each.shift_right(powers, each.number(whole_bits));
  const TensorId total = network.add(OpKind::reduce_sum, {terms}, Type::int32, row_shape, along);
  const TensorId zeros = rows.apply(OpKind::clz, {total});
  const TensorId headroom = rows.apply(OpKind::sub, {zeros, rows.number(1)});
  const TensorId inverse =
      reciprocal(rows, rows.apply(OpKind::logical_left_shift, {total, headroom}));

  // Only 16 bits stay below the point, so that the last shift is under 32 even for the longest row.
  const TensorId quotient = each.multiply(powers, inverse, 44);
  const TensorId shift = rows.apply(OpKind::sub, {rows.number(whole_bits + 9), zeros});
  constexpr Quantization kProbability{1.0 / 256, -128};
  return network.narrow(each.shift_right(quotient, shift), kProbability.scale, kProbability,
                        1 / std::sqrt(static_cast<double>(input.shape.back())));
}

Value layer_norm(QuantizedGraph& network, const std::string& name, const Value& input) {
  network.begin_layer(name);
  const Value centred = difference(network, input, mean(network, input, {last_axis(input)}));
  const Value scaled = normalize(network, centred);
  return sum(network, scaled, draw_per_channel(network, input, -0.1, 0.1));
}

Value rms_norm(QuantizedGraph& network, const std::string& name, const Value& input) {
  network.begin_layer(name);
  return normalize(network, input);
}

}  // namespace tosim::workloads

#pragma once

#include <concepts>
#include <type_traits>

#include "model/isa/command.h"

/// The fields of every command, in the order of the binary encoding. The encoder, the decoder, the
/// range check and the disassembler are visitors of these lists, with these members:
///
///   number(name, value, usual = 0)   an integer, a flag or an enumeration
///   address(name, value, usual = 0)  a byte address
///   scalar(name, value, type)
///   location(name, value)
///   shape(name, dims)
///   strides(name, dims, shape)       one for each axis of `shape`
///   group(name, value)               the fields of a struct
///   optional(name, value), list(name, values)
///
/// The order and the usual values are part of the program format. A new field goes last, and has
/// its usual value in a command that ends before it.
namespace tosim {

template <typename Value, typename Struct>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Struct>;

void visit_fields(auto& v, MaybeConst<WaitCommand> auto& wait) {
  v.number("tile", wait.producer.tile);
  v.number("unit", wait.producer.unit);
  v.number("count", wait.count);
}

void visit_fields(auto& /*v*/, MaybeConst<SignalCommand> auto& /*signal*/) {}

void visit_fields(auto& v, MaybeConst<BranchCommand> auto& branch) {
  v.number("when", branch.when);
  v.address("condition", branch.condition_address);
  v.number("target", branch.target.command);
}

void visit_fields(auto& v, MaybeConst<RepeatCommand> auto& repeat) {
  v.number("count", repeat.count);
  v.number("target", repeat.target.command);
}

void visit_fields(auto& v, MaybeConst<CopyCommand> auto& copy) {
  v.shape("shape", copy.shape);
  v.number("run_bytes", copy.run_bytes);
  v.location("source", copy.source);
  v.strides("source_strides", copy.source_strides, copy.shape);
  v.list("targets", copy.targets);
  v.strides("target_strides", copy.target_strides, copy.shape);
  v.number("coded_bytes", copy.coded_bytes);
}

void visit_fields(auto& v, MaybeConst<Location> auto& location) { v.location("", location); }

void visit_fields(auto& v, MaybeConst<FillCommand> auto& fill) {
  v.shape("shape", fill.shape);
  v.number("run_bytes", fill.run_bytes);
  v.location("target", fill.target);
  v.strides("target_strides", fill.target_strides, fill.shape);
  v.number("type", fill.type, Type::int8);
  v.scalar("value", fill.value, fill.type);
}

void visit_fields(auto& v, MaybeConst<IndexedCommand> auto& indexed) {
  v.number("scatter", indexed.scatter);
  v.number("rows", indexed.rows);
  v.number("run_bytes", indexed.run_bytes);
  v.address("index", indexed.index_address);
  v.number("index_stride", indexed.index_stride);
  v.address("sram", indexed.sram_address);
  v.number("sram_stride", indexed.sram_stride);
  v.address("table", indexed.table_address);
  v.number("table_stride", indexed.table_stride);
  v.number("table_rows", indexed.table_rows);
  v.address("marks", indexed.marks_address, -1);
  v.number("table_in_flash", indexed.table_in_flash);
}

void visit_fields(auto& v, MaybeConst<WindowAxis> auto& axis) {
  v.number("outputs", axis.outputs, 1);
  v.number("kernel", axis.kernel, 1);
  v.number("stride", axis.stride, 1);
  v.number("dilation", axis.dilation, 1);
  v.number("origin", axis.origin);
  v.number("inputs", axis.inputs, 1);
  v.number("input_stride", axis.input_stride);
  v.number("output_stride", axis.output_stride);
}

void visit_fields(auto& v, MaybeConst<Window> auto& window) {
  v.group("z", window.axes[0]);
  v.group("y", window.axes[1]);
  v.group("x", window.axes[2]);
  v.number("channels", window.channels, 1);
  v.address("input", window.input_address);
  v.number("input_channel_stride", window.input_channel_stride, 1);
  v.address("output", window.output_address);
  v.number("output_channel_stride", window.output_channel_stride, 1);
}

void visit_fields(auto& v, MaybeConst<Carry> auto& carry) {
  v.number("first", carry.first, true);
  v.number("last", carry.last, true);
}

void visit_fields(auto& v, MaybeConst<ChannelValues> auto& values) {
  v.number("type", values.type, Type::int32);
  v.address("address", values.address);
  v.number("stride", values.stride);
}

void visit_fields(auto& v, MaybeConst<ElementOp> auto& op) {
  v.number("function", op.function);
  v.number("input_type", op.input_type, Type::int8);
  v.number("output_type", op.output_type, Type::int8);
  v.scalar("first", op.first, op.input_type);
  v.scalar("second", op.second, op.output_type);
  v.number("round", op.round);
  v.number("scale32", op.scale32);
  v.number("input_unsigned", op.input_unsigned);
  v.number("output_unsigned", op.output_unsigned);
  v.number("ignore_nan", op.ignore_nan);
  v.number("strict_domain", op.strict_domain);
}

void visit_fields(auto& v, MaybeConst<OutputRescale> auto& rescale) {
  visit_fields(v, rescale.op);
  v.group("multiplier", rescale.multiplier);
  v.group("shift", rescale.shift);
}

void visit_fields(auto& v, MaybeConst<MacBatch> auto& batch) {
  v.number("count", batch.count, 1);
  v.number("input_stride", batch.input_stride);
  v.number("weight_stride", batch.weight_stride);
  v.number("output_stride", batch.output_stride);
}

void visit_fields(auto& v, MaybeConst<BlockScales> auto& scales) {
  v.address("address", scales.address);
  v.number("z_stride", scales.strides[0]);
  v.number("y_stride", scales.strides[1]);
  v.number("x_stride", scales.strides[2]);
  v.number("block_stride", scales.block_stride, 1);
  v.number("output_stride", scales.output_stride);
}

void visit_fields(auto& v, MaybeConst<MacCommand> auto& mac) {
  visit_fields(v, mac.window);
  visit_fields(v, mac.carry);
  v.number("input_type", mac.input_type, Type::int8);
  v.number("weight_type", mac.weight_type, Type::int8);
  v.number("accumulator_type", mac.accumulator_type, Type::int32);
  v.number("result_type", mac.result_type, Type::int32);
  v.number("input_zero_point", mac.input_zero_point);
  v.number("weight_zero_point", mac.weight_zero_point);
  v.number("input_channels", mac.input_channels, 1);
  v.number("depth_multiplier", mac.depth_multiplier);
  v.number("depth_phase", mac.depth_phase);
  v.address("weights", mac.weight_address);
  v.number("packed_weights", mac.packed_weights);
  v.number("pads_with_zeros", mac.pads_with_zeros);
  v.number("weight_z_stride", mac.weight_kernel_strides[0]);
  v.number("weight_y_stride", mac.weight_kernel_strides[1]);
  v.number("weight_x_stride", mac.weight_kernel_strides[2]);
  v.number("weight_input_stride", mac.weight_input_stride, 1);
  v.number("weight_output_stride", mac.weight_output_stride);
  v.optional("bias", mac.bias);
  v.optional("rescale", mac.rescale);
  v.optional("clamp", mac.clamp);
  v.number("sparse_group", mac.sparse_group);
  v.optional("batch", mac.batch);
  v.optional("input_scales", mac.input_scales);
  v.optional("weight_scales", mac.weight_scales);
  v.number("narrows_before_bias", mac.narrows_before_bias);
}

void visit_fields(auto& v, MaybeConst<FourierPoint> auto& point) {
  v.number("y", point.y);
  v.number("x", point.x);
}

void visit_fields(auto& v, MaybeConst<Plane> auto& plane) {
  v.address("address", plane.address);
  v.number("row_stride", plane.row_stride);
  v.number("column_stride", plane.column_stride);
}

void visit_fields(auto& v, MaybeConst<FourierCommand> auto& fourier) {
  v.number("height", fourier.transform.height, 1);
  v.number("width", fourier.transform.width, 1);
  v.number("inverse", fourier.transform.inverse);
  v.number("real_input", fourier.transform.real_input);
  v.number("imaginary_part", fourier.transform.imaginary_part);
  visit_fields(v, fourier.carry);
  v.group("input_origin", fourier.input_origin);
  v.group("input_extent", fourier.input_extent);
  v.group("output_origin", fourier.output_origin);
  v.group("output_extent", fourier.output_extent);
  v.group("real", fourier.real);
  v.group("imaginary", fourier.imaginary);
  v.group("output", fourier.output);
}

void visit_fields(auto& v, MaybeConst<ChainInput> auto& input) {
  v.number("kind", input.kind);
  v.number("type", input.type, Type::int8);
  v.address("address", input.address);
  v.shape("strides", input.strides);
  v.scalar("immediate", input.immediate, input.type);
}

void visit_fields(auto& v, MaybeConst<ChainStep> auto& step) {
  visit_fields(v, step.op);
  v.number("a", step.arguments[0]);
  v.number("b", step.arguments[1]);
  v.number("c", step.arguments[2]);
}

void visit_fields(auto& v, MaybeConst<ChainCommand> auto& chain) {
  v.shape("shape", chain.shape);
  v.list("inputs", chain.inputs);
  v.list("steps", chain.steps);
  v.address("output", chain.output_address);
  v.strides("output_strides", chain.output_strides, chain.shape);
}

void visit_fields(auto& v, MaybeConst<Reduction> auto& op) {
  v.number("function", op.function);
  v.number("input_type", op.input_type, Type::int8);
  v.number("accumulator_type", op.accumulator_type, Type::int8);
  v.number("output_type", op.output_type, Type::int8);
  v.number("input_zero_point", op.input_zero_point);
  v.number("output_zero_point", op.output_zero_point);
  v.number("ignore_nan", op.ignore_nan);
}

void visit_fields(auto& v, MaybeConst<ReduceCommand> auto& reduce) {
  visit_fields(v, reduce.op);
  visit_fields(v, reduce.carry);
  v.shape("shape", reduce.shape);
  v.number("length", reduce.length, 1);
  v.address("input", reduce.input_address);
  v.strides("input_strides", reduce.input_strides, reduce.shape);
  v.number("length_stride", reduce.length_stride);
  v.address("output", reduce.output_address);
  v.strides("output_strides", reduce.output_strides, reduce.shape);
  v.address("state", reduce.state_address);
}

void visit_fields(auto& v, MaybeConst<PoolCommand> auto& pool) {
  visit_fields(v, pool.op);
  visit_fields(v, pool.carry);
  visit_fields(v, pool.window);
  v.address("state", pool.state_address);
}

void visit_fields(auto& v, MaybeConst<ResizeScale> auto& scale) {
  v.number("numerator", scale.numerator, 1);
  v.number("denominator", scale.denominator, 1);
  v.number("offset", scale.offset);
  v.number("input_extent", scale.input_extent, 1);
}

void visit_fields(auto& v, MaybeConst<ResizeAxis> auto& axis) {
  v.number("input_origin", axis.input_origin);
  v.number("inputs", axis.inputs, 1);
  v.number("input_stride", axis.input_stride);
  v.number("output_origin", axis.output_origin);
  v.number("outputs", axis.outputs, 1);
  v.number("output_stride", axis.output_stride);
}

void visit_fields(auto& v, MaybeConst<ResizeCommand> auto& resize) {
  v.number("bilinear", resize.op.bilinear);
  v.number("input_type", resize.op.input_type, Type::int8);
  v.number("output_type", resize.op.output_type, Type::int8);
  v.group("y_scale", resize.op.y);
  v.group("x_scale", resize.op.x);
  v.group("y", resize.y);
  v.group("x", resize.x);
  v.number("channels", resize.channels, 1);
  v.address("input", resize.input_address);
  v.number("input_channel_stride", resize.input_channel_stride, 1);
  v.address("output", resize.output_address);
  v.number("output_channel_stride", resize.output_channel_stride, 1);
}

}  // namespace tosim

#include "compiler/place/block_commands.h"

#include <array>
#include <variant>

#include "model/isa/weight_format.h"

namespace tosim {
namespace {

constexpr int kWindowAxes = 3;

/// Copies one input, which may be an immediate, to a view of bytes.
ChainCommand identity_chain(ChainInput input, const View& output) {
  const ElementOp identity{
      .function = ElementFunction::identity, .input_type = input.type, .output_type = input.type};
  ChainCommand chain{.shape = output.shape,
                     .inputs = {input},
                     .steps = {{.op = identity}},
                     .output_address = output.offset,
                     .output_strides = output.strides};
  std::vector<Dims*> strides = {&chain.output_strides};
  if (input.kind == ChainInput::Kind::strided) strides.push_back(&chain.inputs[0].strides);
  merge_axes(chain.shape, strides);
  return chain;
}

/// Has an overload for each kernel, which names its loops and axes as ir/network.h orders them.
class CommandMaker {
 public:
  CommandMaker(const Layer& layer, const PlacedBox& placed, int64_t element_bytes)
      : layer_(layer),
        placed_(placed),
        box_(placed.box),
        output_(placed.output),
        element_bytes_(element_bytes) {
    if (!placed.carry.last) output_.strides = Dims::filled(layer.parallel_loops, 0);
  }

  Operation operator()(const MacKernel& kernel) const {
    constexpr int kFirstWindowLoop = 1;
    constexpr int kOutputChannelLoop = 4;
    constexpr int kFirstKernelLoop = 5;
    constexpr int kInputChannelLoop = 8;
    MacCommand mac = kernel.command;
    mac.window = window(kFirstWindowLoop);
    for (int axis = 0; axis < kWindowAxes; ++axis)
      mac.window.axes[axis].kernel = kernel.has_terms ? box_.extent[kFirstKernelLoop + axis] : 0;
    mac.carry = placed_.carry;
    mac.input_channels = box_.extent[kInputChannelLoop];
    if (mac.depth_multiplier > 0)
      mac.depth_phase = box_.origin[kOutputChannelLoop] % mac.depth_multiplier;
    if (box_.extent[MacKernel::kBatchLoop] > 1) {
      mac.batch = MacBatch{.count = box_.extent[MacKernel::kBatchLoop],
                           .input_stride = input(0).strides[MacKernel::kBatchLoop],
                           .weight_stride = input(1).strides[MacKernel::kBatchLoop],
                           .output_stride = output_.strides[MacKernel::kBatchLoop]};
    }
    locate_weights(mac);
    locate_scales(kernel, mac);
    locate_output_stage(kernel, mac);
    return mac;
  }

  Operation operator()(const FourierKernel& kernel) const {
    constexpr int kOutputRowLoop = 1;
    constexpr int kInputRowLoop = 3;
    constexpr int kRowAxis = 1;
    constexpr int kColumnAxis = 2;
    const auto point = [](const Dims& dims, int row_loop) {
      return FourierPoint{.y = dims[row_loop], .x = dims[row_loop + 1]};
    };
    const auto plane = [](const View& view) {
      return Plane{.address = view.offset,
                   .row_stride = view.strides[kRowAxis],
                   .column_stride = view.strides[kColumnAxis]};
    };
    return FourierCommand{.transform = kernel.transform,
                          .carry = placed_.carry,
                          .input_origin = point(box_.origin, kInputRowLoop),
                          .input_extent = point(box_.extent, kInputRowLoop),
                          .output_origin = point(box_.origin, kOutputRowLoop),
                          .output_extent = point(box_.extent, kOutputRowLoop),
                          .real = plane(input(0)),
                          .imaginary = kernel.transform.real_input ? Plane{} : plane(input(1)),
                          .output = plane(output_)};
  }

  Operation operator()(const ChainKernel& kernel) const {
    ChainCommand chain{.shape = box_.extent,
                       .inputs = kernel.inputs,
                       .steps = kernel.steps,
                       .output_address = output_.offset,
                       .output_strides = output_.strides};
    std::vector<Dims*> strides = {&chain.output_strides};
    int next_operand = 0;
    for (ChainInput& each : chain.inputs) {
      if (each.kind == ChainInput::Kind::immediate) continue;
      const View& operand = input(next_operand);
      ++next_operand;
      each.address = operand.offset;
      if (each.kind != ChainInput::Kind::strided) continue;
      each.strides = operand.strides;
      strides.push_back(&each.strides);
    }
    merge_axes(chain.shape, strides);
    return chain;
  }

  Operation operator()(const ReduceKernel& kernel) const {
    ReduceCommand reduce{.op = kernel.op,
                         .carry = placed_.carry,
                         .shape = box_.extent,
                         .length = box_.extent.back(),
                         .input_address = input(0).offset,
                         .input_strides = input(0).strides,
                         .length_stride = input(0).strides.back(),
                         .output_address = output_.offset,
                         .output_strides = output_.strides,
                         .state_address = placed_.state_address};
    // The reduced loop is the command's length, and no axis of its shape.
    reduce.shape.pop_back();
    reduce.input_strides.pop_back();
    merge_axes(reduce.shape, std::array{&reduce.input_strides, &reduce.output_strides});
    return reduce;
  }

  Operation operator()(const PoolKernel& kernel) const {
    constexpr int kBatchLoop = 0;  // It serves as the window's depth.
    return PoolCommand{.op = kernel.op,
                       .carry = placed_.carry,
                       .window = window(kBatchLoop),
                       .state_address = placed_.state_address};
  }

  Operation operator()(const ResizeKernel& kernel) const {
    constexpr int kRowAxis = 1;
    constexpr int kColumnAxis = 2;
    constexpr int kChannelAxis = 3;
    const Reach& image = placed_.inputs[0];
    const auto along = [&](int axis) {
      return ResizeAxis{.input_origin = image.first[axis],
                        .inputs = image.view.shape[axis],
                        .input_stride = image.view.strides[axis],
                        .output_origin = box_.origin[axis],
                        .outputs = box_.extent[axis],
                        .output_stride = output_.strides[axis]};
    };
    return ResizeCommand{.op = kernel.op,
                         .y = along(kRowAxis),
                         .x = along(kColumnAxis),
                         .channels = box_.extent[kChannelAxis],
                         .input_address = image.view.offset,
                         .input_channel_stride = image.view.strides[kChannelAxis],
                         .output_address = output_.offset,
                         .output_channel_stride = output_.strides[kChannelAxis]};
  }

  Operation operator()(const MoveKernel& /*kernel*/) const {
    return copy_command(input(0), output_, element_bytes_);
  }

  Operation operator()(const FillKernel& kernel) const {
    // A fill has the runs that a copy of the output onto itself would have.
    const CopyCommand runs = copy_command(output_, output_, element_bytes_);
    return FillCommand{.shape = runs.shape,
                       .run_bytes = runs.run_bytes,
                       .target = runs.source,
                       .target_strides = runs.source_strides,
                       .type = kernel.type,
                       .value = kernel.value};
  }

  Operation operator()(const PadKernel& kernel) const {
    const Reach& reach = placed_.inputs[0];
    View inner = output_;
    for (int axis = 0; axis < inner.rank(); ++axis) {
      const int64_t first_output = reach.first[axis] - layer_.inputs[0].axes[axis].origin;
      inner.narrow(axis, first_output - box_.origin[axis], reach.view.shape[axis]);
    }
    return identity_chain(
        {.type = kernel.type, .address = reach.view.offset, .strides = reach.view.strides}, inner);
  }

  Operation operator()(const IndexedKernel& kernel) const {
    constexpr int kBatchAxis = 0;
    constexpr int kRowAxis = 1;
    constexpr int kChannelAxis = 2;
    const bool scatters = kernel.marks.has_value();
    const View& indices = input(0);
    const View& rows = scatters ? input(1) : output_;
    const View& table = placed_.table;
    const int64_t batch = box_.origin[kBatchAxis];
    const int64_t first_channel = box_.origin[kChannelAxis];
    IndexedCommand indexed{.scatter = scatters,
                           .rows = box_.extent[kRowAxis],
                           .run_bytes = box_.extent[kChannelAxis] * element_bytes_,
                           .index_address = indices.offset,
                           .index_stride = indices.strides[kRowAxis],
                           .sram_address = rows.offset,
                           .sram_stride = rows.strides[kRowAxis],
                           .table_address = table.offset + batch * table.strides[kBatchAxis] +
                                            first_channel * element_bytes_,
                           .table_stride = table.strides[kRowAxis],
                           .table_rows = table.shape[kRowAxis],
                           .table_in_flash = table.storage == kFlash};
    // The first block of channels keeps the marks for all.
    if (scatters && first_channel == 0)
      indexed.marks_address = placed_.marks.offset + batch * indexed.table_rows;
    return indexed;
  }

  Operation operator()(const JumpKernel& /*kernel*/) const {
    fail(Failure::fault, "internal error: a jump has no blocks");
  }

 private:
  const View& input(int number) const { return placed_.inputs[number].view; }

  /// Over the three loops from `first_loop`, and the channels after them.
  Window window(int first_loop) const {
    const int channel_loop = first_loop + kWindowAxes;
    Window result{.channels = box_.extent[channel_loop],
                  .input_address = input(0).offset,
                  .input_channel_stride = input(0).strides[channel_loop],
                  .output_address = output_.offset,
                  .output_channel_stride = output_.strides[channel_loop]};
    for (int axis = 0; axis < kWindowAxes; ++axis)
      result.axes[axis] = window_axis(first_loop + axis);
    return result;
  }

  /// The input and the output have an axis of the same number as the loop.
  WindowAxis window_axis(int loop) const {
    const Reach& reach = placed_.inputs[0];
    const AxisMap& map = layer_.inputs[0].axes[loop];
    int64_t origin = map.origin + box_.origin[loop] * map.stride;
    if (map.kernel) origin += box_.origin[*map.kernel] * map.dilation;
    return {.outputs = box_.extent[loop],
            .kernel = map.kernel ? box_.extent[*map.kernel] : 1,
            .stride = map.stride,
            .dilation = map.dilation,
            .origin = origin - reach.first[loop],
            .inputs = reach.view.shape[loop],
            .input_stride = reach.view.strides[loop],
            .output_stride = output_.strides[loop]};
  }

  void locate_weights(MacCommand& mac) const {
    constexpr int kOutputChannelAxis = 1;
    constexpr int kFirstKernelAxis = 2;
    constexpr int kInputChannelAxis = 5;
    const WeightFormat format = weight_format(mac);
    const View& weights = input(1);
    const auto stride_in_elements = [&](int axis) {
      return format.weights_of(weights.strides[axis]);
    };
    mac.weight_address = weights.offset;
    mac.weight_output_stride = stride_in_elements(kOutputChannelAxis);
    mac.weight_input_stride = format.is_plain() ? stride_in_elements(kInputChannelAxis) : 1;
    for (int axis = 0; axis < kWindowAxes; ++axis)
      mac.weight_kernel_strides[axis] = stride_in_elements(kFirstKernelAxis + axis);
  }

  void locate_scales(const MacKernel& kernel, MacCommand& mac) const {
    if (kernel.input_scales) {
      const auto& [storage, offset, shape, strides] = input(*kernel.input_scales);
      mac.input_scales = BlockScales{.address = offset,
                                     .strides = {strides[1], strides[2], strides[3]},
                                     .block_stride = strides.back()};
    }
    if (kernel.weight_scales) {
      const auto& [storage, offset, shape, strides] = input(*kernel.weight_scales);
      mac.weight_scales = BlockScales{.address = offset,
                                      .strides = {strides[2], strides[3], strides[4]},
                                      .block_stride = strides.back(),
                                      .output_stride = strides[1]};
    }
  }

  /// Drops what this step of the reduction does not do, and finds the values for the rest.
  void locate_output_stage(const MacKernel& kernel, MacCommand& mac) const {
    if (!mac.reads_bias()) mac.bias.reset();
    if (!mac.carry.last) {
      mac.rescale.reset();
      mac.clamp.reset();
    }
    if (mac.bias) locate_values(kernel.bias, *mac.bias);
    if (mac.rescale) {
      locate_values(kernel.multiplier, mac.rescale->multiplier);
      locate_values(kernel.shift, mac.rescale->shift);
    }
  }

  void locate_values(const ChannelField& field, ChannelValues& values) const {
    const View& view = input(*field.operand);
    values.address = view.offset + field.byte_offset;
    values.stride = view.strides[0];
  }

  const Layer& layer_;
  const PlacedBox& placed_;
  const Box& box_;
  View output_;
  int64_t element_bytes_;
};

}  // namespace

Operation box_command(const Layer& layer, const PlacedBox& placed, int64_t output_element_bytes) {
  return std::visit(CommandMaker(layer, placed, output_element_bytes), layer.kernel);
}

ChainCommand background_command(const PadKernel& kernel, const PlacedBox& placed) {
  return identity_chain(
      {.kind = ChainInput::Kind::immediate, .type = kernel.type, .immediate = kernel.value},
      placed.output);
}

void cut_into_pixels(CopyCommand& copy, const Storage& storage, const Config& config) {
  const int64_t pixel_bytes = storage.channels * storage.element_bytes;
  const bool needs_padding = config.dma.pad_channels && pixel_bytes % config.dram.access_bytes != 0;
  if (!needs_padding || copy.run_bytes <= pixel_bytes || copy.run_bytes % pixel_bytes != 0) return;
  if (copy.shape.size() == Dims::kCapacity) return;
  copy.shape.push_back(copy.run_bytes / pixel_bytes);
  copy.source_strides.push_back(pixel_bytes);
  copy.target_strides.push_back(pixel_bytes);
  copy.run_bytes = pixel_bytes;
}

CopyCommand copy_command(View from, View to, int64_t element_bytes) {
  Dims& shape = from.shape;
  merge_axes(shape, std::array{&from.strides, &to.strides});
  int64_t run_bytes = element_bytes;
  const bool has_dense_rows =
      !shape.empty() && from.strides.back() == element_bytes && to.strides.back() == element_bytes;
  if (has_dense_rows) {
    run_bytes *= shape.back();
    shape.pop_back();
    from.strides.pop_back();
    to.strides.pop_back();
  }
  return {.shape = shape,
          .run_bytes = run_bytes,
          .source = {.space = from.storage, .address = from.offset},
          .source_strides = from.strides,
          .targets = {{.space = to.storage, .address = to.offset}},
          .target_strides = to.strides};
}

}  // namespace tosim

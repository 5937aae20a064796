#include "model/isa/validation.h"

#include <algorithm>
#include <cstdlib>

#include "model/isa/access.h"
#include "model/isa/command_fields.h"
#include "model/isa/disassembly.h"
#include "model/isa/weight_format.h"
#include "model/numeric/bit_packing.h"

namespace tosim {
namespace {

template <typename... Values>
void require(bool holds, fmt::format_string<Values...> problem, Values&&... values) {
  if (!holds) fail(Failure::fault, problem, std::forward<Values>(values)...);
}

/// Bounds every number, so that the checks after it can add a few without overflow.
struct RangeCheck {
  template <typename Value>
  void number(const char* name, Value value, std::type_identity_t<Value> /*usual*/ = {}) {
    if constexpr (std::is_same_v<Value, int64_t>) {
      constexpr int64_t kBound = int64_t{1} << 40;
      require(value >= -kBound && value <= kBound, "its {} of {} is out of range", name, value);
    }
  }
  void address(const char* name, int64_t value, int64_t /*usual*/ = 0) { number(name, value); }
  void scalar(const char* /*name*/, Scalar /*value*/, Type /*type*/) {}
  void location(const char* /*name*/, const Location& value) { number("address", value.address); }
  void shape(const char* name, const Dims& dims) {
    for (const int64_t value : dims) number(name, value);
  }
  void strides(const char* name, const Dims& dims, const Dims& extents) {
    require(dims.size() == extents.size(), "its {} do not match its shape", name);
    shape(name, dims);
  }
  void group(const char* /*name*/, const auto& value) { visit_fields(*this, value); }
  void optional(const char* name, const auto& value) {
    if (value) group(name, *value);
  }
  void list(const char* name, const auto& values) {
    for (const auto& value : values) group(name, value);
  }
};

void check_same_kind(std::initializer_list<Type> types) {
  for (const Type type : types) {
    require(is_float(type) == is_float(*types.begin()), "it mixes {} with {}",
            name_of(*types.begin()), name_of(type));
  }
}

void check_arguments(const ChainCommand& chain) {
  for (size_t step = 0; step < chain.steps.size(); ++step) {
    const auto& [op, arguments] = chain.steps[step];
    for (int place = 0; place < argument_count(op.function); ++place) {
      const size_t value = arguments[place];
      require(value < chain.inputs.size() + step, "step {} uses value {} before it is made", step,
              value);
      const bool is_table =
          value < chain.inputs.size() && chain.inputs[value].kind == ChainInput::Kind::table;
      const bool needs_table = op.function == ElementFunction::table && place == 1;
      require(is_table == needs_table, "value {} of step {} must {}be a table", value, step,
              needs_table ? "" : "not ");
      require(!is_table || (chain.inputs[value].type == op.input_type &&
                            (op.input_type == Type::int8 || op.input_type == Type::int16)),
              "the table of step {} must be int8 or int16, as its input is", step);
    }
  }
}

void check_records(const MacCommand& mac) {
  const auto& [z, y, x] = mac.weight_kernel_strides;
  for (const int64_t count : {z, y, x, mac.weight_output_stride, mac.input_channels})
    require(count % weight_format(mac).record_weights == 0, "its weights are not whole records");
  require(mac.weight_input_stride == 1, "the weights of a record lie side by side");
}

void check_scales(const MacCommand& mac) {
  require(is_float(mac.input_type) && !mac.batch && mac.sparse_group == 0,
          "only a single product of unpruned floats has scales");
  require(mac.input_channels % kScaleBlock == 0, "its input channels are not whole blocks of {}",
          kScaleBlock);
}

class Validator {
 public:
  Validator(const Program& program, Queue queue) : program_(program), queue_(queue) {}

  void operator()(const WaitCommand& wait) const {
    check_queue(queue_);
    check_queue(wait.producer);
    require(wait.count >= 0, "it waits for a negative count");
  }

  void operator()(const SignalCommand& /*signal*/) const { check_queue(queue_); }
  void operator()(const BranchCommand& branch) const { check_target(branch.target); }

  void operator()(const RepeatCommand& repeat) const {
    check_target(repeat.target);
    require(repeat.count >= 1 && repeat.count <= program_.inferences,
            "it repeats {} times, but the program has {} inferences", repeat.count,
            program_.inferences);
  }

  void operator()(const CopyCommand& copy) const {
    check_unit(kFirstDmaUnit);
    require(!copy.targets.empty(), "it has no target");
    for (const Location& target : copy.targets) {
      check_fits(target.space, copy.shape, copy.run_bytes);
      if (is_tile(target.space)) continue;
      require(!is_external(copy.source.space) || target.space == kL2, "it has DRAM at both ends");
      require(copy.targets.size() == 1, "it multicasts to {}",
              target.space == kL2 ? "the L2" : "DRAM");
    }
    if (copy.coded_bytes != 0) check_decoding(copy);
  }

  void operator()(const FillCommand& fill) const {
    check_unit(kFirstDmaUnit);
    check_fits(fill.target.space, fill.shape, fill.run_bytes);
    require(fill.run_bytes % size_bytes(fill.type) == 0, "its run is not a whole number of {}",
            name_of(fill.type));
  }

  void operator()(const IndexedCommand& indexed) const {
    check_unit(kFirstDmaUnit);
    check_fits(queue_.tile, {indexed.rows}, indexed.run_bytes);
    require(indexed.table_rows >= 0, "its table has a negative number of rows");
  }

  void operator()(const MacCommand& mac) const {
    check_unit(kMacUnit);
    check_window(mac.window);
    check_same_kind({mac.input_type, mac.weight_type, mac.accumulator_type, mac.result_type});
    require(!mac.packed_weights || is_packable(mac.weight_type),
            "only weights of 4 or 6 bits are packed");
    require(std::abs(int64_t{mac.input_zero_point}) <= 0xFFFF &&
                std::abs(int64_t{mac.weight_zero_point}) <= 0xFFFF &&
                (is_float(mac.input_type) ||
                 (size_bytes(mac.input_type) <= 2 && size_bytes(mac.weight_type) <= 2)),
            "the array multiplies integers of at most 16 bits");
    const auto& [z, y, x] = mac.window.axes;
    require(mac.input_channels >= 0, "it has a negative number of input channels");
    const double terms = static_cast<double>(z.kernel) * y.kernel * x.kernel * mac.input_channels;
    require(terms <= 2.0 * capacity(queue_.tile), "its sums have more terms than the SRAM holds");
    require(mac.depth_multiplier >= 0 && mac.depth_phase >= 0, "its depth is negative");
    require(mac.depth_multiplier == 0 || mac.input_channels == 1,
            "it is depthwise, but has {} input channels in each sum", mac.input_channels);
    const int64_t sums = z.outputs * y.outputs * x.outputs * mac.window.channels;
    check_carry(mac.carry, sums, mac.accumulator_type);
    if (mac.sparse_group != 0) check_pruning(mac);
    if (has_whole_records(mac)) check_records(mac);
    if (mac.has_scales()) check_scales(mac);
    if (!mac.batch) return;
    require(mac.carry.first && mac.carry.last && !mac.packed_weights,
            "a batch can neither carry sums nor have packed weights");
    check_fits(queue_.tile, {mac.batch->count, sums}, 1);
  }

  void operator()(const FourierCommand& fourier) const {
    check_unit(kMacUnit);
    const FourierTransform& transform = fourier.transform;
    check_fits(kDram, {transform.height, transform.width}, 1);
    const auto check_rectangle = [&](FourierPoint origin, FourierPoint extent) {
      check_fits(queue_.tile, {extent.y, extent.x}, 1);
      require(origin.y >= 0 && origin.x >= 0 && origin.y + extent.y <= transform.height &&
                  origin.x + extent.x <= transform.width,
              "a rectangle lies outside its {} by {} transform", transform.height, transform.width);
    };
    check_rectangle(fourier.input_origin, fourier.input_extent);
    check_rectangle(fourier.output_origin, fourier.output_extent);
    check_carry(fourier.carry, fourier.output_extent.y * fourier.output_extent.x, Type::fp32);
  }

  void operator()(const ChainCommand& chain) const {
    check_unit(kVectorUnit);
    check_fits(queue_.tile, chain.shape, 1);
    require(!chain.steps.empty() && chain.steps.size() <= ChainCommand::kMaxSteps,
            "it has {} steps; a chain has 1 to {}", chain.steps.size(), +ChainCommand::kMaxSteps);
    require(chain.inputs.size() <= ChainCommand::kMaxInputs, "it has {} inputs; the most is {}",
            chain.inputs.size(), +ChainCommand::kMaxInputs);
    for (const ChainInput& input : chain.inputs) {
      require(input.kind != ChainInput::Kind::strided || input.strides.size() == chain.shape.size(),
              "the strides of an input do not match its shape");
    }
    check_arguments(chain);
  }

  void operator()(const ReduceCommand& reduce) const {
    check_unit(kVectorUnit);
    check_fits(queue_.tile, reduce.shape, 1);
    check_fits(queue_.tile, {reduce.length}, 1);
  }

  void operator()(const PoolCommand& pool) const {
    check_unit(kVectorUnit);
    check_window(pool.window);
  }

  void operator()(const ResizeCommand& resize) const {
    check_unit(kVectorUnit);
    check_fits(queue_.tile, {resize.y.outputs, resize.x.outputs, resize.channels}, 1);
    check_resize_axis(resize.op.y, resize.y);
    check_resize_axis(resize.op.x, resize.x);
    check_same_kind({resize.op.input_type, resize.op.output_type});
    require(is_float(resize.op.input_type) || size_bytes(resize.op.input_type) <= 2 ||
                !resize.op.bilinear,
            "it interpolates integers of at most 16 bits");
  }

  void check_access(const Access& access) const {
    const int64_t size = capacity(access.space);
    require(!access.writes || access.space != kFlash, "it writes the flash");
    if (access.address >= 0 && access.end() <= size) return;
    fail(Failure::fault, "it {} {}, which is out of range: that memory has {:#x} bytes",
         access.writes ? "writes" : "reads", to_text(access), size);
  }

 private:
  int64_t capacity(Space space) const {
    const Config& config = program_.config;
    require(space >= kFlash && space < config.tiles, "it names tile {} of {}", space, config.tiles);
    require(space != kFlash || config.flash.bytes_per_cycle > 0, "there is no flash");
    if (space == kL2) return config.l2.size_bytes;
    return is_tile(space) ? config.sram.size_bytes : program_.stream_address;
  }

  void check_decoding(const CopyCommand& copy) const {
    require(program_.config.dma.weight_compression, "the tiles have no decoders");
    require(copy.coded_bytes > 0 && copy.coded_bytes <= copy.run_bytes && copy.shape.empty(),
            "compressed weights must make one run, which is no shorter than they are");
    require(!is_tile(copy.source.space) && is_tile(copy.targets[0].space),
            "compressed weights go from a shared memory to tiles");
  }

  void check_pruning(const MacCommand& mac) const {
    const int64_t group = mac.sparse_group;
    require(program_.config.mac_array.sparsity != Sparsity::none, "the array cannot skip weights");
    require(group == kPruningGroup || group == 2 * kPruningGroup,
            "a record of pruned weights has {} channels, and not 4 or 8", group);
    require(mac.weight_zero_point == 0 && !mac.packed_weights,
            "pruned weights lie unpacked and without a zero point");
  }

  void check_queue(Queue queue) const {
    const Config& config = program_.config;
    require(queue.tile >= 0 && queue.tile < config.tiles && queue.unit >= 0 &&
                queue.unit < kFirstDmaUnit + config.dma.channels,
            "it names unit {} of tile {}, but there are {} tiles with {} DMA channels each",
            queue.unit, queue.tile, config.tiles, config.dma.channels);
  }

  void check_unit(int32_t unit) const {
    check_queue(queue_);
    require(std::min(queue_.unit, kFirstDmaUnit) == unit, "that unit cannot run it");
  }

  void check_target(const JumpTarget& target) const {
    require(target.command >= 0 && target.command <= program_.command_count,
            "it jumps to command {} of {}", target.command, program_.command_count);
  }

  /// Also bounds a command's work, which strides of zero would leave unbounded.
  void check_fits(Space space, const Dims& shape, int64_t run_bytes) const {
    auto bytes = static_cast<double>(run_bytes);
    require(run_bytes > 0, "its runs have {} bytes", run_bytes);
    for (const int64_t extent : shape) {
      require(extent > 0, "it has an extent of {}", extent);
      bytes *= static_cast<double>(extent);
    }
    require(bytes <= static_cast<double>(capacity(space)), "its block is larger than the memory");
  }

  void check_window(const Window& window) const {
    const auto& [z, y, x] = window.axes;
    const Dims outputs = {z.outputs, y.outputs, x.outputs, window.channels};
    const Config& config = program_.config;
    auto sums = 1.0;
    for (const int64_t extent : outputs) {
      require(extent > 0, "it has an extent of {}", extent);
      sums *= static_cast<double>(extent);
    }
    require(sums <= std::max(config.sram.size_bytes, config.accumulator.size_bytes),
            "it has more outputs than the tile holds");
    for (const WindowAxis& axis : window.axes) {
      require(axis.kernel >= 0 && axis.inputs >= 0, "a window has a negative extent");
      require(axis.dilation != 0 || axis.kernel <= 1, "a window has a dilation of 0");
      require(axis.inputs <= 1 || axis.input_stride != 0 || axis.inputs <= config.sram.size_bytes,
              "it has more inputs than the tile holds");
    }
  }

  void check_carry(Carry carry, int64_t sums, Type type) const {
    const int64_t bytes = sums * accumulator_bytes(type);
    require((carry.first && carry.last) || bytes <= program_.config.accumulator.size_bytes,
            "it carries {} bytes of sums, but accumulator.size is {}", bytes,
            program_.config.accumulator.size_bytes);
  }

  static void check_resize_axis(const ResizeScale& scale, const ResizeAxis& axis) {
    constexpr int64_t kBound = int64_t{1} << 16;
    require(scale.numerator > 0 && scale.numerator <= kBound && scale.denominator > 0 &&
                scale.denominator <= kBound && scale.input_extent > 0,
            "its scale is out of range");
    const int64_t low = resize_taps(scale, axis.output_origin).low;
    const int64_t high = resize_taps(scale, axis.output_origin + axis.outputs - 1).high;
    require(low >= axis.input_origin && high < axis.input_origin + axis.inputs,
            "it needs inputs {} to {}, but holds {} from {}", low, high, axis.inputs,
            axis.input_origin);
  }

  const Program& program_;
  Queue queue_;
};

}  // namespace

void validate_command(const Program& program, int64_t index, const Command& command) {
  try {
    require(program.layers.empty() ||
                (command.layer >= 0 && command.layer < std::ssize(program.layers)),
            "it names layer {} of {}", command.layer, program.layers.size());
    const Validator validator(program, command.queue);
    std::visit(
        [&](const auto& operation) {
          RangeCheck ranges;
          visit_fields(ranges, operation);
          validator(operation);
        },
        command.operation);
    thread_local std::vector<Access> accesses;  // Kept, so that no command allocates it.
    list_accesses(command, accesses);
    for (const Access& access : accesses) validator.check_access(access);
  } catch (const Error& error) {
    fail(Failure::fault, "{} is invalid: {}", describe_command(program, index, command),
         error.what());
  }
}

}  // namespace tosim

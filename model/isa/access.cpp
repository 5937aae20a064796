#include "model/isa/access.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "model/base/rounding.h"
#include "model/isa/weight_format.h"

namespace tosim {
namespace {

/// Keeps the sums of a few such products far from overflow, whatever a command says.
int64_t bounded_product(int64_t count, int64_t stride) {
  constexpr int64_t kBound = int64_t{1} << 56;
  int64_t product = 0;
  if (__builtin_mul_overflow(count, stride, &product) || product > kBound || product < -kBound) {
    fail(Failure::fault, "{} steps of {} reach past any memory", count, stride);
  }
  return product;
}

/// Collects the axes of an operand in any order, and gives their canonical form.
class Footprint {
 public:
  Footprint(Space space, int64_t address, int64_t run_bytes)
      : space_(space), address_(address), run_bytes_(run_bytes), empty_(run_bytes <= 0) {}

  Footprint& axis(int64_t extent, int64_t stride) {
    empty_ = empty_ || extent <= 0;
    if (extent <= 1 || stride == 0) return *this;
    address_ += std::min<int64_t>(0, bounded_product(extent - 1, stride));
    int place = count_;
    ++count_;
    for (; place > 0 && axes_[place - 1].stride > std::abs(stride); --place) {
      axes_[place] = axes_[place - 1];
    }
    axes_[place] = {.extent = extent, .stride = std::abs(stride)};
    return *this;
  }

  Footprint& axes(const Dims& shape, const Dims& strides) {
    for (int index = 0; index < shape.size(); ++index) axis(shape[index], strides[index]);
    return *this;
  }

  /// The input coordinates that the windows along an axis touch. Where those are not evenly
  /// spaced, it takes the finest even spacing that has them all.
  Footprint& window_inputs(const WindowAxis& along) {
    if (along.outputs <= 0 || along.kernel <= 0) return axis(0, 0);
    const int64_t stride = along.outputs > 1 ? along.stride : 0;
    const int64_t dilation = along.kernel > 1 ? along.dilation : 0;
    const int64_t step = std::max<int64_t>(1, std::gcd(stride, dilation));
    const bool even = stride == 0 || dilation == 0 ||
                      (std::abs(dilation) == step && along.kernel >= std::abs(stride) / step) ||
                      (std::abs(stride) == step && along.outputs >= std::abs(dilation) / step);
    exact_ = exact_ && even;
    const int64_t slide = bounded_product(along.outputs - 1, stride);
    const int64_t spread = bounded_product(along.kernel - 1, dilation);
    int64_t first = along.origin + std::min<int64_t>(0, slide) + std::min<int64_t>(0, spread);
    const int64_t last = std::min(first + std::abs(slide) + std::abs(spread), along.inputs - 1);
    if (first < 0) first += round_up(-first, step);
    if (first > last) return axis(0, 0);
    address_ += bounded_product(first, along.input_stride);
    return axis((last - first) / step + 1, bounded_product(step, along.input_stride));
  }

  Footprint& partly() {
    exact_ = false;
    return *this;
  }

  void read_into(std::vector<Access>& accesses) const { append(false, accesses); }
  void write_into(std::vector<Access>& accesses) const { append(true, accesses); }

 private:
  struct StridedAxis {
    int64_t extent;
    int64_t stride;
  };

  void append(bool writes, std::vector<Access>& accesses) const {
    if (empty_) return;
    Access& access = accesses.emplace_back();
    access.space = space_;
    access.writes = writes;
    access.exact = exact_;
    access.address = address_;
    access.run_bytes = run_bytes_;
    for (int index = 0; index < count_; ++index) {
      const auto [extent, stride] = axes_[index];
      if (access.shape.empty() && stride <= access.run_bytes) {
        access.run_bytes += (extent - 1) * stride;
      } else if (!access.shape.empty() && stride % access.strides.back() == 0 &&
                 stride / access.strides.back() <= access.shape.back()) {
        access.shape.back() += (extent - 1) * (stride / access.strides.back());
      } else {
        access.shape.push_back(extent);
        access.strides.push_back(stride);
      }
    }
    std::reverse(access.shape.begin(), access.shape.end());
    std::reverse(access.strides.begin(), access.strides.end());
  }

  Space space_;
  int64_t address_;
  int64_t run_bytes_;
  bool empty_;
  bool exact_ = true;
  int count_ = 0;
  std::array<StridedAxis, Dims::kCapacity + 1> axes_;  // By ascending stride.
};

/// Turns an access that counts nibbles from `address` into one that counts bytes.
void halve(Access& access, int64_t address) {
  const int64_t first = floor_div(access.address, 2);
  if (std::any_of(access.strides.begin(), access.strides.end(),
                  [](int64_t stride) { return stride % 2 != 0; })) {
    access.run_bytes = access.end() - access.address;
    access.shape = {};
    access.strides = {};
    access.exact = false;
  }
  access.run_bytes = ceil_div(access.address + access.run_bytes, 2) - first;
  access.address = address + first;
  for (int64_t& stride : access.strides) stride /= 2;
}

class AccessLister {
 public:
  AccessLister(Space tile, std::vector<Access>& accesses) : tile_(tile), accesses_(accesses) {}

  void operator()(const WaitCommand& /*wait*/) const {}
  void operator()(const SignalCommand& /*signal*/) const {}
  void operator()(const RepeatCommand& /*repeat*/) const {}

  void operator()(const BranchCommand& branch) const {
    if (branch.when != BranchCommand::When::if_false) return;
    Footprint(kDram, branch.condition_address, 1).read_into(accesses_);
  }

  void operator()(const CopyCommand& copy) const {
    const int64_t source_bytes = copy.coded_bytes > 0 ? copy.coded_bytes : copy.run_bytes;
    Footprint(copy.source.space, copy.source.address, source_bytes)
        .axes(copy.shape, copy.source_strides)
        .read_into(accesses_);
    for (const Location& target : copy.targets) {
      Footprint(target.space, target.address, copy.run_bytes)
          .axes(copy.shape, copy.target_strides)
          .write_into(accesses_);
    }
  }

  void operator()(const FillCommand& fill) const {
    Footprint(fill.target.space, fill.target.address, fill.run_bytes)
        .axes(fill.shape, fill.target_strides)
        .write_into(accesses_);
  }

  void operator()(const IndexedCommand& indexed) const {
    if (indexed.rows <= 0) return;
    elements(indexed.index_address, Type::int32)
        .axis(indexed.rows, indexed.index_stride)
        .read_into(accesses_);
    Footprint rows(tile_, indexed.sram_address, indexed.run_bytes);
    rows.axis(indexed.rows, indexed.sram_stride);
    Footprint table(indexed.table_space(), indexed.table_address, indexed.run_bytes);
    table.axis(indexed.table_rows, indexed.table_stride).partly();
    const Footprint& source = indexed.scatter ? rows : table;
    const Footprint& target = indexed.scatter ? table : rows;
    source.read_into(accesses_);
    target.write_into(accesses_);
    if (indexed.scatter && indexed.marks_address >= 0) {
      Footprint marks(kDram, indexed.marks_address, indexed.table_rows);
      marks.partly().read_into(accesses_);
      marks.write_into(accesses_);
    }
  }

  void operator()(const MacCommand& mac) const {
    const Window& window = mac.window;
    const MacBatch batch = mac.batch.value_or(MacBatch{});
    if (mac.depth_multiplier > 0) {
      const int64_t first = mac.depth_phase / mac.depth_multiplier;
      const int64_t last = (mac.depth_phase + window.channels - 1) / mac.depth_multiplier;
      read_window(window, mac.input_type, first, last - first + 1, batch);
    } else {
      read_window(window, mac.input_type, 0, mac.input_channels, batch);
    }
    read_weights(mac, batch);
    read_scales(mac);
    if (mac.reads_bias()) read_channels(*mac.bias, window.channels);
    if (!mac.carry.last) return;
    if (mac.rescale) {
      read_channels(mac.rescale->multiplier, window.channels);
      read_channels(mac.rescale->shift, window.channels);
    }
    write_window(window, mac.output_type(), batch);
  }

  void operator()(const FourierCommand& fourier) const {
    const auto rectangle = [&](const Plane& plane, FourierPoint extent) {
      return elements(plane.address, Type::fp32)
          .axis(extent.y, plane.row_stride)
          .axis(extent.x, plane.column_stride);
    };
    rectangle(fourier.real, fourier.input_extent).read_into(accesses_);
    if (!fourier.transform.real_input) {
      rectangle(fourier.imaginary, fourier.input_extent).read_into(accesses_);
    }
    if (fourier.carry.last) rectangle(fourier.output, fourier.output_extent).write_into(accesses_);
  }

  void operator()(const ChainCommand& chain) const {
    for (const ChainInput& input : chain.inputs) {
      Footprint values = elements(input.address, input.type);
      if (input.kind == ChainInput::Kind::strided) {
        values.axes(chain.shape, input.strides).read_into(accesses_);
      } else if (input.kind == ChainInput::Kind::table) {
        values.axis(table_entries(input.type), size_bytes(input.type)).read_into(accesses_);
      }
    }
    elements(chain.output_address, chain.steps.back().op.output_type)
        .axes(chain.shape, chain.output_strides)
        .write_into(accesses_);
  }

  void operator()(const ReduceCommand& reduce) const {
    elements(reduce.input_address, reduce.op.input_type)
        .axes(reduce.shape, reduce.input_strides)
        .axis(reduce.length, reduce.length_stride)
        .read_into(accesses_);
    carry_state(reduce.carry, reduce.state_address, reduce.shape);
    if (!reduce.carry.last) return;
    elements(reduce.output_address, reduce.op.output_type)
        .axes(reduce.shape, reduce.output_strides)
        .write_into(accesses_);
  }

  void operator()(const PoolCommand& pool) const {
    const Window& window = pool.window;
    read_window(window, pool.op.input_type, 0, window.channels);
    const auto& [z, y, x] = window.axes;
    carry_state(pool.carry, pool.state_address, {z.outputs, y.outputs, x.outputs, window.channels});
    if (pool.carry.last) write_window(window, pool.op.output_type);
  }

  void operator()(const ResizeCommand& resize) const {
    elements(resize.input_address, resize.op.input_type)
        .axis(resize.y.inputs, resize.y.input_stride)
        .axis(resize.x.inputs, resize.x.input_stride)
        .axis(resize.channels, resize.input_channel_stride)
        .read_into(accesses_);
    elements(resize.output_address, resize.op.output_type)
        .axis(resize.y.outputs, resize.y.output_stride)
        .axis(resize.x.outputs, resize.x.output_stride)
        .axis(resize.channels, resize.output_channel_stride)
        .write_into(accesses_);
  }

 private:
  Footprint elements(int64_t address, Type type) const {
    return {tile_, address, size_bytes(type)};
  }

  void read_channels(const ChannelValues& values, int64_t channels) const {
    elements(values.address, values.type).axis(channels, values.stride).read_into(accesses_);
  }

  void read_window(const Window& window, Type type, int64_t first_channel, int64_t channels,
                   const MacBatch& batch = {}) const {
    const int64_t skipped = bounded_product(first_channel, window.input_channel_stride);
    Footprint input = elements(window.input_address + skipped, type);
    for (const WindowAxis& along : window.axes) input.window_inputs(along);
    input.axis(batch.count, batch.input_stride);
    input.axis(channels, window.input_channel_stride).read_into(accesses_);
  }

  void write_window(const Window& window, Type type, const MacBatch& batch = {}) const {
    Footprint output = elements(window.output_address, type);
    for (const WindowAxis& along : window.axes) output.axis(along.outputs, along.output_stride);
    output.axis(batch.count, batch.output_stride);
    output.axis(window.channels, window.output_channel_stride).write_into(accesses_);
  }

  void read_scales(const MacCommand& mac) const {
    const int64_t blocks = mac.input_channels / kScaleBlock;
    if (mac.input_scales) read_window(scale_window(mac), Type::fp8_ue8m0, 0, blocks);
    if (!mac.weight_scales) return;
    Footprint scales = elements(mac.weight_scales->address, Type::fp8_ue8m0);
    for (int axis = 0; axis < 3; ++axis)
      scales.axis(mac.window.axes[axis].kernel, mac.weight_scales->strides[axis]);
    scales.axis(blocks, mac.weight_scales->block_stride);
    scales.axis(mac.window.channels, mac.weight_scales->output_stride).read_into(accesses_);
  }

  void read_whole_records(const MacCommand& mac, const MacBatch& batch) const {
    const WeightFormat format = weight_format(mac);
    Footprint weights(tile_, mac.weight_address, format.bytes_of(mac.input_channels));
    for (int axis = 0; axis < 3; ++axis)
      weights.axis(mac.window.axes[axis].kernel, format.bytes_of(mac.weight_kernel_strides[axis]));
    weights.axis(mac.window.channels, format.bytes_of(mac.weight_output_stride));
    weights.axis(batch.count, batch.weight_stride).read_into(accesses_);
  }

  void read_weights(const MacCommand& mac, const MacBatch& batch) const {
    if (has_whole_records(mac)) return read_whole_records(mac, batch);
    const int64_t unit = size_bytes(mac.weight_type);
    Footprint weights(tile_, mac.packed_weights ? 0 : mac.weight_address, unit);
    for (int axis = 0; axis < 3; ++axis) {
      weights.axis(mac.window.axes[axis].kernel, mac.weight_kernel_strides[axis] * unit);
    }
    weights.axis(mac.input_channels, mac.weight_input_stride * unit);
    weights.axis(mac.window.channels, mac.weight_output_stride * unit);
    weights.axis(batch.count, batch.weight_stride);
    const size_t before = accesses_.size();
    weights.read_into(accesses_);
    if (mac.packed_weights && accesses_.size() > before) {
      halve(accesses_.back(), mac.weight_address);
    }
  }

  void carry_state(Carry carry, int64_t address, const Dims& shape) const {
    if (carry.first && carry.last) return;
    int64_t bytes = sizeof(ReduceState);
    for (const int64_t extent : shape) bytes = bounded_product(extent, bytes);
    const Footprint state(tile_, address, bytes);
    if (!carry.first) state.read_into(accesses_);
    if (!carry.last) state.write_into(accesses_);
  }

  Space tile_;
  std::vector<Access>& accesses_;
};

}  // namespace

void list_accesses(const Command& command, std::vector<Access>& accesses) {
  accesses.clear();
  std::visit(AccessLister(command.queue.tile, accesses), command.operation);
}

}  // namespace tosim

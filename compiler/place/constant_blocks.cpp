#include "compiler/place/constant_blocks.h"

#include <algorithm>

#include "model/base/rounding.h"
#include "model/cost/memory_cost.h"
#include "model/isa/weight_codec.h"
#include "model/tensor/elements.h"

namespace tosim {
namespace {

/// Each block is a segment of the program, so a constant of more than this many stays whole.
constexpr int64_t kMostPackedBlocks = 1 << 16;

/// The same elements with as few axes as they allow.
View merged(const View& view) { return Frame(view, 0, 1).elements; }

/// How many elements of a merged view lie side by side.
int64_t run_length(const View& view) {
  return !view.shape.empty() && view.strides.back() == 1 ? view.shape.back() : 1;
}

/// A run should fill a burst and, in a banked DRAM, a row of each channel.
int64_t least_run_bytes(const Config& config) {
  const bool has_rows = is_banked(config, program_space(config));
  const int64_t page_bytes = has_rows ? config.dram.row_bytes * config.dram.channels : 0;
  return std::max(config.dma.burst_bytes, page_bytes);
}

/// Unlike Bytes::span(), this does not leave deferred bytes in memory.
std::vector<uint8_t> copy_of(const Bytes& bytes) {
  std::vector<uint8_t> copy(bytes.size());
  bytes.read(0, copy);
  return copy;
}

}  // namespace

bool is_worth_packing(const Storage& storage, const Layer& layer, const Mapping& mapping,
                      const Operand& input, const Config& config) {
  const auto slides = [](const AxisMap& map) {
    return map.kernel || map.reach > 0 || map.origin != 0;
  };
  if (std::any_of(input.axes.begin(), input.axes.end(), slides)) return false;
  const Box first_box{.origin = Dims::filled(layer.loops.size(), 0), .extent = mapping.block};
  const View block = merged(reach_of(input, first_box).view);
  const int64_t run = run_length(block);
  const bool has_short_runs =
      run < block.shape.product() && run * storage.element_bytes < least_run_bytes(config);
  return (has_short_runs || storage.coded_share) &&
         storage.count / block.shape.product() <= kMostPackedBlocks;
}

std::vector<View> blocks_of(const Layer& layer, const Mapping& mapping, const Operand& input) {
  const int loop_count = layer.loops.size();
  const uint32_t moving_loops = input.loop_mask();
  Dims counts = Dims::filled(loop_count, 1);
  for (int loop = 0; loop < loop_count; ++loop) {
    if ((moving_loops & (1U << loop)) != 0)
      counts[loop] = ceil_div(layer.loops[loop], mapping.block[loop]);
  }

  std::vector<View> blocks;
  blocks.reserve(counts.product());
  Dims index = Dims::filled(loop_count, 0);
  Box box{.origin = index, .extent = mapping.block};
  do {
    for (int loop = 0; loop < loop_count; ++loop) {
      box.origin[loop] = index[loop] * mapping.block[loop];
      box.extent[loop] = std::min(mapping.block[loop], layer.loops[loop] - box.origin[loop]);
    }
    blocks.push_back(sorted(reach_of(input, box).view));
  } while (advance(index, counts));
  return blocks;
}

Bytes packed_bytes(const Storage& storage, const View& block) {
  View runs = merged(block);
  const int64_t length = run_length(runs);
  if (length > 1) runs.shape.back() = 1;
  const int64_t run_bytes = length * storage.element_bytes;
  const auto copy_runs = [runs, run_bytes, element_bytes = storage.element_bytes,
                          source = storage.data](int64_t first, std::span<uint8_t> bytes) {
    Dims index(position_of(Shape(runs.shape.begin(), runs.shape.end()), first));
    for (size_t done = 0; done < bytes.size(); done += run_bytes) {
      source.read((runs.offset + dot(index, runs.strides)) * element_bytes,
                  bytes.subspan(done, run_bytes));
      advance(index, runs.shape);
    }
  };
  return deferred_records(runs.shape.product(), run_bytes, copy_runs);
}

std::optional<Bytes> compressed_bytes(const Bytes& plain, int64_t element_bytes) {
  const int64_t size_bytes = coded_size_bytes(copy_of(plain), element_bytes);
  if (size_bytes >= plain.size()) return std::nullopt;
  const Bytes code = Bytes::deferred(size_bytes, [=](int64_t /*offset*/, std::span<uint8_t> all) {
    std::ranges::copy(encode_weights(copy_of(plain), element_bytes), all.begin());
  });
  // A code can only be made whole, so it is kept once any part of it has been read.
  return Bytes::deferred(size_bytes, [code](int64_t offset, std::span<uint8_t> part) {
    std::ranges::copy(code.span().subspan(offset, part.size()), part.begin());
  });
}

}  // namespace tosim

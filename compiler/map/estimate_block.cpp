// The estimator's first half: whether a block is allowed, and what one command and its operands
// cost.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "compiler/map/estimate.h"
#include "model/isa/weight_format.h"

namespace tosim {
namespace {

/// Inputs that are loaded whole leave one part in this many of the SRAM for the other operands'
/// blocks, as NVDLA leaves one of its 32 banks, and at least room for the smallest of those.
constexpr int64_t kPartsBesideWholeInputs = 32;
constexpr int64_t kLeastBlockBytes = 256;

double real(int64_t count) { return static_cast<double>(count); }

}  // namespace

int64_t InheritedBlocks::extent_along(int64_t stride) const {
  // The axis runs within the outermost written axis whose stride is no larger than its own.
  for (int axis = 0; axis < first_block.rank(); ++axis) {
    if (first_block.strides[axis] > stride) continue;
    return std::max<int64_t>(1, first_block.shape[axis] * first_block.strides[axis] / stride);
  }
  return 1;
}

Estimator::Estimator(const Network& network, const Layer& layer, const Config& config,
                     const LayerContext& context, std::span<const InheritedBlocks> inherited)
    : layer_(layer),
      config_(config),
      context_(context),
      pixel_loops_(layer.parallel_loops - (context.deals_rows ? 0 : 1)) {
  const auto add_flow = [&](const Operand& operand, bool on_chip, bool is_in_l2) {
    const Storage& storage = network.storages[operand.view.storage];
    const bool is_constant = storage.kind == Storage::Kind::constant;
    const Space external = is_constant ? program_space(config) : kDram;
    flows_.push_back({.operand = &operand,
                      .element_bytes = storage.element_bytes,
                      .storage_order = storage_order(operand.view),
                      .loop_mask = operand.loop_mask(),
                      .on_chip = on_chip,
                      .memory = is_in_l2 ? kL2 : external,
                      .coded_share = storage.coded_share,
                      .is_constant = is_constant,
                      .channels = storage.channels});
  };
  for (size_t input = 0; input < layer.inputs.size(); ++input)
    add_flow(layer.inputs[input], context.is_on_chip(input), context.is_in_l2(input));
  for (const InheritedBlocks& blocks : inherited) flows_[blocks.input].inherited = &blocks;
  if (layer.output) {
    output_ = plain_operand(*layer.output);
    add_flow(output_, context.output_stays, context.output_in_l2);
  }
  if (layer.as<MacKernel>() != nullptr) choose_whole_inputs(network);
}

/// Where the config forbids streaming a product's input or its weights, they are loaded whole if
/// they fit. A batch of products still loads the next while it works on one.
void Estimator::choose_whole_inputs(const Network& network) {
  if (layer_.loops[MacKernel::kBatchLoop] > 1) return;
  const std::array may_stream = {config_.compiler.stream_inputs, config_.compiler.stream_weights};
  const int64_t reserve_bytes =
      std::max(kLeastBlockBytes, context_.free_bytes / kPartsBesideWholeInputs);
  int64_t room_bytes = std::min(context_.free_bytes, config_.sram.size_bytes) - reserve_bytes;
  for (const size_t input : {1, 0}) {
    OperandFlow& flow = flows_[input];
    if (may_stream[input] || flow.on_chip) continue;
    const Storage& storage = network.storages[flow.operand->view.storage];
    const int64_t elements = whole_of(*flow.operand, storage).shape.product();
    const int64_t bytes = aligned(elements * flow.element_bytes);
    if (bytes > room_bytes) continue;
    room_bytes -= bytes;
    flow.whole_elements = elements;
  }
}

int64_t Estimator::aligned(int64_t bytes) const {
  // The alignment is a power of two, and a mask spares the search a division for each operand.
  const int64_t alignment = buffer_alignment(config_);
  return (bytes + alignment - 1) & -alignment;
}

int64_t Estimator::block_bytes(const OperandFlow& flow, const Dims& block) const {
  if (flow.whole_elements > 0) return aligned(flow.whole_elements * flow.element_bytes);
  int64_t bytes = flow.element_bytes;
  for (int axis = 0; axis < flow.operand->view.rank(); ++axis)
    bytes *= largest_extent(*flow.operand, axis, block);
  return aligned(bytes);
}

/// The vector unit keeps the state of an unfinished reduction in SRAM.
int64_t Estimator::state_bytes(const Dims& block) const {
  if (layer_.as<ReduceKernel>() == nullptr && layer_.as<PoolKernel>() == nullptr) return 0;
  const int parallel = layer_.parallel_loops;
  const bool is_split =
      product(block, parallel, block.size()) < product(layer_.loops, parallel, block.size());
  if (!is_split) return 0;
  return aligned(product(block, 0, parallel) * int64_t{sizeof(ReduceState)});
}

int64_t Estimator::least_bytes(const Dims& block) const {
  int64_t bytes = state_bytes(block);
  for (const OperandFlow& flow : flows_) bytes += block_bytes(flow, block);
  return bytes;
}

bool Estimator::allows(const Dims& block) const {
  const auto* mac = layer_.as<MacKernel>();
  const bool on_array = mac != nullptr || layer_.as<FourierKernel>() != nullptr;
  const bool takes_one_batch =
      (on_array && (mac == nullptr || mac->command.packed_weights || mac->command.has_scales())) ||
      layer_.as<ResizeKernel>() != nullptr || layer_.as<IndexedKernel>() != nullptr;
  if (takes_one_batch && block[0] > 1) return false;
  const bool splits_a_record =
      mac != nullptr && block.back() % input_channel_unit(mac->command) != 0;
  if (splits_a_record) return false;

  // The terms stay in row-major order only if each loop outside a cut one takes a single step.
  const bool must_keep_order = mac == nullptr || is_float(mac->command.accumulator_type);
  bool outer_takes_several = false;
  bool is_split = false;
  for (int loop = layer_.parallel_loops; loop < block.size(); ++loop) {
    if (block[loop] < layer_.loops[loop]) {
      if (must_keep_order && outer_takes_several) return false;
      is_split = true;
    }
    if (block[loop] > 1) outer_takes_several = true;
  }
  if (!on_array || !is_split) return true;
  if (block[0] > 1) return false;

  // Between the commands of a split reduction, all the block's sums wait in the accumulators.
  const Type sum_type = mac != nullptr ? mac->command.accumulator_type : Type::fp32;
  const int64_t sums = product(block, 0, layer_.parallel_loops);
  return sums * accumulator_bytes(sum_type) <= config_.accumulator.size_bytes;
}

/// Whether the block's innermost loop goes across the order in which the operand lies in SRAM.
bool Estimator::is_shuffled(const OperandFlow& flow, const Dims& block) const {
  int inner_loop = layer_.parallel_loops - 1;
  while (inner_loop > 0 && block[inner_loop] == 1) --inner_loop;
  if (block[inner_loop] == 1 || ((flow.loop_mask >> inner_loop) & 1) == 0) return false;
  for (int place = flow.storage_order.size() - 1; place >= 0; --place) {
    const int axis = static_cast<int>(flow.storage_order[place]);
    if (largest_extent(*flow.operand, axis, block) > 1)
      return flow.operand->axes[axis].loop != inner_loop;
  }
  return false;
}

MacWork Estimator::array_work(const MacKernel& mac, const Dims& block) const {
  const View& input = layer_.inputs[0].view;
  return {
      .rate_cycles = mac_rate_cycles(config_, multiplied_type(mac.command)),
      .sum_bytes = accumulator_bytes(mac.command.accumulator_type),
      .depthwise = mac.command.depth_multiplier > 0,
      .positions = product(block, MacKernel::kDepthLoop, MacKernel::kOutputChannelLoop),
      .kernel_positions = product(block, MacKernel::kKernelDepthLoop, MacKernel::kInputChannelLoop),
      .input_channels = block[MacKernel::kInputChannelLoop],
      .output_channels = block[MacKernel::kOutputChannelLoop],
      .transposes_input = input.shape.back() > 1 && std::abs(input.strides.back()) > 1,
      .is_sparse = mac.command.sparse_group > 0,
      .products = block[MacKernel::kBatchLoop]};
}

VectorWork Estimator::lane_work(const Dims& block) const {
  const int64_t outputs = product(block, 0, layer_.parallel_loops);
  const int64_t terms = product(block, layer_.parallel_loops, block.size());
  if (const auto* resize = layer_.as<ResizeKernel>())
    return resize_work(config_, resize->op, outputs);
  if (const auto* chain = layer_.as<ChainKernel>()) {
    VectorWork work = chain_work(config_, chain->steps, outputs);
    for (const OperandFlow& flow : flows_) {
      if (is_shuffled(flow, block)) work.shuffled_elements += outputs;
    }
    return work;
  }
  if (const auto* reduce = layer_.as<ReduceKernel>()) {
    VectorWork work = reduction_work(config_, reduce->op, outputs, terms, /*finishes=*/true);
    if (!work.spreads_terms && is_shuffled(flows_[0], block))
      work.shuffled_elements = outputs * terms;
    return work;
  }

  constexpr int kRowAxis = 1;
  constexpr int kColumnAxis = 2;
  constexpr int kChannelAxis = 3;
  const Operand& image = layer_.inputs[0];
  const auto window_along = [&](int axis) {
    const AxisMap& map = image.axes[axis];
    return WindowAxis{.outputs = block[axis], .kernel = block[*map.kernel], .stride = map.stride};
  };
  VectorWork work =
      reduction_work(config_, layer_.as<PoolKernel>()->op, outputs, terms, /*finishes=*/true);
  work.pooled_inputs =
      pooled_inputs(config_, {.input_rows = block[0] * largest_extent(image, kRowAxis, block),
                              .input_columns = largest_extent(image, kColumnAxis, block),
                              .channels = block[kChannelAxis],
                              .element_bytes = flows_[0].element_bytes,
                              .y = window_along(kRowAxis),
                              .x = window_along(kColumnAxis)});
  return work;
}

/// A unit is no faster than the banks that it reads and writes.
Cost Estimator::compute_cost(const Dims& block) const {
  Cost cost = unit_cost(block);
  int64_t bank_cycles = 0;
  if (const auto* mac = layer_.as<MacKernel>()) {
    bank_cycles = sram_cycles(config_, array_work(*mac, block), mac->command);
  } else {
    bank_cycles = sram_cycles(config_, least_bytes(block));
  }
  cost.busy_cycles = std::max(cost.busy_cycles, bank_cycles);
  return cost;
}

Cost Estimator::unit_cost(const Dims& block) const {
  const int64_t outputs = product(block, 0, layer_.parallel_loops);
  const int64_t terms = product(block, layer_.parallel_loops, block.size());
  if (const auto* mac = layer_.as<MacKernel>()) {
    // Of the steps of a cut reduction only the last has outputs, so the others make up for it.
    MacWork work = array_work(*mac, block);
    const Cost last = mac_cost(config_, work);
    if (blocks_.reduction == 1) return last;
    work.ends_reduction = false;
    const int64_t earlier_cycles = (blocks_.reduction - 1) * mac_cost(config_, work).busy_cycles;
    return {.busy_cycles = (earlier_cycles + last.busy_cycles) / blocks_.reduction,
            .latency_cycles = last.latency_cycles};
  }
  if (const auto* fourier = layer_.as<FourierKernel>()) {
    const FourierCommand command{.transform = fourier->transform,
                                 .input_extent = {.y = 1, .x = terms},
                                 .output_extent = {.y = 1, .x = outputs}};
    return mac_cost(config_, mac_work(config_, command));
  }
  const int64_t element_bytes = flows_.back().element_bytes;
  if (layer_.as<IndexedKernel>() != nullptr) {
    return transfer_cost(config_, {.count = block[1], .bytes = block[2] * element_bytes}, kDram);
  }
  if (layer_.as<MoveKernel>() != nullptr || layer_.as<FillKernel>() != nullptr) {
    const Runs run{.bytes = outputs * element_bytes, .alignment_bytes = config_.dma.burst_bytes};
    return transfer_cost(config_, run, /*memory=*/std::nullopt);
  }
  if (layer_.as<PadKernel>() != nullptr)
    return vector_cost(config_, {.outputs = outputs, .terms = 2});
  return vector_cost(config_, lane_work(block));
}

/// On how many tiles the inherited blocks lie that one block of an operand meets, on average. Its
/// innermost axis is taken for the earlier layer's channels.
double Estimator::count_source_tiles(const OperandFlow& flow, const Dims& block) {
  const View& view = flow.operand->view;
  ByLoopKind<double> met;
  for (int axis = 0; axis < view.rank(); ++axis) {
    const int64_t extent = largest_extent(*flow.operand, axis, block);
    if (extent == 1) continue;
    const int64_t left_extent = flow.inherited->extent_along(std::abs(view.strides[axis]));
    const int64_t straddled = extent + left_extent - std::gcd(extent, left_extent);
    const double blocks = std::min(real(straddled) / real(left_extent),
                                   real(ceil_div(view.shape[axis], left_extent)));
    (axis == flow.storage_order.back() ? met.channel : met.pixel) *= blocks;
  }
  return std::min(met.pixel, real(flow.inherited->pixel_ways)) *
         std::min(met.channel, real(flow.inherited->channel_ways));
}

/// `counts` has the number of blocks along each loop.
void Estimator::describe_block(OperandFlow& flow, const Dims& block, const Dims& counts) const {
  // From the innermost axis outwards, axes lengthen one run until the first that leaves a gap.
  int64_t run_elements = 1;
  int64_t runs = 1;
  int64_t run_stride = 0;
  for (int place = flow.storage_order.size() - 1; place >= 0; --place) {
    const int axis = static_cast<int>(flow.storage_order[place]);
    const int64_t extent = largest_extent(*flow.operand, axis, block);
    if (runs == 1 && std::abs(flow.operand->view.strides[axis]) == run_elements) {
      run_elements *= extent;
    } else {
      if (runs == 1) run_stride = std::abs(flow.operand->view.strides[axis]);
      runs *= extent;
    }
  }
  const bool is_whole = flow.whole_elements > 0;
  const int64_t elements = is_whole ? flow.whole_elements : runs * run_elements;
  if (flow.is_constant || is_whole) {  // The compiler can lay a constant's blocks out in one piece.
    run_elements = elements;
    runs = 1;
  }
  const bool is_padded = config_.dma.pad_channels && !flow.on_chip;
  if (is_padded && flow.channels > 0 && run_elements > flow.channels) {
    runs *= ceil_div(run_elements, flow.channels);
    run_elements = flow.channels;
  }
  flow.bytes = aligned(elements * flow.element_bytes);

  // In DRAM, runs are taken to be aligned to the largest power of two that divides their length.
  const int64_t run_bytes = run_elements * flow.element_bytes;
  const Runs loaded{
      .count = runs,
      .bytes = std::llround(std::ceil(real(run_bytes) * flow.coded_share.value_or(1))),
      .alignment_bytes =
          flow.on_chip || is_padded ? config_.dma.burst_bytes : run_bytes & -run_bytes,
      .stride_bytes = runs > 1 ? run_stride * flow.element_bytes : 0};
  const Cost cost =
      transfer_cost(config_, loaded, flow.on_chip ? std::nullopt : std::optional(flow.memory));
  const int64_t decode_cycles =
      flow.coded_share ? run_bytes / config_.dma.decode_bytes_per_cycle : 0;
  flow.link_cycles = real(std::max(cost.busy_cycles, decode_cycles));
  flow.memory_cycles = real(cost.memory_cycles);
  flow.staged_cycles = real(loaded.count * loaded.bytes) / config_.l2.bytes_per_cycle;

  flow.variants = {};
  for (int loop = 0; loop < block.size(); ++loop) {
    const bool moves_it = !is_whole && ((flow.loop_mask >> loop) & 1) != 0;
    if (moves_it) flow.variants.of_loop(loop, pixel_loops_, layer_.parallel_loops) *= counts[loop];
  }

  if (flow.inherited != nullptr) flow.source_tiles = count_source_tiles(flow, block);
  flow.matches_inherited = false;
  if (flow.inherited != nullptr && elements == flow.inherited->first_block.shape.product()) {
    const View first_block = reach_of(*flow.operand, box_at_origin(block)).view;
    flow.matches_inherited = sorted_and_merged(first_block) == flow.inherited->first_block;
  }
}

void Estimator::choose_block(const Dims& block) {
  Dims counts = block;
  blocks_ = {};
  fullness_ = {};
  for (int loop = 0; loop < block.size(); ++loop) {
    const int64_t extent = layer_.loops[loop];
    counts[loop] = block[loop] == extent ? 1 : ceil_div(extent, block[loop]);
    blocks_.of_loop(loop, pixel_loops_, layer_.parallel_loops) *= counts[loop];
    fullness_.of_loop(loop, pixel_loops_, layer_.parallel_loops) *=
        real(extent) / real(counts[loop] * block[loop]);
  }
  block_pixels_ = product(block, 0, pixel_loops_);
  state_bytes_ = state_bytes(block);
  compute_ = compute_cost(block);
  for (OperandFlow& flow : flows_) describe_block(flow, block, counts);
}

}  // namespace tosim

#include "compiler/candidate.h"

#include "compiler/layer_records.h"
#include "compiler/sync/emit.h"

namespace tosim {
namespace {

/// The stream starts on a boundary of the default DMA burst, so that it is fetched in whole bursts.
constexpr int64_t kStreamAlignmentBytes = 256;

/// The graph's inputs or outputs, each with the address of its storage.
std::vector<ProgramTensor> placed_tensors(const Graph& graph, const std::vector<TensorId>& ids,
                                          const std::vector<StorageId>& storages,
                                          DramLayout& dram) {
  std::vector<ProgramTensor> placed;
  for (size_t number = 0; number < ids.size(); ++number) {
    const Tensor& tensor = graph.tensors[ids[number]];
    placed.push_back({.tensor = {.name = tensor.name, .type = tensor.type, .shape = tensor.shape},
                      .address = dram.locate({.storage = storages[number]}).offset});
  }
  return placed;
}

void check_size(std::string_view key, int64_t size_bytes, int64_t needed_bytes,
                std::string_view contents) {
  if (size_bytes == 0 || needed_bytes <= size_bytes) return;
  fail(Failure::bad_input, "{} is too small: {} need {} bytes, and {} are available", key, contents,
       needed_bytes, size_bytes);
}

}  // namespace

Program emit_program(const Graph& graph, const Config& config, Candidate& candidate,
                     int64_t inferences) {
  const Network& network = *candidate.network;
  PlacedNetwork& placement = candidate.placement;
  Program program{
      .config = config,
      .stream_address = round_up(placement.dram.end_address(), kStreamAlignmentBytes),
      .constant_bytes = placement.dram.constant_bytes(),
      .constants = placement.dram.segments,
      .inputs = placed_tensors(graph, graph.main().inputs, network.inputs, placement.dram),
      .outputs = placed_tensors(graph, graph.main().outputs, network.outputs, placement.dram),
      .inferences = inferences,
      .peak_activation_bytes = placement.dram.peak_activation_bytes(),
      .layers = make_records(network, candidate.plan, placement),
      .intermediates = network.intermediates,
      .blocks = placement.blocks,
      .buffers = placement.buffers};
  const std::vector<int64_t>& cycles =
      candidate.timed_cycles.empty() ? candidate.timeline.layer_cycles : candidate.timed_cycles;
  for (size_t number = 0; number < program.layers.size(); ++number)
    program.layers[number].predicted_cycles = cycles[number];
  emit_stream(placement.tasks, candidate.timeline, program);
  return program;
}

void check_memory_sizes(const Program& program, const OmittedBytes& omitted) {
  const Config& config = program.config;
  const int64_t read_only_bytes =
      program.constant_bytes + program.stream.size() + omitted.constants;
  const int64_t working_bytes =
      program.stream_address - program.constant_bytes + omitted.inputs_and_outputs;
  if (program_space(config) == kDram) {
    return check_size("dram.size", config.dram.size_bytes, read_only_bytes + working_bytes,
                      "the constants, commands and activations");
  }
  check_size("flash.size", config.flash.size_bytes, read_only_bytes, "the constants and commands");
  check_size("dram.size", config.dram.size_bytes, working_bytes,
             "the inputs, outputs and activations");
}

}  // namespace tosim

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/bytes.h"
#include "model/base/decoder_facts.h"
#include "model/base/dims.h"
#include "model/config/config.h"
#include "model/tensor/input_domain.h"
#include "model/tensor/scaling.h"
#include "model/tensor/tensor.h"

namespace tosim {

/// A dense tensor in DRAM. It has no data here.
struct ProgramTensor {
  Tensor tensor;
  int64_t address = 0;
  InputDomain domain;              ///< Of an input: what to draw when the user gives no values.
  std::optional<Scaling> scaling;  ///< If its source model says what its integers stand for.
};

struct ConstantSegment {
  int64_t address = 0;
  Bytes data;
};

/// What the compiler says about a layer: the operators that it runs as one.
struct LayerRecord {
  std::string name;
  std::vector<std::string> operators;
  int64_t predicted_cycles = 0;
  std::string tiling;     ///< The mapping that was chosen.
  std::string runner_up;  ///< The next best, with both estimates; empty if there was none.
  std::string placement;  ///< Where its operands and its result live.
  /// For how many alike layers it stands in a shortened model, which is never stored.
  int64_t repeats = 1;
};

/// Says which elements of a graph tensor a command makes, for messages and for --check. Element
/// `index` of `shape`, which in row-major order is the order of the command's own outputs, is
/// element `offset + dot(index, strides)` of the tensor.
struct BlockRecord {
  int64_t command = 0;
  int32_t tensor = 0;  ///< An index into Program::intermediates.
  int64_t offset = 0;
  Dims shape;
  Dims strides;
};

/// SRAM that is in use from the start of one command until another retires.
struct BufferRecord {
  int32_t tile = 0;
  int64_t size_bytes = 0;
  int64_t first_command = 0;
  int64_t last_command = 0;
};

/// A compiled graph. Its DRAM holds, from address 0: the constants, which no command writes; the
/// inputs, outputs and working memory; and the command stream.
struct Program {
  Config config;  ///< What it was compiled for.
  Bytes stream;
  int64_t command_count = 0;
  int64_t stream_address = 0;
  int64_t constant_bytes = 0;              ///< Where the constants end.
  std::vector<ConstantSegment> constants;  ///< In address order. One access stays in one segment.
  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
  int64_t inferences = 1;
  /// The most that live activations take outside the tiles' SRAM.
  int64_t peak_activation_bytes = 0;

  std::vector<LayerRecord> layers;
  std::vector<Tensor> intermediates;  ///< Names, types and shapes only.
  std::vector<BlockRecord> blocks;    ///< In command order.
  std::vector<BufferRecord> buffers;
  std::optional<DecoderFacts> decoder;    ///< Of a language model.
  std::vector<std::string> left_to_host;  ///< The source model's operators that it does not run.
};

}  // namespace tosim

#include "model/cost/mac_engine.h"

#include <algorithm>
#include <bit>

#include "model/base/error.h"
#include "model/base/rounding.h"
#include "model/config/config_keys.h"

namespace tosim {
namespace {

/// NVDLA's largest configuration finishes 16 outputs a cycle behind its 32 columns.
constexpr double kUsualColumnsPerOutput = 2;

/// Besides a tree's levels: the broadcast of the inputs, and the multipliers.
constexpr int64_t kStagesBeforeTree = 2;

MacEngine systolic_array(const Config::MacArray& array) {
  const int64_t cells = array.rows * array.cols;
  // Operands enter skewed, so the far corner works this long after the near one.
  const int64_t skew_cycles = (array.rows - 1) + (array.cols - 1);
  return {.dataflow = array.dataflow,
          .load_cycles = ceil_div(array.rows, array.load_rows_per_cycle),
          .fill_cycles = skew_cycles,
          .input_registers = cells,
          .sum_registers = cells,
          .wide_adders = cells};
}

/// Its weights stay, and are loaded a column at a time.
MacEngine adder_trees(const Config::MacArray& array) {
  const auto levels = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(array.rows - 1)));
  return {.dataflow = Dataflow::weight_stationary,
          .load_cycles = ceil_div(array.cols, array.load_rows_per_cycle),
          .fill_cycles = kStagesBeforeTree + levels,
          .drains_every_column = true,
          .input_registers = array.rows,
          .sum_registers = array.cols,
          .wide_adders = array.cols};
}

}  // namespace

MacEngine mac_engine_of(const Config& config) {
  const Config::MacArray& array = config.mac_array;
  MacEngine engine =
      array.engine == EngineKind::systolic ? systolic_array(array) : adder_trees(array);
  engine.weight_registers = array.rows * array.cols * (array.overlap_weight_loads ? 2 : 1);
  const double usual_rate = std::max(1.0, static_cast<double>(array.cols) / kUsualColumnsPerOutput);
  engine.outputs_per_cycle = array.outputs_per_cycle > 0 ? array.outputs_per_cycle : usual_rate;
  return engine;
}

Type multiplied_type(const MacCommand& mac) {
  const auto either_is = [&](Type type) {
    return mac.input_type == type || mac.weight_type == type;
  };
  if (!is_float(mac.input_type)) return mac.input_type;
  if (either_is(Type::fp32) || (either_is(Type::fp16) && either_is(Type::bf16))) return Type::fp32;
  if (either_is(Type::fp16)) return Type::fp16;
  if (either_is(Type::bf16)) return Type::bf16;
  if (!either_is(Type::mxint8)) return mac.input_type;
  return mac.input_type == mac.weight_type ? Type::int8 : Type::bf16;
}

CellType cell_type_for(Type input_type) {
  if (!is_float(input_type)) return size_bytes(input_type) == 1 ? CellType::int8 : CellType::int16;
  if (size_bytes(input_type) == 1) return CellType::fp8;
  if (input_type == Type::bf16) return CellType::bf16;
  return input_type == Type::fp16 ? CellType::fp16 : CellType::fp32;
}

int64_t mac_rate_cycles(const Config& config, CellType type) {
  const Config::MacArray& array = config.mac_array;
  switch (type) {
    case CellType::int8:
      return array.int8_cycles;
    case CellType::int16:
      return array.int16_cycles;
    case CellType::fp8:
      return array.fp8_cycles;
    case CellType::bf16:
    case CellType::fp16:
      return array.fp16_cycles;
    case CellType::fp32:
      break;
  }
  return array.fp32_cycles;
}

void require_cell_type(const Config& config, Type input_type, std::string_view user) {
  const CellType type = cell_type_for(input_type);
  if (config.mac_array.has(type)) return;
  constexpr std::string_view kKey = "mac_array.types";
  fail(Failure::bad_input, "{} multiplies {}, but {} is {}; add {} to it, or use another model",
       user, name_of(input_type), kKey, config_value_text(config, kKey),
       config_key(kKey).choices[static_cast<size_t>(type)]);
}

}  // namespace tosim

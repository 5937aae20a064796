#include "model/isa/disassembly.h"

#include <array>

#include "model/base/spelling.h"
#include "model/isa/command_fields.h"
#include "model/isa/encoding.h"

namespace tosim {
namespace {

std::string_view name_of(BranchCommand::When when) {
  return std::array{"never", "always", "if_false"}[static_cast<size_t>(when)];
}

std::string_view name_of(ChainInput::Kind kind) {
  return std::array{"strided", "immediate", "table"}[static_cast<size_t>(kind)];
}

/// Writes `name=value` for each field that is not at its usual value. Addresses of 0 and the
/// functions of steps are shown all the same.
class FieldPrinter {
 public:
  const std::string& text() const { return text_; }

  template <typename Value>
  void number(const char* name, Value value, std::type_identity_t<Value> usual = {}) {
    constexpr bool kFunction =
        std::is_same_v<Value, ElementFunction> || std::is_same_v<Value, ReduceFunction>;
    if constexpr (kFunction) {
      add("", name_of(value));
    } else if (value == usual) {
      return;
    } else if constexpr (std::is_enum_v<Value>) {
      add(name, name_of(value));
    } else if constexpr (std::is_same_v<Value, bool>) {
      add("", value ? name : fmt::format("not_{}", name));
    } else {
      add(name, std::to_string(value));
    }
  }
  void address(const char* name, int64_t value, int64_t usual = 0) {
    if (value != usual || usual == 0) add(name, fmt::format("{:#x}", value));
  }
  void scalar(const char* name, Scalar value, Type type) {
    if (value == Scalar{}) return;
    add(name, is_float(type) ? fmt::format("{}", value.real()) : std::to_string(value.integer));
  }
  void location(const char* name, const Location& value) { add(name, to_text(value)); }
  void shape(const char* name, const Dims& dims) {
    std::string values;
    for (const int64_t value : dims)
      values += fmt::format("{}{}", values.empty() ? "" : ",", value);
    if (!values.empty()) add(name, "[" + values + "]");
  }
  void strides(const char* name, const Dims& dims, const Dims& /*shape*/) { shape(name, dims); }
  void group(const char* name, const auto& value) {
    FieldPrinter inner;
    visit_fields(inner, value);
    if (!inner.text_.empty()) add(name, "{" + inner.text_ + "}");
  }
  void optional(const char* name, const auto& value) {
    if (value) group(name, *value);
  }
  template <typename Value>
  void list(const char* name, const std::vector<Value>& values) {
    std::string items;
    for (const Value& value : values) {
      FieldPrinter inner;
      inner.item(value);
      items += (items.empty() ? "" : "; ") + inner.text_;
    }
    add(name, "[" + items + "]");
  }

 private:
  void item(const Location& target) { location("", target); }
  void item(const ChainInput& input) {
    if (input.kind != ChainInput::Kind::immediate) return visit_fields(*this, input);
    add("", name_of(input.type));
    if (input.immediate == Scalar{}) {
      add("", "0");
    } else {
      scalar("", input.immediate, input.type);
    }
  }
  void item(const ChainStep& step) {
    visit_fields(*this, step.op);
    for (int index = 0; index < argument_count(step.op.function); ++index) {
      add("", fmt::format("%{}", step.arguments[index]));
    }
  }
  void add(std::string_view name, std::string_view value) {
    if (!text_.empty()) text_ += ' ';
    if (!name.empty()) text_.append(name).append("=");
    text_ += value;
  }

  std::string text_;
};

bool has_queue(const Command& command) {
  return !std::holds_alternative<BranchCommand>(command.operation) &&
         !std::holds_alternative<RepeatCommand>(command.operation);
}

bool has_layer(const Program& program, int64_t layer) {
  return layer >= 0 && layer < std::ssize(program.layers);
}

std::string memory_map(const Program& program) {
  std::string text = "DRAM\n";
  const auto add_row = [&](int64_t address, int64_t size, const std::string& what) {
    text += fmt::format("  {:#010x} {:>12} bytes  {}\n", address, size, what);
  };
  const auto add_tensors = [&](const char* role, const std::vector<ProgramTensor>& tensors) {
    for (const auto& [tensor, address, domain, scaling] : tensors) {
      add_row(address, tensor.byte_count(),
              fmt::format("{} {} {} {}", role, quote(tensor.name), name_of(tensor.type),
                          to_text(tensor.shape)));
    }
  };
  const std::string where = program.config.flash.bytes_per_cycle > 0 ? ", in the flash" : "";
  add_row(0, program.constant_bytes, "constants" + where);
  add_row(program.constant_bytes, program.stream_address - program.constant_bytes,
          "working memory, which holds:");
  add_tensors("  input", program.inputs);
  add_tensors("  output", program.outputs);
  add_row(program.stream_address, program.stream.size(), "command stream" + where);
  return text;
}

std::string layer_table(const Program& program) {
  std::string text = "Layers\n";
  const auto add_note = [&](const char* label, const std::string& note) {
    if (!note.empty()) text += fmt::format("       {:<11}{}\n", label, note);
  };
  for (size_t index = 0; index < program.layers.size(); ++index) {
    const LayerRecord& layer = program.layers[index];
    std::string operators;
    for (const std::string& name : layer.operators) {
      operators += (operators.empty() ? "" : ", ") + name;
    }
    text += fmt::format("{:>5}  {}\n", index, layer.name);
    add_note("operators", operators);
    add_note("predicted", fmt::format("{} cycles", layer.predicted_cycles));
    add_note("mapping", layer.tiling);
    add_note("runner-up", layer.runner_up);
    add_note("placement", layer.placement);
  }
  return text;
}

std::string command_listing(const Program& program) {
  std::string text = "Commands\n";
  int64_t layer = -1;
  for (int64_t index = 0, offset = 0; offset < program.stream.size(); ++index) {
    const Command command = decode_command(program.stream.span(), offset);
    if (command.layer != layer && has_layer(program, command.layer)) {
      layer = command.layer;
      text += fmt::format("  # layer {}: {}\n", layer, program.layers[layer].name);
    }
    text += fmt::format("{:>7}  {}\n", index, to_text(command));
  }
  return text;
}

}  // namespace

std::string_view mnemonic(const Operation& operation) {
  static constexpr std::array kMnemonics = {"wait",   "signal",  "branch", "repeat",  "copy",
                                            "fill",   "indexed", "mac",    "fourier", "chain",
                                            "reduce", "pool",    "resize"};
  static_assert(kMnemonics.size() == std::variant_size_v<Operation>);
  return kMnemonics[operation.index()];
}

std::string to_text(const Queue& queue) {
  if (queue.unit == kMacUnit) return fmt::format("tile{}.mac", queue.tile);
  if (queue.unit == kVectorUnit) return fmt::format("tile{}.vector", queue.tile);
  return fmt::format("tile{}.dma{}", queue.tile, int64_t{queue.unit} - kFirstDmaUnit);
}

std::string to_text(const Location& location) {
  if (location.space == kDram) return fmt::format("dram:{:#x}", location.address);
  if (location.space == kL2) return fmt::format("l2:{:#x}", location.address);
  if (location.space == kFlash) return fmt::format("flash:{:#x}", location.address);
  return fmt::format("tile{}:{:#x}", location.space, location.address);
}

std::string to_text(const Access& access) {
  return fmt::format("{}..{:#x}", to_text(Location{access.space, access.address}),
                     access.end() - 1);
}

std::string to_text(const Command& command) {
  std::string fields;
  if (const auto* wait = std::get_if<WaitCommand>(&command.operation)) {
    fields = fmt::format("{} >= {}", to_text(wait->producer), wait->count);
  } else {
    FieldPrinter printer;
    printer.number("affects_timing", command.affects_timing);
    std::visit([&](const auto& operation) { visit_fields(printer, operation); }, command.operation);
    fields = printer.text();
  }
  return std::string(
      trim(fmt::format("{:<13} {:<7} {}", has_queue(command) ? to_text(command.queue) : "control",
                       mnemonic(command.operation), fields)));
}

std::string describe_command(const Program& program, int64_t index, const Command& command) {
  std::string text = fmt::format("command {} ({}", index, mnemonic(command.operation));
  if (has_queue(command)) text += " on " + to_text(command.queue);
  if (has_layer(program, command.layer)) {
    text += ", layer " + quote(program.layers[command.layer].name);
  }
  return text + ")";
}

std::string describe_command(const Program& program, int64_t index) {
  const std::span<const uint8_t> stream = program.stream.span();
  int64_t offset = 0;
  for (int64_t skipped = 0; skipped < index && offset < std::ssize(stream); ++skipped) {
    offset += encoded_bytes(stream, offset);
  }
  if (offset >= std::ssize(stream)) return fmt::format("command {}", index);
  return describe_command(program, index, decode_command(stream, offset));
}

std::string describe_program(const Program& program) {
  const Config& config = program.config;
  return fmt::format(
      "Program\n"
      "  commands    {}\n"
      "  inferences  {}\n"
      "  tiles       {}, each with a {}x{} array and {} bytes of SRAM\n"
      "\n{}\n{}",
      program.command_count, program.inferences, config.tiles, config.mac_array.rows,
      config.mac_array.cols, config.sram.size_bytes, memory_map(program), layer_table(program));
}

std::string disassemble(const Program& program) {
  return describe_program(program) + "\n" + command_listing(program);
}

}  // namespace tosim

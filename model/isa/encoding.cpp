#include "model/isa/encoding.h"

#include <array>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "model/base/rounding.h"
#include "model/isa/command_fields.h"

// docs/instruction-set.md describes this encoding.
namespace tosim {
namespace {

constexpr int64_t kShortWords = 15;    // The longest command whose length fits beside its opcode.
constexpr int64_t kLongWords = 65535;  // Others have 0 there, and their length in the next 16 bits.
constexpr size_t kFirstMaskedOpcode = 4;
constexpr int kJumpOffsetBytes = 4;

uint64_t zigzag(uint64_t difference) { return (difference << 1) ^ (0 - (difference >> 63)); }
uint64_t unzigzag(uint64_t code) { return (code >> 1) ^ (0 - (code & 1)); }

template <typename Value>
constexpr bool holds(int64_t number) {
  const auto up_to = [number](auto last) { return number >= 0 && number <= int64_t(last); };
  if constexpr (std::is_same_v<Value, bool>) {
    return up_to(true);
  } else if constexpr (std::is_same_v<Value, Type>) {
    return up_to(kLastType);
  } else if constexpr (std::is_same_v<Value, ElementFunction>) {
    return up_to(kLastElementFunction);
  } else if constexpr (std::is_same_v<Value, ReduceFunction>) {
    return up_to(kLastReduceFunction);
  } else if constexpr (std::is_same_v<Value, ChainInput::Kind>) {
    return up_to(ChainInput::Kind::table);
  } else if constexpr (std::is_same_v<Value, BranchCommand::When>) {
    return up_to(BranchCommand::When::if_false);
  } else {
    return std::in_range<Value>(number);
  }
}

template <typename AnyOperation>
auto* jump_target(AnyOperation& operation) {
  auto* branch = std::get_if<BranchCommand>(&operation);
  auto* repeat = std::get_if<RepeatCommand>(&operation);
  return branch != nullptr ? &branch->target : repeat != nullptr ? &repeat->target : nullptr;
}

class FieldWriter {
 public:
  explicit FieldWriter(std::vector<uint8_t>& bytes) : bytes_(bytes) {}

  /// From here on, a field at its usual value takes only its bit in a mask.
  void start_masks() { masked_ = true; }

  template <typename Value>
  void number(const char* /*name*/, Value value, std::type_identity_t<Value> usual = {}) {
    put(static_cast<uint64_t>(value) - static_cast<uint64_t>(usual));
  }
  void address(const char* name, int64_t value, int64_t usual = 0) { number(name, value, usual); }
  void scalar(const char* name, Scalar value, Type /*type*/) { number(name, value.integer); }
  void location(const char* name, const Location& value) {
    number(name, value.space, kDram);
    address(name, value.address);
  }
  void shape(const char* name, const Dims& dims) {
    number(name, dims.size());
    strides(name, dims, dims);
  }
  void strides(const char* name, const Dims& dims, const Dims& shape) {
    ensure(dims.size() == shape.size(), "a command has a stride for each axis of its shape");
    for (const int64_t value : dims) number(name, value);
  }
  void group(const char* /*name*/, const auto& value) { visit_fields(*this, value); }
  void optional(const char* name, const auto& value) {
    number(name, value.has_value());
    if (value) group(name, *value);
  }
  void list(const char* name, const auto& values) {
    number(name, std::ssize(values), 1);
    for (const auto& value : values) group(name, value);
  }

 private:
  /// Inlined, each field has branches of its own, which the host predicts far better.
  [[gnu::always_inline]] void put(uint64_t code) {
    if (!masked_) return put_number(code);
    const uint32_t bit = fields_++ % 8;
    if (bit == 0) {
      mask_position_ = bytes_.size();
      put_number(0);
    }
    if (code == 0) return;
    bytes_[mask_position_] |= 1 << bit;
    put_number(zigzag(code));
  }
  void put_number(uint64_t code) {
    for (; code >= 0x80; code >>= 7) bytes_.push_back(static_cast<uint8_t>(code | 0x80));
    bytes_.push_back(static_cast<uint8_t>(code));
  }

  std::vector<uint8_t>& bytes_;
  bool masked_ = false;
  uint32_t fields_ = 0;
  size_t mask_position_ = 0;
};

[[noreturn]] void fail_malformed(int64_t offset, const char* problem, const char* field = "") {
  fail(Failure::fault, "the command at byte {} of the stream is malformed: {}{}", offset, problem,
       field);
}

class FieldReader {
 public:
  FieldReader(std::span<const uint8_t> bytes, int64_t offset) : bytes_(bytes), offset_(offset) {}

  void start_masks() { masked_ = true; }

  template <typename Value>
  void number(const char* name, Value& value, std::type_identity_t<Value> usual = {}) {
    const auto result = static_cast<int64_t>(take() + static_cast<uint64_t>(usual));
    require(holds<Value>(result), name);
    value = static_cast<Value>(result);
  }
  void address(const char* name, int64_t& value, int64_t usual = 0) { number(name, value, usual); }
  void scalar(const char* name, Scalar& value, Type /*type*/) { number(name, value.integer); }
  void location(const char* name, Location& value) {
    number(name, value.space, kDram);
    address(name, value.address);
  }
  void shape(const char* name, Dims& dims) {
    int rank = 0;
    number(name, rank);
    require(rank >= 0 && rank <= Dims::kCapacity, name);
    for (int axis = 0; axis < rank; ++axis) dims.push_back(static_cast<int64_t>(take()));
  }
  void strides(const char* /*name*/, Dims& dims, const Dims& shape) {
    for (int axis = 0; axis < shape.size(); ++axis) dims.push_back(static_cast<int64_t>(take()));
  }
  void group(const char* /*name*/, auto& value) { visit_fields(*this, value); }
  template <typename Value>
  void optional(const char* name, std::optional<Value>& value) {
    bool present = false;
    number(name, present);
    if (present) group(name, value.emplace(Value{}));
  }
  void list(const char* name, auto& values) {
    int64_t count = 0;
    number(name, count, 1);
    require(count >= 0 && count <= 4 * std::ssize(bytes_), name);
    values.resize(count);
    for (auto& value : values) group(name, value);
  }

 private:
  void require(bool in_range, const char* name) const {
    if (!in_range) fail_malformed(offset_, "it has no such ", name);
  }
  uint8_t take_byte() {
    if (position_ == bytes_.size()) fail_malformed(offset_, "its fields run past its length");
    return bytes_[position_++];
  }
  uint64_t take() {
    if (masked_) {
      const int bit = fields_++ % 8;
      if (bit == 0) mask_ = position_ < bytes_.size() ? take_byte() : 0;
      if ((mask_ >> bit & 1) == 0) return 0;
    }
    uint64_t code = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = take_byte();
      code |= uint64_t{byte & 0x7Fu} << shift;
      if (byte < 0x80) return masked_ ? unzigzag(code) : code;
    }
    fail_malformed(offset_, "a number has more than 64 bits");
  }

  std::span<const uint8_t> bytes_;
  int64_t offset_;
  size_t position_ = 0;
  bool masked_ = false;
  int fields_ = 0;
  uint8_t mask_ = 0;
};

template <size_t... Opcodes>
void start_operation(Operation& operation, size_t opcode, std::index_sequence<Opcodes...>) {
  ((opcode == Opcodes ? void(operation.emplace<Opcodes>()) : void()), ...);
}

void store_jump_offset(int64_t offset, uint8_t* command_end) {
  ensure(std::in_range<uint32_t>(offset), "a jump lands within 4 GiB of the stream's start");
  const auto field = static_cast<uint32_t>(offset);
  std::memcpy(command_end - kJumpOffsetBytes, &field, kJumpOffsetBytes);
}

/// Pads the command that begins at `start` to whole words, and gives it its opcode and length.
void frame(std::vector<uint8_t>& bytes, int64_t start, size_t opcode, int64_t trailer_bytes) {
  const auto words = [&] {
    return ceil_div(std::ssize(bytes) - start + trailer_bytes, kCommandWordBytes);
  };
  if (words() <= kShortWords) {
    bytes[start] = static_cast<uint8_t>(opcode | words() << 4);
  } else {
    bytes.insert(bytes.begin() + start + 1, 2, 0);
    ensure(words() <= kLongWords, "a command fits in 256 KiB");
    bytes[start] = static_cast<uint8_t>(opcode);
    bytes[start + 1] = static_cast<uint8_t>(words());
    bytes[start + 2] = static_cast<uint8_t>(words() >> 8);
  }
  bytes.resize(start + words() * kCommandWordBytes);
}

}  // namespace

void encode_command(const Command& command, std::vector<uint8_t>& bytes) {
  const int64_t start = std::ssize(bytes);
  bytes.push_back(0);
  FieldWriter writer(bytes);
  writer.number("tile", command.queue.tile);
  writer.number("unit", int64_t{command.queue.unit} * 2 + (command.affects_timing ? 1 : 0));
  writer.number("layer", command.layer);
  if (command.operation.index() >= kFirstMaskedOpcode) writer.start_masks();
  std::visit([&](const auto& operation) { visit_fields(writer, operation); }, command.operation);
  const bool jumps = jump_target(command.operation) != nullptr;
  frame(bytes, start, command.operation.index(), jumps ? kJumpOffsetBytes : 0);
}

void StreamEncoder::append(const Command& command) {
  if (jump_target(command.operation) != nullptr) jump_offsets_.push_back(std::ssize(bytes_));
  encode_command(command, bytes_);
  ++count_;
}

void StreamEncoder::append_encoded(std::span<const uint8_t> encoded) {
  bytes_.insert(bytes_.end(), encoded.begin(), encoded.end());
  ++count_;
}

bool any_command_affects_timing(std::span<const uint8_t> stream) {
  for (int64_t offset = 0; offset < std::ssize(stream); offset += encoded_bytes(stream, offset)) {
    const size_t head = (stream[offset] >> 4) != 0 ? 1 : 3;
    FieldReader reader(stream.subspan(std::min(stream.size(), offset + head)), offset);
    int32_t field = 0;
    reader.number("tile", field);
    reader.number("unit", field);
    if ((field & 1) != 0) return true;
  }
  return false;
}

std::vector<uint8_t> StreamEncoder::finish() && {
  if (jump_offsets_.empty()) return std::move(bytes_);
  std::vector<int64_t> starts = {0};
  while (starts.back() < std::ssize(bytes_)) {
    starts.push_back(starts.back() + encoded_bytes(bytes_, starts.back()));
  }
  for (int64_t offset : jump_offsets_) {
    const Command jump = decode_command(bytes_, offset);
    const int64_t target = jump_target(jump.operation)->command;
    ensure(target >= 0 && target <= count_, "a jump lands within the stream");
    store_jump_offset(starts[target], bytes_.data() + offset);
  }
  return std::move(bytes_);
}

int64_t encoded_bytes(std::span<const uint8_t> stream, int64_t offset) {
  if (offset < 0 || offset > std::ssize(stream) - kCommandWordBytes) {
    fail_malformed(offset, "it lies past the stream's end");
  }
  const uint8_t* first = stream.data() + offset;
  const int64_t words = first[0] >> 4 != 0 ? first[0] >> 4 : first[1] | first[2] << 8;
  if (words == 0) fail_malformed(offset, "its length is 0");
  return words * kCommandWordBytes;
}

Command decode_command(std::span<const uint8_t> stream, int64_t& offset) {
  const int64_t size = encoded_bytes(stream, offset);
  if (size > std::ssize(stream) - offset) fail_malformed(offset, "it runs past the stream's end");
  const std::span<const uint8_t> bytes = stream.subspan(offset, size);
  const size_t opcode = bytes[0] & 0xF;
  constexpr size_t kOpcodes = std::variant_size_v<Operation>;
  if (opcode >= kOpcodes) fail_malformed(offset, "it has no such ", "opcode");

  Command command;
  FieldReader reader(bytes.subspan(bytes[0] >> 4 != 0 ? 1 : 3), offset);
  int32_t unit_and_flag = 0;
  reader.number("tile", command.queue.tile);
  reader.number("unit", unit_and_flag);
  reader.number("layer", command.layer);
  command.queue.unit = unit_and_flag >> 1;
  command.affects_timing = (unit_and_flag & 1) != 0;
  if (opcode >= kFirstMaskedOpcode) reader.start_masks();
  start_operation(command.operation, opcode, std::make_index_sequence<kOpcodes>());
  std::visit([&](auto& operation) { visit_fields(reader, operation); }, command.operation);
  if (JumpTarget* target = jump_target(command.operation)) {
    uint32_t field = 0;
    std::memcpy(&field, bytes.data() + size - kJumpOffsetBytes, kJumpOffsetBytes);
    target->offset = field;
  }
  offset += size;
  return command;
}

std::vector<Command> decode_stream(std::span<const uint8_t> stream) {
  std::vector<Command> commands;
  for (int64_t offset = 0; offset < std::ssize(stream);) {
    commands.push_back(decode_command(stream, offset));
  }
  return commands;
}

std::vector<uint8_t> encode_stream(std::span<const Command> commands) {
  StreamEncoder encoder;
  for (const Command& command : commands) encoder.append(command);
  return std::move(encoder).finish();
}

}  // namespace tosim

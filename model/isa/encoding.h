#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/isa/command.h"

namespace tosim {

/// Builds the binary command stream that the command processor fetches.
class StreamEncoder {
 public:
  void append(const Command& command);
  int64_t command_count() const { return count_; }
  /// Fills in the byte offset of every jump target.
  std::vector<uint8_t> finish() &&;

 private:
  std::vector<uint8_t> bytes_;
  int64_t count_ = 0;
};

/// Decodes the command at `offset` and moves `offset` past it. Throws Failure::fault on bytes that
/// are not a well-formed command.
Command decode_command(std::span<const uint8_t> stream, int64_t& offset);

}  // namespace tosim

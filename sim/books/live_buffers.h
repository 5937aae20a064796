// How much of each tile's SRAM holds live buffers. A buffer is live from the start of the first
// command that uses it until its last has retired.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/isa/program.h"

namespace tosim {

class LiveBuffers {
 public:
  using OnChange = std::function<void(int32_t tile, int64_t live_bytes)>;

  /// The program must outlive it.
  LiveBuffers(const Program& program, const Config& config, OnChange on_change);

  void start_command(int64_t index) { mark(starts_, index, true); }
  void retire_command(int64_t index) { mark(ends_, index, false); }

 private:
  static constexpr int32_t kNoBuffer = -1;

  /// For each command, a linked list of the buffers whose lives start there, or else end there.
  struct BufferLists {
    std::vector<int32_t> first;  // For each command, up to the last that has any.
    std::vector<int32_t> next;   // For each buffer.
  };

  BufferLists list_by(int64_t BufferRecord::*command_of, int64_t most_commands) const;
  void mark(const BufferLists& lists, int64_t command, bool is_live);

  const std::vector<BufferRecord>& buffers_;
  int64_t sram_bytes_;
  OnChange on_change_;
  BufferLists starts_;
  BufferLists ends_;
  std::vector<bool> is_live_;
  std::vector<int64_t> live_bytes_;  // For each tile.
};

}  // namespace tosim

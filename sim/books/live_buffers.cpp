#include "sim/books/live_buffers.h"

#include <algorithm>
#include <utility>

#include "model/isa/encoding.h"

namespace tosim {
namespace {

int64_t most_commands(const Program& program) { return program.stream.size() / kCommandWordBytes; }

}  // namespace

LiveBuffers::LiveBuffers(const Program& program, const Config& config, OnChange on_change)
    : buffers_(program.buffers),
      sram_bytes_(config.sram.size_bytes),
      on_change_(std::move(on_change)),
      starts_(list_by(&BufferRecord::first_command, most_commands(program))),
      ends_(list_by(&BufferRecord::last_command, most_commands(program))),
      is_live_(buffers_.size()),
      live_bytes_(config.tiles) {}

LiveBuffers::BufferLists LiveBuffers::list_by(int64_t BufferRecord::*command_of,
                                              int64_t most_commands) const {
  BufferLists lists{.next = std::vector<int32_t>(buffers_.size(), kNoBuffer)};
  for (auto buffer = static_cast<int32_t>(buffers_.size()) - 1; buffer >= 0; --buffer) {
    const int64_t command = buffers_[buffer].*command_of;
    if (command < 0 || command >= most_commands) continue;
    if (command >= std::ssize(lists.first)) lists.first.resize(command + 1, kNoBuffer);
    lists.next[buffer] = lists.first[command];
    lists.first[command] = buffer;
  }
  return lists;
}

void LiveBuffers::mark(const BufferLists& lists, int64_t command, bool is_live) {
  if (command < 0 || command >= std::ssize(lists.first)) return;
  for (int32_t number = lists.first[command]; number != kNoBuffer; number = lists.next[number]) {
    if (is_live_[number] == is_live) continue;
    is_live_[number] = is_live;
    const BufferRecord& buffer = buffers_[number];
    live_bytes_[buffer.tile] += is_live ? buffer.size_bytes : -buffer.size_bytes;
    // Buffers that share bytes in turn can seem to overlap, as each has one first and last command.
    on_change_(buffer.tile, std::min(live_bytes_[buffer.tile], sram_bytes_));
  }
}

}  // namespace tosim

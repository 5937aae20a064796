#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/place/block_commands.h"
#include "compiler/place/dram_layout.h"
#include "compiler/place/sram_map.h"
#include "compiler/schedule/schedule.h"
#include "compiler/sync/tasks.h"

namespace tosim {

/// Bytes of a tile's SRAM that hold some elements of a storage, packed.
struct Buffer {
  int32_t tile = 0;
  int64_t bytes = 0;
  Frame frame;   ///< From the elements to their addresses.
  View request;  ///< What it was loaded for, if it is a copy.
  int32_t layer = 0;
  PatchId patch = -1;  ///< What it is the home of, if anything.
  int64_t locked_step = -1;
  bool is_resident = false;
  bool is_live = true;
  TaskId first_task = -1;
  TaskId last_task = -1;
};

/// What a buffer is for decides where it goes.
enum class Purpose : uint8_t {
  prefetch,  ///< Where bytes have been free for longest, so that it can be loaded far ahead.
  passing,   ///< High, where the last steps are not at work.
  staying,   ///< Low, likewise.
  single,    ///< In the same place as in the last step.
};

/// The contents of all the SRAMs as the schedule goes on, and the transfers that change them.
class Buffers {
 public:
  /// The top `resident_bytes` of each SRAM are for constants that stay for good.
  Buffers(const Network& network, const Schedule& schedule, const Config& config, DramLayout& dram,
          TaskList& tasks, int64_t resident_bytes);

  Buffer& operator[](BufferId id) { return buffers_[id]; }
  /// Buffers that are locked in a step cannot be evicted during it.
  void start_step(int32_t round) {
    round_ = round;
    ++step_;
  }
  BufferId lock(BufferId id) {
    buffers_[id].locked_step = step_;
    return id;
  }
  void touch(BufferId id, TaskId task);

  /// A locked buffer that has all of a view already: a copy, or a patch's home.
  std::optional<BufferId> find(int32_t tile, const View& view, const View& request);
  /// A new, locked buffer for a sorted view; none if locked ones are in the way.
  std::optional<BufferId> allocate(int32_t tile, const View& request, int32_t layer,
                                   Purpose purpose, int64_t depth);
  /// Likewise for a constant that is to stay for good; none if the tile has no more room for those.
  std::optional<BufferId> allocate_resident(int32_t tile, const View& request, int32_t layer);
  /// A buffer for a reduction's state at the top of the SRAM, which only release() frees.
  BufferId allocate_state(int32_t tile, int64_t bytes);
  void clear_tile(int32_t tile);

  /// Fills new buffers that all want the same elements. With `keeps`, a constant passes through a
  /// resident buffer, if there is room for one.
  void load(std::span<const BufferId> ids, int32_t layer, bool keeps);
  /// Makes a buffer that a command has filled the home of a patch.
  void settle(BufferId id, PatchId patch);
  void store(BufferId id);
  void release(BufferId id);
  /// Frees the patches that the current round was the last to need.
  void release_dead_patches();
  void release_residents();

  std::vector<BufferRecord> records;
  std::vector<int64_t> spilled_bytes;  ///< For each storage.

 private:
  struct PatchState {
    BufferId home = -1;
    bool is_stored = false;
  };

  BufferId create(int32_t tile, int64_t address, int64_t bytes, const View& request, int32_t layer);
  int64_t bytes_for(const View& request) const;
  std::optional<BufferId> find_resident_source(const View& request, int32_t layer);
  double eviction_cost(BufferId id) const;
  void evict_from(int32_t tile, int64_t address, int64_t bytes);
  void copy_in(const View& source, const View& target, std::span<const BufferId> ids, int32_t layer,
               BufferId from);

  const Network& network_;
  const Schedule& schedule_;
  const Config& config_;
  DramLayout& dram_;
  TaskList& tasks_;
  int64_t shared_bytes_;  // Of each SRAM, below the resident constants.
  std::vector<SramMap> maps_;
  std::vector<int64_t> resident_ends_;
  std::vector<std::map<View, BufferId, ViewOrder>> copies_;  // For each tile.
  std::map<View, BufferId, ViewOrder> resident_sources_;
  std::deque<Buffer> buffers_;
  std::vector<BufferId> spare_ids_;
  std::vector<PatchState> patches_;
  std::vector<std::vector<PatchId>> dying_;  // For each round.
  int32_t round_ = 0;
  int64_t step_ = 0;
};

}  // namespace tosim

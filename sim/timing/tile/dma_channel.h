// A DMA channel of a tile. It spends `setup_cycles` on a command, reads any indices, and then
// issues its bursts in order. Each occupies the channel for its beats on a link, and at most
// `outstanding_bursts` are in flight. The command is released when its last burst has issued, and
// retires when all have landed.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/timing/pool.h"
#include "sim/timing/tile/burst_cutter.h"
#include "sim/timing/tile/unit.h"

namespace tosim {

class DmaChannel final : public Unit, private Initiator {
 public:
  /// `sram` is that of its own tile, which it reaches without the interconnect.
  DmaChannel(Context& context, const TilePorts& ports, Queue queue, Target& sram);

 private:
  enum class Phase : uint8_t {
    idle,
    issuing,  ///< Setting up, or putting a chunk on the link.
    reading_indices,
    window_full,  ///< Waiting for a burst to land.
  };

  /// A chunk on its way, and the transfer that it is in at present.
  struct ChunkInFlight : Transfer {
    Job* job = nullptr;
    int64_t issue_cycle = 0;
    std::optional<int64_t> sram_cycle;  // Since when it has been at its own tile's SRAM.
    Destinations targets;
    Extent first_target;
    std::vector<uint8_t> buffer;  // It only grows.
  };

  void start(Job& job) override;
  std::vector<int64_t> read_indices(const IndexedCommand& indexed, int32_t layer);
  void end_setup();
  void issue_next();
  void issue_chunk();
  void give_buffer(ChunkInFlight& chunk);
  void read_source(ChunkInFlight& chunk);
  void write_targets(ChunkInFlight& chunk);
  void visit_sram(ChunkInFlight& chunk);
  void complete(Transfer& transfer) override;
  void land(ChunkInFlight& chunk);
  bool has_only_own_target(const ChunkInFlight& chunk) const;

  Target& sram_;
  bool carries_bytes_;
  BurstCutter cutter_;
  Pool<ChunkInFlight> chunks_;
  Transfer index_read_;
  Phase phase_ = Phase::idle;
  int64_t bursts_in_flight_ = 0;
  int64_t busy_cycles_ = 0;  // Of the command that occupies it.
};

}  // namespace tosim

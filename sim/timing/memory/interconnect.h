// What joins the tiles, the command processor and the shared memories.
//
// A crossing takes `interconnect.latency_cycles`, after any links of a ring or a mesh. A read's
// request crosses to the source of its bytes. The bytes then take their beats on the source tile's
// outward link, a crossing, and their beats on the inward link of each tile that is to have them.
// Once they are written, an acknowledgement crosses back. A link carries one burst at a time,
// oldest first. A shared memory has no such links of its own, and bytes that stay in one SRAM use
// none.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "sim/timing/divisor.h"
#include "sim/timing/memory/dram_arbiter.h"
#include "sim/timing/memory/route_links.h"
#include "sim/timing/pool.h"

namespace tosim {

class Interconnect final : private Initiator {
 public:
  Interconnect(Context& context, SerialTarget& dram);

  /// Call it for each tile in turn, before the first request.
  void connect_sram(Target& sram) { srams_.push_back(&sram); }

  /// Likewise, where there are such. Without a flash, the DRAM stands in for it.
  void connect_l2(Target& l2) { memories_[kL2] = &l2; }
  void connect_flash(SerialTarget& flash) { memories_[kFlash] = &flash_.emplace(context_, flash); }

  /// Where each of these sends its requests.
  Target& tile_port(int32_t tile) { return tile_ports_[tile]; }
  Target& fetch_port() { return fetch_port_; }

 private:
  class Port final : public Target {
   public:
    Port(Interconnect& interconnect, Space place) : interconnect_(interconnect), place_(place) {}
    void request(Transfer& transfer) override { interconnect_.start(transfer, place_); }

   private:
    Interconnect& interconnect_;
    Space place_;
  };

  struct Flight;
  /// A read or a write that the interconnect makes for a request.
  struct Leg : Transfer {
    Flight* flight = nullptr;
    int64_t sent_cycle = 0;  // To its memory.
  };
  /// A request from its arrival until it completes.
  struct Flight {
    Transfer* request = nullptr;
    Space requester = kDram;  // The command processor is where the shared memories are.
    Space source = kDram;
    Leg read;
    std::vector<Leg> writes;  // Empty if the bytes go back to the requester.
    size_t unfinished_writes = 0;
    int64_t acknowledged_cycle = 0;  // Of the writes that have finished.
  };

  void start(Transfer& request, Space requester);
  /// These two leave the extent to the caller.
  Leg& add_write(Flight& flight);
  void set_leg(Leg& leg, Flight& flight, Direction direction);
  void leave_source(Flight& flight);
  void take_route(Flight& flight);
  void reach_far_side(Flight& flight);
  void reach_target(Leg& write);
  void send_to_memory(Leg& leg);
  void complete(Transfer& transfer) override;
  void finish(Flight& flight);

  /// For a request or an acknowledgement, which waits for no link.
  int64_t after_crossing(Space from, Space to) const {
    return context_.now() + links_.routes().crossing_cycles(from, to);
  }
  int64_t beats_of(const Extent& extent) const {
    return extent.bursts * link_bytes_.rounded_up(extent.burst_bytes);
  }
  /// Books a link that is free from `free_cycle` on, and returns when the bytes have passed it.
  int64_t pass_link(int64_t& free_cycle, const Extent& extent);
  int64_t pass_inward_link(int32_t tile, const Transfer& request);
  void count_delivery(const Transfer& request);

  Context& context_;
  Divisor link_bytes_;
  RouteLinks links_;
  DramArbiter dram_;
  std::optional<DramArbiter> flash_;
  ByMemory<Target*> memories_;
  std::vector<Target*> srams_;
  Port fetch_port_;
  std::deque<Port> tile_ports_;
  std::vector<int64_t> inward_free_cycle_;
  std::vector<int64_t> outward_free_cycle_;
  Pool<Flight> flights_;
};

}  // namespace tosim

#include "sim/timing/memory/interconnect.h"

#include <algorithm>

namespace tosim {

Interconnect::Interconnect(Context& context, SerialTarget& dram)
    : context_(context),
      link_bytes_(context.config.interconnect.link_bytes_per_cycle),
      links_(context.config),
      dram_(context, dram),
      fetch_port_(*this, kDram),
      inward_free_cycle_(context.config.tiles),
      outward_free_cycle_(context.config.tiles) {
  memories_[kDram] = &dram_;
  memories_[kFlash] = &dram_;
  for (int32_t tile = 0; tile < context.config.tiles; ++tile) tile_ports_.emplace_back(*this, tile);
}

void Interconnect::start(Transfer& request, Space requester) {
  Flight& flight = flights_.take();
  flight.request = &request;
  flight.requester = requester;
  flight.acknowledged_cycle = 0;
  flight.writes.clear();
  if (const Destinations* destinations = request.destinations) {
    for (size_t index = 0; index < destinations->places.size(); ++index) {
      add_write(flight).extent = destinations->at(index, request.extent);
    }
  } else if (request.direction == Direction::write) {
    add_write(flight).extent = request.extent;
  }
  flight.unfinished_writes = flight.writes.size();

  if (request.direction == Direction::write) {
    flight.source = requester;
    leave_source(flight);
  } else {
    flight.source = request.extent.space;
    set_leg(flight.read, flight, Direction::read);
    flight.read.extent = request.extent;
    context_.schedule<&Interconnect::send_to_memory>(after_crossing(requester, flight.source),
                                                     *this, flight.read);
  }
}

inline Interconnect::Leg& Interconnect::add_write(Flight& flight) {
  Leg& leg = flight.writes.emplace_back();
  set_leg(leg, flight, Direction::write);
  return leg;
}

inline void Interconnect::set_leg(Leg& leg, Flight& flight, Direction direction) {
  leg.direction = direction;
  leg.data = flight.request->data;
  leg.account = flight.request->account;
  leg.initiator = this;
  leg.decoded_bytes = flight.request->decoded_bytes;
  leg.flight = &flight;
}

void Interconnect::leave_source(Flight& flight) {
  const Extent& extent = flight.request->extent;
  int64_t departure_cycle = context_.now();
  if (is_tile(flight.source)) {
    const bool stays = flight.writes.size() == 1 && flight.writes[0].extent.space == flight.source;
    if (stays) return send_to_memory(flight.writes[0]);
    departure_cycle = pass_link(outward_free_cycle_[flight.source], extent);
    context_.recorder.statistics().interconnect.write_bytes += extent.total_bytes();
  }
  if (links_.routes().has_links())
    return context_.schedule<&Interconnect::take_route>(departure_cycle, *this, flight);
  const int64_t latency_cycles = context_.config.interconnect.latency_cycles;
  context_.schedule<&Interconnect::reach_far_side>(departure_cycle + latency_cycles, *this, flight);
}

/// On a ring or a mesh, each target is reached at a time of its own.
void Interconnect::take_route(Flight& flight) {
  const Transfer& request = *flight.request;
  links_.set_out(context_.now(), flight.source, beats_of(request.extent));
  const auto arrival_cycle = [&](Space target) {
    return links_.reach(target) + context_.config.interconnect.latency_cycles;
  };
  if (flight.writes.empty())
    context_.schedule<&Interconnect::reach_far_side>(arrival_cycle(flight.requester), *this,
                                                     flight);
  for (Leg& write : flight.writes)
    context_.schedule<&Interconnect::reach_target>(arrival_cycle(write.extent.space), *this, write);

  const int64_t hop_bytes = links_.booked_links() * request.extent.total_bytes();
  request.account->counts.hop_bytes += hop_bytes;
  context_.recorder.add_traffic(context_.now(), &TrafficSample::hop_bytes, hop_bytes);
}

void Interconnect::reach_far_side(Flight& flight) {
  if (flight.writes.empty()) {
    if (!is_tile(flight.requester)) return finish(flight);
    const int64_t arrival_cycle = pass_inward_link(flight.requester, *flight.request);
    context_.schedule<&Interconnect::finish>(arrival_cycle, *this, flight);
    return;
  }
  for (Leg& write : flight.writes) reach_target(write);
}

void Interconnect::reach_target(Leg& write) {
  const Flight& flight = *write.flight;
  const Space space = write.extent.space;
  if (!is_tile(space)) count_delivery(*flight.request);
  if (!is_tile(space) || space == flight.source) return send_to_memory(write);
  const int64_t arrival_cycle = pass_inward_link(space, *flight.request);
  context_.schedule<&Interconnect::send_to_memory>(arrival_cycle, *this, write);
}

void Interconnect::send_to_memory(Leg& leg) {
  Space& space = leg.extent.space;
  if (space == kFlash && !flash_) space = kDram;
  Target& memory = is_tile(space) ? *srams_[space] : *memories_[space];
  leg.sent_cycle = context_.now();
  memory.request(leg);
}

void Interconnect::complete(Transfer& transfer) {
  const auto& leg = static_cast<Leg&>(transfer);
  Flight& flight = *leg.flight;
  if (!is_tile(leg.extent.space)) leg.account->memory_cycles += context_.now() - leg.sent_cycle;
  if (transfer.direction == Direction::read) return leave_source(flight);
  --flight.unfinished_writes;
  flight.acknowledged_cycle =
      std::max(flight.acknowledged_cycle, after_crossing(transfer.extent.space, flight.requester));
  if (flight.unfinished_writes == 0)
    context_.schedule<&Interconnect::finish>(flight.acknowledged_cycle, *this, flight);
}

void Interconnect::finish(Flight& flight) {
  Transfer& request = *flight.request;
  flights_.give_back(flight);
  request.complete();
}

int64_t Interconnect::pass_link(int64_t& free_cycle, const Extent& extent) {
  free_cycle = std::max(free_cycle, context_.now()) + beats_of(extent);
  return free_cycle;
}

int64_t Interconnect::pass_inward_link(int32_t tile, const Transfer& request) {
  count_delivery(request);
  context_.recorder.statistics().interconnect.read_bytes += request.extent.total_bytes();
  return pass_link(inward_free_cycle_[tile], request.extent);
}

void Interconnect::count_delivery(const Transfer& request) {
  const int64_t bytes = request.extent.total_bytes();
  request.account->counts.link_bytes += bytes;
  context_.recorder.add_traffic(context_.now(), &TrafficSample::link_bytes, bytes);
}

}  // namespace tosim

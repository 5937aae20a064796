#include "traces/track_writer.h"

#include <protozero/pbf_writer.hpp>

#include "model/base/overloaded.h"

namespace tosim {
namespace {

using protozero::pbf_writer;

// Field numbers and enumerations, by the names that they have in perfetto_trace.proto.
constexpr int kTracePacket = 1;
namespace packet {
enum { timestamp = 8, trusted_packet_sequence_id = 10, track_event = 11, track_descriptor = 60 };
}
namespace descriptor {
enum {
  uuid = 1,
  name = 2,
  parent_uuid = 5,
  counter = 8,
  child_ordering = 11,
  sibling_order_rank = 12
};
constexpr int kExplicitOrder = 3;
constexpr int kCounterUnitName = 6;
}  // namespace descriptor
namespace event {
enum {
  debug_annotations = 4,
  type = 9,
  track_uuid = 11,
  categories = 22,
  name = 23,
  double_counter_value = 44,
  flow_ids = 47,
  terminating_flow_ids = 48
};
enum Type { slice_begin = 1, slice_end = 2, instant = 3, counter = 4 };
}  // namespace event
namespace annotation {
enum { int_value = 4, double_value = 5, string_value = 6, name = 10 };
}

void add_text(pbf_writer& message, int field, std::string_view text) {
  message.add_string(field, text.empty() ? "" : text.data(), text.size());
}

template <typename Fill>
void write_descriptor(std::string& bytes, TrackWriter::Track track, std::string_view name,
                      TrackWriter::Track parent, const Fill& fill) {
  pbf_writer trace(bytes);
  pbf_writer packet(trace, kTracePacket);
  pbf_writer message(packet, packet::track_descriptor);
  message.add_uint64(descriptor::uuid, track);
  add_text(message, descriptor::name, name);
  if (parent != TrackWriter::kRoot) message.add_uint64(descriptor::parent_uuid, parent);
  message.add_int32(descriptor::sibling_order_rank, static_cast<int32_t>(track));
  fill(message);
}

template <typename Fill>
void write_event(std::string& bytes, TrackWriter::Track track, event::Type type, int64_t time,
                 const Fill& fill) {
  pbf_writer trace(bytes);
  pbf_writer packet(trace, kTracePacket);
  packet.add_uint64(packet::timestamp, time);
  packet.add_uint32(packet::trusted_packet_sequence_id, 1);
  pbf_writer message(packet, packet::track_event);
  message.add_enum(event::type, type);
  message.add_uint64(event::track_uuid, track);
  fill(message);
}

void add_argument(pbf_writer& parent, const TrackWriter::Argument& argument) {
  pbf_writer message(parent, event::debug_annotations);
  add_text(message, annotation::name, argument.name);
  std::visit(
      Overloaded{[&](int64_t value) { message.add_int64(annotation::int_value, value); },
                 [&](double value) { message.add_double(annotation::double_value, value); },
                 [&](std::string_view text) { add_text(message, annotation::string_value, text); }},
      argument.value);
}

}  // namespace

TrackWriter::Track TrackWriter::add_track(std::string_view name, Track parent) {
  write_descriptor(bytes_, ++last_track_, name, parent, [](pbf_writer& message) {
    message.add_enum(descriptor::child_ordering, descriptor::kExplicitOrder);
  });
  return last_track_;
}

TrackWriter::Track TrackWriter::add_counter(std::string_view name, std::string_view unit,
                                            Track parent) {
  write_descriptor(bytes_, ++last_track_, name, parent, [&](pbf_writer& message) {
    pbf_writer counter(message, descriptor::counter);
    add_text(counter, descriptor::kCounterUnitName, unit);
  });
  return last_track_;
}

void TrackWriter::slice(Track track, std::string_view category, std::string_view name,
                        int64_t start, int64_t end, std::span<const Argument> arguments) {
  write_event(bytes_, track, event::slice_begin, start, [&](pbf_writer& message) {
    add_text(message, event::categories, category);
    add_text(message, event::name, name);
    for (const Argument& argument : arguments) add_argument(message, argument);
  });
  write_event(bytes_, track, event::slice_end, end, [](pbf_writer& /*message*/) {});
}

void TrackWriter::mark(Track track, std::string_view category, std::string_view name, int64_t time,
                       uint64_t flow, FlowEnd end) {
  write_event(bytes_, track, event::instant, time, [&](pbf_writer& message) {
    add_text(message, event::categories, category);
    add_text(message, event::name, name);
    message.add_fixed64(end == FlowEnd::start ? event::flow_ids : event::terminating_flow_ids,
                        flow);
  });
}

void TrackWriter::count(Track counter, int64_t time, double value) {
  write_event(bytes_, counter, event::counter, time,
              [&](pbf_writer& message) { message.add_double(event::double_counter_value, value); });
}

}  // namespace tosim

"""Decodes traces with Perfetto's own protobuf definitions."""

import collections

import pytest
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent


@pytest.mark.parametrize("detail", ["commands", "phases", "layers"])
def test_slices_nest_and_add_up_to_the_statistics(tosim, detail):
    stats = tosim.stats("builtin:kws", "--trace", "trace", "--trace-detail", detail)
    packets = Trace.FromString((tosim.folder / "trace").read_bytes()).packet
    tracks = {packet.track_descriptor.uuid: packet.track_descriptor.name for packet in packets}
    categories = {
        entry.iid: entry.name
        for packet in packets
        for entry in packet.interned_data.event_categories
    }
    open_slices, totals = {}, collections.Counter()
    flows = collections.Counter()
    for packet in sorted(
        (packet for packet in packets if packet.HasField("track_event")),
        key=lambda packet: packet.timestamp,
    ):
        event = packet.track_event
        track = tracks[event.track_uuid]
        flows.update([*event.flow_ids, *event.terminating_flow_ids])
        if event.type == TrackEvent.TYPE_SLICE_BEGIN:
            assert event.track_uuid not in open_slices
            category = [*event.categories, *map(categories.get, event.category_iids)][0]
            open_slices[event.track_uuid] = category, packet.timestamp
        elif event.type == TrackEvent.TYPE_SLICE_END:
            category, start = open_slices.pop(event.track_uuid)
            totals[track, category] += packet.timestamp - start
    assert open_slices == {}
    for unit in stats["units"]:
        assert totals[unit["name"], "busy"] == unit["busy_cycles"]
        assert totals[unit["name"], "stall"] == sum(unit["stall_cycles"].values())
    assert set(flows.values()) == ({2} if detail == "commands" else set())

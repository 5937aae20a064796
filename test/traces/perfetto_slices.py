"""Decodes a trace with Perfetto's own protobuf definitions."""

from dataclasses import dataclass

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent


@dataclass
class Slice:
    track: str
    category: str
    name: str
    arguments: dict
    start: int
    cycles: int = 0


def read_events(path):
    """Each event in time order, with its time and the name of its track."""
    packets = Trace.FromString(path.read_bytes()).packet
    tracks = {packet.track_descriptor.uuid: packet.track_descriptor.name for packet in packets}
    timed = [packet for packet in packets if packet.HasField("track_event")]
    for packet in sorted(timed, key=lambda packet: packet.timestamp):
        yield packet.timestamp, tracks[packet.track_event.track_uuid], packet.track_event


def read_slices(path):
    """The slices in the order of their starts. Those of one track must not overlap."""
    slices, open_slices = [], {}
    for time, track, event in read_events(path):
        if event.type == TrackEvent.TYPE_SLICE_BEGIN:
            assert event.track_uuid not in open_slices
            arguments = {
                note.name: getattr(note, note.WhichOneof("value"))
                for note in event.debug_annotations
            }
            slices.append(Slice(track, event.categories[0], event.name, arguments, time))
            open_slices[event.track_uuid] = slices[-1]
        elif event.type == TrackEvent.TYPE_SLICE_END:
            ended = open_slices.pop(event.track_uuid)
            ended.cycles = time - ended.start
    assert open_slices == {}
    return slices

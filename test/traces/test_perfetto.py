from collections import Counter
from itertools import pairwise

import pytest
from perfetto_slices import read_events, read_slices

DETAILS = ["commands", "phases", "layers"]


def trace(tosim, detail, *words):
    name = f"{detail}.pftrace"
    stats = tosim.stats("builtin:kws", "--trace", name, "--trace-detail", detail, *words)
    return stats, tosim.folder / name


def totals(slices, key):
    cycles = Counter()
    for each in slices:
        cycles[key(each)] += each.cycles
    return cycles


@pytest.mark.parametrize("detail", DETAILS)
def test_slices_nest_and_add_up_to_the_statistics(tosim, detail):
    stats, path = trace(tosim, detail)
    cycles = totals(read_slices(path), lambda each: (each.track, each.category))
    for unit in stats["units"]:
        assert cycles[unit["name"], "busy"] == unit["busy_cycles"]
        assert cycles[unit["name"], "stall"] == sum(unit["stall_cycles"].values())
    flows = Counter()
    for _, _, event in read_events(path):
        flows.update([*event.flow_ids, *event.terminating_flow_ids])
    assert set(flows.values()) == ({2} if detail == "commands" else set())


@pytest.mark.parametrize("detail", DETAILS)
def test_the_critical_path_covers_the_run_and_adds_up_to_its_shares(tosim, detail):
    stats, path = trace(tosim, detail, "--inferences", 2)
    links = [each for each in read_slices(path) if each.track == "critical path"]
    assert {link.category for link in links} == {"critical_path"}
    ends = [link.start + link.cycles for link in links]
    assert [link.start for link in links] + [stats["cycles"]] == [0, *ends]
    cycles = totals(links, lambda link: link.name)
    # The statistics sum the layers' shares, each of which is rounded to whole cycles.
    shares = pytest.approx(stats["critical_path"], abs=len(stats["layers"]))
    assert {resource: cycles[resource] for resource in stats["critical_path"]} == shares
    assert all(("unit" in link.arguments) == (detail == "commands") for link in links)


@pytest.mark.parametrize("detail", ["phases", "layers"])
def test_merging_gives_no_layer_the_cycles_of_another(tosim, detail):
    def cycles_by_layer(detail):
        slices = read_slices(trace(tosim, detail)[1])
        return totals(slices, lambda each: (each.track, each.name, each.arguments.get("layer")))

    assert cycles_by_layer(detail) == cycles_by_layer("commands")


def test_the_dram_counters_stay_under_the_peak_and_add_up_to_its_bytes(tosim):
    stats, path = trace(tosim, "commands", "--set", "dram.bytes_per_cycle=2.5")
    counters = {"read": [], "write": []}
    for time, track, event in read_events(path):
        if track.startswith("dram."):
            counters[track.split()[0].removeprefix("dram.")].append(
                (time, event.double_counter_value)
            )
    highest = max(read + write for (_, read), (_, write) in zip(*counters.values(), strict=True))
    assert highest == pytest.approx(2.5)
    for direction, samples in counters.items():
        moved = sum(rate * (end - start) for (start, rate), (end, _) in pairwise(samples))
        assert moved == pytest.approx(stats["dram"][f"{direction}_bytes"])

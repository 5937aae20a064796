"""Prints the table of docs/critical-path.md: whether doubling the named bottleneck pays.

A case is right if the best doubling of the named resource gains at least 60% of the speed that the
best doubling of any resource gains. Pass -v to see every case.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from subprocess import CalledProcessError
from typing import Any

from measuring import print_table, settings, statistics

LEAST_PART_OF_BEST = 0.6
# For each resource, the keys that give more of it, and their factors.
DOUBLINGS: dict[str, dict[str, float]] = {
    "mac_array": {"mac_array.rows": 2, "mac_array.cols": 2, "tiles": 2},
    "vector": {"vector.lanes": 2},
    "dram": {"dram.bytes_per_cycle": 2},
    "interconnect": {"interconnect.link_bytes_per_cycle": 2},
    "sram": {"sram.banks": 2},
    "command_processor": {
        "command_processor.issue_cycles": 0.5,
        "command_processor.decode_bytes_per_cycle": 2,
    },
    "latency": {"dram.latency_cycles": 0.5},
    "l2": {"l2.bytes_per_cycle": 2},
    "flash": {"flash.bytes_per_cycle": 2},
}
MODELS = [
    "builtin:kws",
    "builtin:resnet18,size=128",
    "builtin:mobilenet_v2,size=128",
    "builtin:unet,size=64,channels=16",
    "builtin:transformer_encoder",
    "builtin:llm,width=512,heads=8,kv_heads=2,ffn=1408,context=512",
    "builtin:gemm,m=512,k=512,n=512",
    "builtin:conv,depthwise=1",
]
CONFIGS = {
    "default": [],
    "micro": ["-c", "micro"],
    "datacenter": ["-c", "datacenter"],
    "lpddr4": ["-c", "lpddr4"],
    "gemmini-16x16": ["-c", "gemmini-16x16"],
    "slow DRAM": settings({"dram.bytes_per_cycle": 8}),
    "distant DRAM": settings({"dram.latency_cycles": 1000, "dma.outstanding_bursts": 8}),
    "few lanes": settings({"vector.lanes": 8}),
    "narrow links": settings({"interconnect.link_bytes_per_cycle": 4}),
    "few banks": settings({"sram.banks": 2, "sram.bank_width_bytes": 8}),
    "slow issue": settings({"command_processor.issue_cycles": 64}),
    "mesh": settings({"tiles": 16, "interconnect.topology": "mesh", "dram.bytes_per_cycle": 128}),
    "flash": settings({"flash.bytes_per_cycle": 8}),
}


@dataclass
class Case:
    named: str
    gains: dict[str, float]

    def is_right(self) -> bool:
        return self.gains[self.named] >= LEAST_PART_OF_BEST * max(self.gains.values())


def gain(model: str, words: list[str], run: dict[str, Any], key: str, factor: float) -> float:
    value = reduce(getitem, key.split("."), run["config"])
    changed = max(1, round(value * factor)) if isinstance(value, int) else value * factor
    if changed == value:
        return 0
    try:
        cycles = statistics(model, *words, *settings({key: changed}))["cycles"]
    except CalledProcessError:
        return 0
    return max(0, float(run["cycles"] / cycles - 1))


def try_case(model: str, config: str) -> Case:
    words = CONFIGS[config]
    run = statistics(model, *words)
    gains = {
        resource: max(gain(model, words, run, *change) for change in DOUBLINGS[resource].items())
        for resource in run["critical_path"]
    }
    case = Case(run["bottleneck"], gains)
    if "-v" in sys.argv:
        cells = [
            f"{resource} {cycles / run['cycles']:.0%} (+{gains[resource]:.0%})"
            for resource, cycles in run["critical_path"].items()
            if max(cycles / run["cycles"], gains[resource]) >= 0.02
        ]
        print("right" if case.is_right() else "WRONG", model, config, *cells, sep="  ", flush=True)
    return case


if __name__ == "__main__":
    cases = [try_case(model, config) for config in CONFIGS for model in MODELS]
    named = Counter(case.named for case in cases)
    right = Counter(case.named for case in cases if case.is_right())
    table = [[f"`{name}`", count, right[name]] for name, count in named.most_common()]
    table.append(["**All**", named.total(), right.total()])
    print_table("The bottleneck against doublings", ["Named", "Cases", "Right"], table)

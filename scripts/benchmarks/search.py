"""Prints the tables of docs/sweeps.md: a search and a random sample against the whole grid.

Each space is run as a grid first. The searches and samples then use the same folder, so they take
their points from its journal and cost little.
"""

import argparse
import csv
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

TOSIM = os.environ.get("TOSIM", str(Path(__file__).resolve().parents[2] / "build/tosim"))
BUDGET_SHARE = 0.05
TOLERANCE = 0.03
OBJECTIVES = ("cycles", "energy_pj", "area_mm2")

Plan = dict[str, Any]
Design = dict[str, str]


def doubling(first: int | str, last: int | str) -> Plan:
    return {"from": first, "to": last, "factor": 2}


SMALL_ENCODER = "builtin:transformer_encoder,tokens=32,width=64,heads=2,ffn=128"
INT8_CORE = {"mac_array.types": "int8", "technology.dram_interface_um2": 0}

SPACES: dict[str, Plan] = {
    "Keyword spotter": {
        "models": ["builtin:kws"],
        "vary": {
            "tiles": doubling(1, 8),
            "mac_array.rows": doubling(8, 64),
            "mac_array.cols": doubling(8, 64),
            "sram.size": doubling("16 KiB", "512 KiB"),
            "vector.lanes": doubling(8, 64),
            "dram.bytes_per_cycle": [4, 16],
        },
        "constraints": {"area_mm2": {"max": 12}},
    },
    "Encoder, with choices and refusals": {
        "models": [SMALL_ENCODER],
        "base": INT8_CORE,
        "vary": {
            "tiles": [1, 2, 4],
            "mac_array.dataflow": ["weight_stationary", "output_stationary", "input_stationary"],
            "mac_array.types": ["int8", "bf16"],
            "sram.size": doubling("16 KiB", "128 KiB"),
            "vector.lanes": [8, 32, 128],
            "dma.channels": [1, 2],
        },
        "together": [
            {"mac_array.rows": [8, 16, 16, 32, 64], "mac_array.cols": [8, 16, 64, 32, 16]}
        ],
        "constraints": {"area_mm2": {"max": 6}},
    },
    "Product, in fine steps": {
        "models": ["builtin:gemm,m=96,k=200,n=120"],
        "base": INT8_CORE,
        "vary": {
            "tiles": [1, 2, 3, 4],
            "mac_array.rows": {"from": 4, "to": 48, "step": 4},
            "mac_array.cols": {"from": 4, "to": 48, "step": 4},
            "sram.size": ["16 KiB", "64 KiB", "256 KiB"],
            "accumulator.size": ["4 KiB", "32 KiB"],
        },
        "constraints": {"area_mm2": {"max": 5}},
    },
    "Three models, with a power limit": {
        "models": [
            "builtin:kws,channels=32,blocks=2",
            "builtin:gemm,m=16,k=256,n=256",
            "builtin:conv,height=16,width=16,channels=32,filters=48",
        ],
        "weights": [2, 1, 1],
        "base": INT8_CORE,
        "vary": {
            "tiles": [1, 2, 4],
            "mac_array.rows": doubling(8, 64),
            "mac_array.cols": doubling(8, 64),
            "mac_array.engine": ["systolic", "adder_tree"],
            "sram.size": ["16 KiB", "64 KiB", "256 KiB"],
            "vector.lanes": [8, 32],
            "dram.bytes_per_cycle": doubling(4, 32),
        },
        "constraints": {"area_mm2": {"max": 4}, "power_mw": {"max": 1200}},
    },
}

HUGE_SPACE: Plan = {
    "models": ["builtin:kws"],
    "base": INT8_CORE,
    "vary": {
        "tiles": {"from": 1, "to": 10},
        "mac_array.rows": {"from": 1, "to": 100},
        "mac_array.cols": {"from": 1, "to": 100},
        "vector.lanes": {"from": 1, "to": 100},
        "sram.size": {"from": "8 KiB", "to": "800 KiB", "step": "8 KiB"},
    },
    "constraints": {"area_mm2": {"max": 4}},
    "search": {"points": 200},
}
MILLION_POINT_GRID: Plan = {
    "models": ["builtin:kws"],
    "vary": {key: {"from": 8, "to": 107} for key in list(HUGE_SPACE["vary"])[1:4]},
}


def command_for(plan: Plan, folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sweep.yaml").write_text(json.dumps(plan))
    return [TOSIM, "sweep", str(folder / "sweep.yaml"), "-o", str(folder)]


def sweep(plan: Plan, folder: Path) -> list[Design]:
    subprocess.run(command_for(plan, folder), check=True, capture_output=True)
    with (folder / "designs.csv").open() as file:
        return list(csv.DictReader(file))


def best_cycles(designs: list[Design]) -> float:
    feasible = (float(each["cycles"]) for each in designs if each["status"] == "ok")
    return min(feasible, default=math.inf)


def front_gap(grid: list[Design], found: list[Design]) -> float:
    """Over the true front, the mean lag of the nearest design found, in its worst objective."""

    def front(designs: list[Design]) -> list[list[float]]:
        on_front = (each for each in designs if each["pareto"] == "true")
        return [[float(each[name]) for name in OBJECTIVES] for each in on_front]

    def gap(design: list[float], goal: list[float]) -> float:
        return max(have / want for have, want in zip(design, goal, strict=True)) - 1

    ours = front(found)
    return statistics.mean(
        min((gap(design, goal) for design in ours), default=math.inf) for goal in front(grid)
    )


def compare(name: str, folder: Path, seeds: int) -> str:
    plan = SPACES[name]
    grid = sweep(plan, folder)
    budget = int(BUDGET_SHARE * len(grid))
    feasible = sum(each["status"] == "ok" for each in grid)
    cells = [name, f"{len(grid):,}", f"{feasible:,}", str(budget)]
    for method in ({"search": {"points": budget}}, {"samples": budget}):
        runs = [sweep({**plan, **method, "seed": seed}, folder) for seed in range(seeds)]
        excesses = [best_cycles(run) / best_cycles(grid) - 1 for run in runs]
        cells.append(f"{sum(excess <= TOLERANCE for excess in excesses)} of {seeds}")
        cells.append(f"{statistics.median(excesses):.1%}")
        cells.append(f"{statistics.median(front_gap(grid, run) for run in runs):.1%}")
    return f"| {' | '.join(cells)} |"


def first_result(name: str, plan: Plan, folder: Path) -> str:
    """A search runs to its end, and a grid is stopped after its first result."""
    start = time.monotonic()
    process = subprocess.Popen(
        command_for(plan, folder), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    assert process.stderr is not None
    next(line for line in process.stderr if "] result " in line)
    seconds = time.monotonic() - start
    if "search" not in plan:
        process.terminate()
    process.stderr.read()
    _, _, usage = os.wait4(process.pid, 0)
    return f"| {name} | {seconds:.2f} | {usage.ru_maxrss / 1024:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--folder", type=Path, help="keeps the grids for another run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("| Space | First result (s) | Peak memory (MB) |\n|---|--:|--:|")
        print(first_result("A search of 10⁹ designs", HUGE_SPACE, Path(scratch, "search")))
        print(first_result("A grid of 10⁶ designs", MILLION_POINT_GRID, Path(scratch, "grid")))
        print(
            "\n| Space | Designs | Feasible | Budget | Search: within 3% | Excess | Front gap"
            " | Sample: within 3% | Excess | Front gap |\n|---|" + "--:|" * 9
        )
        for number, name in enumerate(SPACES):
            folder = (arguments.folder or Path(scratch)) / str(number)
            print(compare(name, folder, arguments.seeds), flush=True)


if __name__ == "__main__":
    main()

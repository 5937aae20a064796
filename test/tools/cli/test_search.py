import csv
import json
import re
import subprocess
import time

import pytest

SPACE = {
    "models": ["builtin:gemm,m=32,k=96,n=48"],
    "base": {"tiles": 1, "mac_array.types": "int8", "technology.dram_interface_um2": 0},
    "vary": {
        "tiles": [1, 2, 4],
        "mac_array.rows": [4, 8, 16, 32, 64],
        "mac_array.cols": [4, 8, 16, 32, 64],
        "sram.size": ["32 kib", "256 KiB"],
        "dram.bytes_per_cycle": [4, 16, 64],
    },
    "constraints": {"area_mm2": {"max": 4}},
}


def plan(tosim, **keys):
    return tosim.write("sweep.yaml", json.dumps({**SPACE, **keys}))


def designs(tosim, folder="out"):
    with (tosim.folder / folder / "designs.csv").open() as file:
        return list(csv.DictReader(file))


def simulated(said):
    return int(re.match(r"(\d+) points simulated", said)[1])


def least_cycles(rows):
    return min(int(row["cycles"]) for row in rows if row["status"] == "ok")


def test_a_search_finds_the_grids_best_within_its_budget_and_the_area_limit(tosim):
    tosim("sweep", plan(tosim), "-o", "out")
    best = least_cycles(designs(tosim))
    for seed in range(3):
        tosim("sweep", plan(tosim, search={"points": 30}, seed=seed), "-o", "out")
        found = designs(tosim)
        assert [row["status"] for row in found] == ["ok"] * 30
        assert least_cycles(found) <= 1.03 * best


def test_with_budget_to_spare_a_search_ends_with_the_grids_front(tosim):
    def front():
        return [row for row in designs(tosim) if row["pareto"] == "true"]

    sizes = [2, 4, 8, 16]
    vary = {"mac_array.rows": sizes, "mac_array.cols": sizes, "vector.lanes": [1, 8, 32, 64]}
    keys = {"objectives": ["cycles", "area_mm2"], "vary": vary}
    all_within = simulated(tosim("sweep", plan(tosim, **keys), "-o", "out").stdout)
    true_front = front()
    tosim("sweep", plan(tosim, **keys, search={"points": 1000}), "-o", "out")
    assert front() == true_front
    assert len(designs(tosim)) < all_within  # The roofline ruled the others out.


def test_the_seed_alone_decides_whatever_the_cores_kills_shards_and_earlier_budgets(tosim):
    tosim("sweep", plan(tosim, search={"points": 24}, seed=1), "-o", "other")
    tosim("sweep", plan(tosim, search={"points": 10}), "-o", "widened")
    path = plan(tosim, search={"points": 24})
    tosim("sweep", path, "-o", "out", "-j", 1)
    tosim("sweep", path, "-o", "cores", "-j", 5)
    assert simulated(tosim("sweep", path, "-o", "widened").stdout) == 14

    def start(folder, *words):
        command = [tosim.program, "sweep", path, "-o", folder, "-j", "1", *words]
        return tosim.start(command, stdout=subprocess.PIPE, text=True)

    with start("killed") as process:
        while not any(file.stat().st_size for file in tosim.folder.glob("killed/journal/*")):
            time.sleep(0.001)
        process.kill()
    assert simulated(tosim("sweep", path, "-o", "killed").stdout) < 24

    shards = [start("shards", "--shards", "3", "--shard", str(shard)) for shard in range(3)]
    assert sum(simulated(shard.communicate()[0]) for shard in shards) == 24
    assert simulated(tosim("sweep", path, "-o", "shards").stdout) == 0

    for folder in ("cores", "widened", "killed", "shards"):
        assert designs(tosim, folder) == designs(tosim) != designs(tosim, "other")


def test_a_budget_of_seconds_ends_a_search_of_a_trillion_designs_and_is_spent_once(tosim):
    keys = ("vector.lanes", "dram.latency_cycles", "dma.setup_cycles", "mac_array.rows")
    vary = {key: {"from": 1, "to": 1000} for key in keys}
    path = plan(tosim, vary=vary, search={"seconds": 0.3})
    assert simulated(tosim("sweep", path, "-o", "out").stdout) >= 1
    found = designs(tosim)
    assert all(float(row["area_mm2"]) <= 4 for row in found)
    assert simulated(tosim("sweep", path, "-o", "out").stdout) == 0
    assert designs(tosim) == found


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({"mac_array.types": ["bf16", "fp32"]}, "multiplies int8"),
        ({"flash.size": ["1 MiB", "2 MiB"]}, "there is no flash"),
    ],
)
def test_a_search_in_which_nothing_runs_says_why(tosim, vary, cause):
    path = plan(tosim, vary=vary, constraints={}, search={"points": 5})
    said = tosim("sweep", path, "-o", "out").stdout
    assert cause in said
    assert "No design could be run" in said

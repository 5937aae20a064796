import csv
import json
import re
import resource
import shutil
import subprocess
import time

import pytest


def sweep_file(tosim, **keys):
    return tosim.write("sweep.yaml", json.dumps({"models": ["builtin:kws"], **keys}))


def rows(tosim, folder="out", name="results.csv"):
    with (tosim.folder / folder / name).open() as file:
        return list(csv.DictReader(file))


def test_each_row_equals_a_single_run(tosim):
    vary = {
        "tiles": [1, 2],
        "sram": {"size": [16, "64 KiB"]},
        "mac_array.buffer_vectors": {"from": 2, "to": 8, "factor": 4},
    }
    model = "builtin:transformer_encoder,tokens=8,width=32,heads=2,ffn=32"
    said = tosim(
        "sweep", sweep_file(tosim, models=[model], vary=vary), "-o", "out", "--check"
    ).stdout
    assert "8 points simulated with 4 compilations" in said
    assert list(rows(tosim)[0])[:9] == [
        "model",
        "tiles",
        "sram.size",
        "mac_array.buffer_vectors",
        "status",
        "cycles",
        "energy_pj",
        "area_mm2",
        "pareto",
    ]
    for row in rows(tosim):
        if row["sram.size"] != "64 KiB":
            assert "sram.size is too small" in row["status"]
            continue
        stats = tosim.stats(
            model,
            *(
                f"--set={key}={row[key]}"
                for key in ("tiles", "sram.size", "mac_array.buffer_vectors")
            ),
        )
        assert all(float(row[key]) == stats[key] for key in ("cycles", "energy_pj", "area_mm2"))


def test_a_sweep_over_the_clock_keeps_the_drams_figures_in_time(tosim):
    plan = sweep_file(tosim, base="lpddr4", vary={"clock_mhz": [500, 2000]})
    tosim("sweep", plan, "-o", "out")
    for row, gigahertz in zip(rows(tosim), (0.5, 2), strict=True):
        stats = tosim.stats("builtin:kws", "-c", "lpddr4", f"--set=clock_mhz={row['clock_mhz']}")
        assert stats["config"]["dram"]["bytes_per_cycle"] == 4 * 2 * 3.2 / gigahertz
        assert all(float(row[key]) == stats[key] for key in ("cycles", "energy_pj", "area_mm2"))


def test_the_time_keys_are_axes_or_part_of_the_base(tosim):
    base = {"clock_mhz": 2000, "dram": {"gb_per_s": 8, "latency_ns": 30}}
    for key, values, settings in (
        ("dram.gb_per_s", [4, "16 GB/s"], [(2, 60), (8, 60)]),
        ("dram.latency_ns", {"from": 10, "to": 200, "step": 190}, [(4, 20), (4, 400)]),
    ):
        tosim("sweep", sweep_file(tosim, base=base, vary={key: values}), "-o", key)
        for row, (rate, latency) in zip(rows(tosim, key), settings, strict=True):
            in_cycles = f"--set=dram.bytes_per_cycle={rate}", f"--set=dram.latency_cycles={latency}"
            assert int(row["cycles"]) == tosim.stats("builtin:kws", *in_cycles)["cycles"]


def test_each_value_of_the_cells_types_is_a_type_or_a_list(tosim):
    vary = {"mac_array.types": ["int8", ["bf16", "int8"], ["bf16"]]}
    tosim("sweep", sweep_file(tosim, vary=vary), "-o", "out")
    narrow, wide, wrong = rows(tosim)
    assert [row["mac_array.types"] for row in rows(tosim)] == ["[int8]", "[int8, bf16]", "[bf16]"]
    assert narrow["cycles"] == wide["cycles"]
    assert float(narrow["area_mm2"]) < float(wide["area_mm2"])
    assert "multiplies int8" in wrong["status"]

    tosim("sweep", sweep_file(tosim, base={"mac_array.types": ["int8", "bf16"]}), "-o", "based")
    assert rows(tosim, "based")[0]["area_mm2"] == wide["area_mm2"]


def test_a_killed_sweep_resumes_to_the_same_results(tosim):
    plan = sweep_file(tosim, vary={"vector.lanes": {"from": 1, "to": 150}})
    process = tosim.start([tosim.program, "sweep", plan, "-o", "out", "-j", "1"])
    while not any(path.stat().st_size for path in tosim.folder.glob("out/journal/*")):
        time.sleep(0.001)
    process.kill()
    process.wait()
    assert not (tosim.folder / "out/results.csv").exists()
    assert ", 0 reused" not in tosim("sweep", plan, "-o", "out").stdout
    tosim("sweep", plan, "-o", "whole")
    assert rows(tosim) == rows(tosim, "whole")


def test_a_changed_model_or_config_is_run_again(tosim):
    plan = sweep_file(tosim, models=[tosim.graph()], base=tosim.write("npu.yaml", "tiles: 1"))
    tosim("sweep", plan, "-o", "out")
    assert "1 reused" in tosim("sweep", plan, "-o", "out").stdout
    tosim.graph("3]", "300]")
    assert "0 reused" in tosim("sweep", plan, "-o", "out").stdout
    tosim.write("npu.yaml", "tiles: 2")
    assert "0 reused" in tosim("sweep", plan, "-o", "out").stdout


def test_sampling_is_seeded_and_a_formula_stays_text(tosim):
    shutil.copy(tosim.samples / "add.json", tosim.folder / "=1+1")
    vary = {
        key: {"from": 1, "to": 1000}
        for key in ("dram.latency_cycles", "dma.setup_cycles", "vector.lanes")
    }
    tosim.refuses(
        "sweep", sweep_file(tosim, vary=vary), "-o", "out", saying=["limit of 1000000", "samples"]
    )
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        tosim(
            "sweep",
            sweep_file(tosim, models=["=1+1"], vary=vary, samples=5, seed=seed),
            "-o",
            folder,
        )
    assert rows(tosim, "a") == rows(tosim, "b") != rows(tosim, "c")
    assert [row["model"] for row in rows(tosim, "a")] == ["'=1+1"] * 5


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"varry": {}}, ["nearest known key is vary"]),
        ({"vary": {"tile": [1]}}, ["line 1", "tiles"]),
        ({"vary": {"tiles": [0]}}, ["1 to 1024"]),
        ({"vary": {"tiles": {"from": 4, "to": 2}}}, ["must rise"]),
        ({"vary": {"tiles": [[1, 2]]}}, ["takes a list of values"]),
        ({"vary": {"mac_array.types": [["int8", "int4"]]}}, ["'int8, int4'", "one or more of"]),
        ({"together": [{"tiles": [1, 2], "vector.lanes": [8]}]}, ["vary together"]),
        ({"objectives": ["speed"]}, ["'speed'", "cycles"]),
        ({"models": ["missing.tosa"]}, ["missing.tosa"]),
        ({"base": None}, ["base is empty"]),
        ({"base": " "}, ["base is empty"]),
        ({"weights": [1, 2]}, ["weights lists 2 and models lists 1"]),
        ({"weights": [-1]}, ["weights", "-1"]),
        ({"weights": [0]}, ["weights are all 0"]),
        ({"constraints": {"cycles": {"min": 5, "max": 4}}}, ["min of 5 above its max of 4"]),
        ({"constraints": {"cycles": [{"min": 5}, {"max": 4, "model": 1}]}}, ["min of 5 above"]),
        ({"constraints": {"cycles": {"max": 5, "model": "kws"}}}, ["'kws'", "'builtin:kws'"]),
        ({"constraints": {"cycles": {"model": 1}}}, ["needs min or max"]),
        ({"constraints": {"cycles": [1, 2]}}, ["takes maps"]),
        ({"constraints": {"mac_utilization": 80}}, ["from 0 to 1"]),
        ({"vary": {"dram.gb_per_s": [1], "dram.bytes_per_cycle": [2]}}, ["the same figure"]),
        ({"vary": {"tiles": [1]}, "together": {"Tiles": [2]}}, ["tiles is varied twice"]),
        ({"search": None}, ["{points: N} or {seconds: S}"]),
        ({"search": {"round": 4}}, ["{points: N} or {seconds: S}"]),
        ({"search": {"points": 0}}, ["points", "1 to 1000000"]),
        ({"search": {"points": 5, "seed": 1}}, ["seed stands beside search"]),
        ({"search": {"points": 5}, "samples": 5}, ["search and samples"]),
        ({"search": {"points": 5}, "rule_out": False}, ["always rules designs out"]),
    ],
)
def test_a_bad_sweep_file_is_refused(tosim, keys, words):
    tosim.refuses("sweep", sweep_file(tosim, **keys), "-o", "out", saying=words)


def test_designs_have_the_weighted_geometric_means_of_their_rows(tosim):
    models = ["builtin:gemm,m=8,k=64,n=64", "builtin:gemm,m=64,k=16,n=16"]
    plan = sweep_file(tosim, models=models, weights=[3, 1], vary={"tiles": [1, 2]})
    tosim("sweep", plan, "-o", "out")
    results, designs = rows(tosim), rows(tosim, name="designs.csv")
    assert ",".join(designs[0]) == "tiles,status,cycles,latency_ms,energy_pj,area_mm2,pareto"
    for design, first, second in zip(designs, results[:2], results[2:], strict=True):
        for key in ("cycles", "latency_ms", "energy_pj", "area_mm2"):
            mean = float(first[key]) ** 0.75 * float(second[key]) ** 0.25
            assert float(design[key]) == pytest.approx(mean, rel=1e-12)


def test_a_design_past_the_area_limit_has_its_area_and_is_not_simulated(tosim):
    small, large = (tosim.stats("builtin:kws", f"--set=tiles={n}")["area_mm2"] for n in (1, 2))
    keys = {"vary": {"tiles": [1, 2]}, "constraints": {"area_mm2": small}}
    assert "1 points simulated" in tosim("sweep", sweep_file(tosim, **keys), "-o", "out").stdout
    for name in ("results.csv", "designs.csv"):
        within, past = rows(tosim, name=name)
        assert within["status"] == "ok"
        assert past["status"] == f"area_mm2 is above {small}"
        assert (past["cycles"], float(past["area_mm2"])) == ("", large)

    tosim("sweep", sweep_file(tosim, **keys, rule_out=False), "-o", "out")
    assert rows(tosim)[1]["cycles"] != ""


@pytest.mark.parametrize("other", ["power_mw", "area_mm2"])
def test_a_point_that_breaks_two_constraints_names_both(tosim, other):
    tosim("sweep", sweep_file(tosim, constraints={"cycles": 1, other: 1}), "-o", "out")
    for name in ("results.csv", "designs.csv"):
        assert rows(tosim, name=name)[0]["status"] == f"cycles is above 1; {other} is above 1"


@pytest.mark.parametrize("method", [{}, {"search": {"points": 3}}])
@pytest.mark.parametrize(("metric", "tiles"), [("area_mm2", 1), ("cycles", 4)])
def test_where_nothing_meets_the_constraints_the_nearest_is_named(tosim, method, metric, tiles):
    model, base = "builtin:gemm", {"dram.bytes_per_cycle": 256}
    keys = {"vary": {"tiles": [2, 1, 4]}, "constraints": {metric: 1}, **method}
    said = tosim("sweep", sweep_file(tosim, models=model, base=base, **keys), "-o", "out").stdout
    stats = tosim.stats(model, f"--set=tiles={tiles}", "--set=dram.bytes_per_cycle=256")
    assert f"meets the constraints. The nearest is tiles={tiles}:" in said
    shown = re.search(rf"{metric} is ([\d.,]+), and must be at most 1\n", said)[1]
    assert float(shown.replace(",", "")) == pytest.approx(stats[metric], rel=1e-3)
    assert ("Its largest parts" in said) == (metric == "area_mm2")


def test_a_point_whose_line_in_the_journal_has_a_changed_digit_is_run_again(tosim):
    plan = sweep_file(tosim, vary={"tiles": [1, 2]})
    tosim("sweep", plan, "-o", "whole")
    (journal,) = (tosim.folder / "whole/journal").iterdir()
    text = journal.read_text()
    for field in ("format_version", "key", "cycles", "critical_path", "digest"):
        place = re.search(rf'"{field}":\D*(\d)', text).start(1)
        digit = "2" if text[place] == "1" else "1"
        (tosim.folder / field / "journal").mkdir(parents=True)
        tosim.write(f"{field}/journal/a.jsonl", text[:place] + digit + text[place + 1 :])
        run = tosim("sweep", plan, "-o", field)
        assert "1 points simulated with 1 compilations, 1 reused" in run.stdout
        assert "damaged" in run.stderr
        assert rows(tosim, field) == rows(tosim, "whole")


def test_a_journal_past_the_file_size_limit_gives_the_cause_and_resumes(tosim):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    plan = sweep_file(tosim, vary={"vector.lanes": {"from": 1, "to": 8}})
    said = tosim("sweep", plan, "-o", "out", code=4, preexec_fn=limit_files).stderr
    assert "cannot write the journal in out/journal: File too large" in said
    assert ", 0 reused" not in tosim("sweep", plan, "-o", "out").stdout
    assert [row["status"] for row in rows(tosim)] == ["ok"] * 8


def test_a_grid_of_a_million_points_tells_of_results_as_they_come(tosim):
    keys = ("vector.lanes", "dram.latency_cycles", "mac_array.rows")
    plan = sweep_file(tosim, vary={key: {"from": 8, "to": 107} for key in keys})
    command = [tosim.program, "sweep", plan, "-o", "out"]
    with tosim.start(command, stderr=subprocess.PIPE, text=True) as process:
        line = process.stderr.readline()
        while process.poll() is None and not (tosim.folder / "out/designs.csv").exists():
            time.sleep(0.01)
        process.kill()
    assert "result 1, the best so far: vector.lanes=8" in line
    assert line in (tosim.folder / "out/sweep.log").read_text()
    assert rows(tosim, name="designs.csv")[0]["status"] == "ok"


def test_the_shards_of_a_grid_do_each_point_once(tosim):
    plan = tosim.samples / "sweep-v1.yaml"
    for shard in (0, 1):
        said = tosim("sweep", plan, "-o", "out", "--shards", 2, "--shard", shard).stdout
        assert "4 points simulated" in said
    assert "0 points simulated" in tosim("sweep", plan, "-o", "out").stdout

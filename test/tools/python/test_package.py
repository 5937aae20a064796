import gc
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tosim as api

ROOT = Path(__file__).resolve().parents[3]


def test_arrays_go_in_and_out(tosim):
    a, b = np.arange(6).reshape(2, 3), np.array([[1, 2, 3]])
    result = api.run(
        tosim.samples / "add.json",
        {"b": b, "a": a},
        {"base": "micro", "sram": {"size": "8 KiB"}},
        check=True,
    )
    assert np.array_equal(result.outputs["sum"], a + b)
    assert result.stats["config"]["sram"]["size"] == 8192
    assert result.layers["cycles"].sum() == result.cycles
    assert result._repr_html_().startswith("<iframe")


def test_a_config_takes_types_and_times_and_gives_cycles():
    keys = {"mac_array.types": ["bf16", "int8"], "dram": {"gb_per_s": 8, "latency_ns": 30}}
    config = api.config(keys | {"clock_mhz": 2000})
    assert config["mac_array"]["types"] == ["int8", "bf16"]
    assert (config["dram"]["bytes_per_cycle"], config["dram"]["latency_cycles"]) == (8 / 2, 30 * 2)
    assert api.run("builtin:gemm", config=config, seed=0).stats["config"] == config
    assert api.config({"mac_array.types": ("fp8", "fp32")})["mac_array"]["types"] == ["fp8", "fp32"]


def test_a_saved_program_equals_the_command_line(tosim):
    api.compile("builtin:kws", "micro").save(tosim.folder / "program")
    with pytest.warns(api.AssumptionWarning, match="seed 0"):
        assert api.run(tosim.folder / "program").stats == tosim.stats("builtin:kws", "-c", "micro")


def test_errors_are_typed_and_have_the_command_lines_message(tosim):
    path = tosim.folder / tosim.graph("INT32", "BOOL")
    with pytest.raises(api.IllegalGraphError) as raised:
        api.load(path)
    assert str(raised.value) in tosim("run", path, code=2).stderr
    with pytest.raises(api.InputError, match="nearest known key is tiles"):
        api.run("builtin:kws", config={"tile": 1})
    with pytest.raises(api.UnpredictableError, match="overflows"):
        api.run(tosim.samples / "add.json", [np.full((2, 3), 2**31 - 1), np.ones((1, 3))])


def test_a_sweep_gives_a_frame():
    results = api.sweep({"models": ["builtin:gemm"], "vary": {"tiles": range(1, 3)}}).results
    assert list(results["cycles"]) == [
        api.run("builtin:gemm", config={"tiles": tiles}, seed=0).cycles for tiles in (1, 2)
    ]


def test_a_search_gives_its_designs_and_its_progress_as_they_come():
    plan = {
        "models": ["builtin:gemm,m=16,k=16,n=16", "builtin:gemm,m=8,k=64,n=8"],
        "weights": [2, 1],
        "vary": {"tiles": range(1, 9), "vector.lanes": range(1, 65)},
        "search": {"points": 12},
    }
    lines, seen = [], []
    designs = api.sweep(plan, on_progress=lines.append, on_design=seen.append).designs
    assert sorted(each["cycles"] for each in seen) == pytest.approx(sorted(designs["cycles"]))
    assert len(designs) == 12
    assert any("the best so far" in line for line in lines)


def test_a_thousand_runs_are_equal_and_take_no_more_memory():
    program = api.compile("builtin:kws,channels=8,blocks=1")

    def resident_pages_after(runs):
        results = (api.run(program, seed=1) for _ in range(runs))
        assert (
            len({(result.cycles, *map(bytes, result.outputs.values())) for result in results}) == 1
        )
        return int(Path("/proc/self/statm").read_text().split()[1])

    settled = resident_pages_after(200)
    assert resident_pages_after(1000) - settled < 256


def test_nothing_is_saved_over_a_file_that_was_read(tosim, monkeypatch):
    monkeypatch.chdir(tosim.folder)
    names = [tosim.graph(), tosim.write("npu.yaml", "tiles: 1"), tosim.write("pins", "layers: {}")]
    before = [Path(name).read_bytes() for name in names]
    graph = api.load("graph.json")
    program = api.compile(graph, {"base": "npu.yaml"}, mappings="pins")
    results = [api.run(program, seed=0), api.run(graph, None, "npu.yaml", mappings="pins", seed=0)]
    monkeypatch.chdir(tosim.folder.parent)
    paths = [tosim.folder / name for name in names]
    for save in (program.save, results[0].save_report, results[1].save_trace):
        for path in paths:
            with pytest.raises(api.InputError, match="would overwrite the input"):
                save(path)
    with pytest.raises(api.InputError, match="would overwrite the input"):
        graph.save(paths[0])
    assert [path.read_bytes() for path in paths] == before
    program.save(tosim.folder / "program")
    api.load(tosim.folder / "program").save(tosim.folder / "program")


def test_ctrl_c_stops_a_long_run(tosim):
    script = "import tosim; print(flush=True); tosim.run('builtin:kws', seed=0, inferences=10**6)"
    environment = os.environ | {"PYTHONPATH": str(Path(api.__file__).parent.parent)}
    process = tosim.start(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
    )
    process.stdout.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"seed": -1}, "expected a uint64, and got -1"),
        ({"inferences": 2**63}, "expected an int64"),
        ({"inferences": 1.5}, "cannot be interpreted as an integer"),
        ({"wiring": 3}, "expected a string, and got 3"),
    ],
)
def test_an_argument_of_the_wrong_type_is_a_type_error(options, saying):
    with pytest.raises(TypeError, match=saying):
        api.run("builtin:gemm,m=4,k=4,n=4", **{"seed": 0} | options)


def test_calls_keep_no_reference_to_their_arguments_or_results():
    model = api.load("builtin:gemm,m=4,k=4,n=4")
    watched = (model._native, type(api.run(model, seed=0)._native))
    before = [sys.getrefcount(each) for each in watched]
    for _ in range(3):
        assert api.run(model, seed=0).outputs
        with pytest.raises(api.InputError):
            api.run(model, config={"tiles": 0})
    gc.collect()
    assert [sys.getrefcount(each) for each in watched] == before


def test_the_wheels_command_hands_over_its_words_and_its_python(tmp_path):
    shutil.copy(ROOT / "tools/python/_tosim_command.py", tmp_path)
    program = tmp_path / "tosim/bin/tosim"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\necho "$TOSIM_PYTHON" "$@"\nkill -PIPE $$\n')
    program.chmod(0o755)
    command = [sys.executable, "-c", "import _tosim_command; _tosim_command.main()", "run", "a b"]
    run = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True)
    assert run.stdout == f"{sys.executable} run a b\n"
    assert run.returncode == -signal.SIGPIPE


def test_a_warning_names_the_callers_line_also_while_a_run_loads_its_model(tosim):
    topology = tosim.write("net.csv", "Layer,M,N,K,Colour\nproduct,4,4,4,red\n")
    with pytest.warns(api.AssumptionWarning, match="Colour") as warned:
        api.run(tosim.folder / topology)
    assert [warning.filename for warning in warned] == [__file__] * 2

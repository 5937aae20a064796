"""No output replaces a file that its command reads, under any name."""

import json
import os

import numpy as np
import pytest

RUN = ["run", "desc.json", "-c", "npu.yaml", "--mappings", "pins.yaml", "-i", "given.npy"]
OF_CASE = ["desc.json", "graph.json", "a.npy", "b.npy", "expected.npy"]
OF_RUN = [*OF_CASE, "npu.yaml", "pins.yaml", "given.npy"]


@pytest.fixture(autouse=True)
def _case(tosim):
    tosim.graph()
    for name, shape in {"a": (2, 3), "given": (2, 3), "b": (1, 3), "expected": (2, 3)}.items():
        np.save(tosim.folder / name, np.zeros(shape, "i4"))
    description = {
        "tosa_file": "graph.json",
        "ifm_name": ["a", "b"],
        "ifm_file": ["a.npy", "b.npy"],
        "ofm_name": ["sum"],
        "ofm_file": ["sum.npy"],
        "expected_result_file": ["expected.npy"],
    }
    tosim.write("desc.json", json.dumps(description))
    tosim.write("npu.yaml", "tiles: 1")
    tosim.write("pins.yaml", "layers: {}")


def assert_spares(tosim, name, *words):
    before = (tosim.folder / name).read_bytes()
    tosim.refuses(*words, saying=["would overwrite the input"])
    assert (tosim.folder / name).read_bytes() == before


@pytest.mark.parametrize("option", ["--stats", "--report", "--trace", "--vcd", "--dram-trace"])
def test_a_runs_files_spare_each_input(tosim, option):
    for name in OF_RUN:
        assert_spares(tosim, name, *RUN, option, name)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_or_another_path_is_the_same_file(tosim, link):
    link(tosim.folder / "npu.yaml", tosim.folder / "other")
    assert_spares(tosim, "other", *RUN, "--stats", "other")
    assert_spares(tosim, "npu.yaml", "run", "graph.json", "-c", "other", "--stats", "npu.yaml")
    assert_spares(tosim, "npu.yaml", *RUN, "-o", "new", "--stats", "new/../npu.yaml")


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ([*RUN, "-o"], "sum.npy"),
        ([*RUN, "--dump"], "sum.npy"),
        ([*RUN, "--readmemh"], "map.txt"),
        ([*RUN, "--dump-passes"], "01-fold_constants.txt"),
        (["inspect", "desc.json", "--dump-passes"], "01-fold_constants.txt"),
        (["check", "desc.json", "--dump"], "sum.npy"),
        (["--test_desc", "desc.json", "--output_dir"], "sum.npy"),
    ],
)
def test_a_folder_of_outputs_spares_an_input_in_it(tosim, words, written):
    (tosim.folder / "out").mkdir()
    for name in ("a.npy", "expected.npy"):
        (tosim.folder / "out" / written).unlink(missing_ok=True)
        (tosim.folder / "out" / written).symlink_to(tosim.folder / name)
        assert_spares(tosim, name, *words, "out")


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["compile", *RUN[1:6], "-o"], [*OF_CASE, "npu.yaml", "pins.yaml"]),
        (["save", ".", "-o"], OF_CASE),
        (["check", ".", "-c", "npu.yaml", "--junit"], [*OF_CASE, "npu.yaml"]),
    ],
)
def test_the_other_commands_spare_each_input(tosim, words, names):
    for name in names:
        assert_spares(tosim, name, *words, name)


@pytest.mark.parametrize("name", ["results.csv", "designs.csv", "report.html", "sweep.log"])
def test_a_sweep_spares_its_file_its_base_and_its_models(tosim, name):
    for content, models, base in (
        ("Layer,M,N,K\nfc,2,2,2\n", name, "micro"),
        ("tiles: 1", "graph.json", name),
    ):
        tosim.write(name, content)
        plan = tosim.write("plan.yaml", f"models: [{models}]\nbase: {base}")
        assert_spares(tosim, name, "sweep", plan, "-o", ".")
    assert_spares(tosim, name, "sweep", tosim.write(name, "models: [graph.json]"), "-o", ".")


def test_two_outputs_cannot_be_one_file(tosim):
    tosim.refuses(*RUN, "--stats", "x", "--report", "./x", saying=["named twice"])
    tosim.refuses(*RUN, "-o", "out", "--stats", "out/sum.npy", saying=["named twice"])


def test_an_earlier_output_and_a_file_named_like_a_preset_are_replaced(tosim):
    for _ in range(2):
        tosim("run", "graph.json", "-c", "micro", "-o", ".", "--stats", "micro")
    assert json.loads((tosim.folder / "micro").read_text())["cycles"] > 0

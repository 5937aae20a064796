import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

A = np.arange(6).reshape(2, 3)
B = np.array([[10, 20, 30]])


def make_case(tosim, expected, graph=()):
    tosim.graph(*graph)
    for name, values in {"a": A, "b": B, "expected": expected}.items():
        np.save(tosim.folder / name, values)
    files = {
        "ifm_name": ["a", "b"],
        "ifm_file": ["a.npy", "b.npy"],
        "ofm_name": ["sum"],
        "ofm_file": ["out.npy"],
    }
    tosim.write(
        "desc.json",
        json.dumps({"tosa_file": "graph.json", **files, "expected_result_file": ["expected.npy"]}),
    )


@pytest.mark.parametrize(
    "values", [A, np.asfortranarray(A), A.astype(">i2"), *map(A.astype, ("f2", "f4", "f8"))]
)
def test_inputs_are_taken_as_numpy_saves_them(tosim, values):
    np.save(tosim.folder / "a", values)
    tosim.write("b.json", '{"type": "int32", "data": [[10, 20, 30]]}')
    tosim("run", tosim.graph(), "-i", "b=b.json", "-i", "a.npy", "-o", "out")
    assert np.array_equal(np.load(tosim.folder / "out/sum.npy"), A + B)


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4"])
def test_integers_are_taken_for_floats_that_hold_them(tosim, dtype):
    np.save(tosim.folder / "a", A.astype(dtype))
    np.save(tosim.folder / "b", B.astype(dtype))
    tosim("run", tosim.graph("INT32", "FP16"), "-i", "a.npy", "-i", "b.npy", "-o", "out")
    assert np.array_equal(np.load(tosim.folder / "out/sum.npy"), A + B)


def test_a_graph_its_program_and_timing_only_agree(tosim):
    tosim("save", "builtin:kws", "-o", "kws.tosa")
    whole = tosim.stats("kws.tosa", "-c", "micro", "--check", "-o", "first")
    assert tosim.stats("kws.tosa", "-c", "micro", "--timing-only") == whole
    tosim("compile", "kws.tosa", "-c", "micro", "-o", "program")
    (tosim.folder / "kws.tosa").unlink()
    assert tosim.stats("program", "-o", "second") == whole
    (first,), (second,) = ((tosim.folder / name).iterdir() for name in ("first", "second"))
    assert first.read_bytes() == second.read_bytes()
    assert tosim.stats("program", "--set", "dram.latency_cycles=900")["cycles"] > whole["cycles"]
    tosim.refuses("run", "program", "--set", "tiles=2", saying=["tiles = 1", "has 2"])
    assert "tile0.mac" in tosim("inspect", "program").stdout


def test_a_graph_or_a_program_that_needs_another_type_of_cell_is_refused(tosim):
    tosim("compile", "builtin:gemm", "-o", "program")
    for model in ("builtin:gemm", "program"):
        tosim.refuses(
            "run", model, "--set", "mac_array.types=bf16,fp32", saying=["[bf16, fp32]", "add int8"]
        )


def test_statistics_have_the_drams_figures_in_cycles_and_compare_shows_new_keys(tosim):
    changes = ["mac_array.types=int8", "dram.gb_per_s=8", "dram.latency_ns=30", "clock_mhz=2000"]
    dram = tosim.stats("builtin:gemm", *(f"--set={each}" for each in changes))["config"]["dram"]
    assert (dram["bytes_per_cycle"], dram["latency_cycles"]) == (8 / 2, 30 * 2)
    assert not {"gb_per_s", "latency_ns"} & set(dram)

    tosim("run", "builtin:gemm", "--stats", "usual.json")
    table = tosim("compare", "usual.json", "stats.json").stdout
    assert re.search(r"mac_array.types +\[int8, int16, .*\] +\[int8\]", table)
    assert re.search(r"dram.gb_per_s +32 +8\b", table)
    assert re.search(r"dram.latency_ns +100 +30\b", table)


def test_a_printed_mapping_can_be_pinned_and_changed(tosim):
    layer = tosim.stats("builtin:gemm")["layers"][0]

    def pin(mapping):
        return ["--mappings", tosim.write("pins.yaml", f"layers:\n  {layer['name']}: {mapping}\n")]

    assert layer["tiling"] in tosim("inspect", "builtin:gemm", "--layers").stdout
    assert tosim.stats("builtin:gemm", *pin(layer["tiling"]))["cycles"] == layer["cycles"]
    alone = tosim.stats("builtin:gemm", "--check", *pin("{pixel_ways: 1, channel_ways: 1}"))
    assert alone["cycles"] > 256**3 / 1024
    tosim.refuses(
        "run", "builtin:gemm", *pin("{block: [1]}"), saying=["line 2", "each of the layer's loops"]
    )
    tosim.refuses("run", "builtin:gemm", *pin("{ways: 1}"), saying=["unknown key 'ways'"])
    tosim.refuses(
        "run",
        "builtin:gemm",
        "--mappings",
        tosim.samples / "mappings-v1.yaml",
        saying=["no layer 'sum'"],
    )


@pytest.mark.parametrize(("graph", "error"), [((), 1), (("INT32", "FP32"), 1e-3)])
def test_check_finds_one_changed_value(tosim, graph, error):
    make_case(tosim, A + B, graph)
    assert "1 passed" in tosim("check", ".", "--dump", "dump").stdout
    assert np.array_equal(np.load(tosim.folder / "dump/sum.npy"), A + B)
    make_case(tosim, A + B + error * (A == 4), graph)
    assert re.search(
        r"ADD.*1 of 6 elements differ; the first: \[1, 1\] is 24",
        tosim("check", ".", "--junit", "junit.xml", code=3).stdout,
    )
    assert ElementTree.parse(tosim.folder / "junit.xml").getroot().get("failures") == "1"


def test_it_stands_in_for_the_reference_model(tosim):
    make_case(tosim, A + B)
    tosim("--test_desc", "desc.json", "--tosa_level", "EIGHTK", "--operator_fbs", "tosa.fbs")
    assert np.array_equal(np.load(tosim.folder / "out.npy"), A + B)
    tosim(
        "--test_desc=desc.json",
        "--ofm_name",
        "sum",
        "--ofm_file",
        "other.npy",
        "--output_dir",
        "there",
    )
    assert (tosim.folder / "there/other.npy").exists()
    tosim.graph("INT32", "INT8")
    tosim.refuses("--test_desc", "desc.json", code=2, saying=["ADD", "int8"])


def test_memory_images_hold_the_inputs_the_stream_and_the_outputs(tosim):
    make_case(tosim, A + B)
    tosim("run", ".", "--readmemh", "rtl")
    lines = (tosim.folder / "rtl/map.txt").read_text().splitlines()
    places = {
        line.split()[-1 if "'" in line else 0]: int(line.split()[1], 16) // 4 for line in lines
    }

    def words(name):
        return [
            int(word, 16) for word in (tosim.folder / "rtl" / name).read_text().splitlines()[1:]
        ]

    assert words("initial.hex")[places["'a'"] :][:6] == list(A.flat)
    assert words("final.hex")[places["'sum'"] :][:6] == list((A + B).flat)
    assert words("initial.hex")[places["stream"] :] == words("commands.hex")


def test_the_dram_trace_has_every_block_in_time_order(tosim):
    stats = tosim.stats("builtin:gemm,m=64,k=64,n=64", "--dram-trace", "trace")
    lines = [line.split() for line in (tosim.folder / "trace").read_text().splitlines()]
    assert 32 * sum(kind == "WRITE" for _, kind, _ in lines) >= stats["dram"]["write_bytes"] > 0
    assert [int(line[2]) for line in lines] == sorted(int(line[2]) for line in lines)


def test_compare_and_what_if_show_what_a_resource_is_worth(tosim):
    model = "builtin:gemm,m=1,k=1024,n=1024"
    before = tosim.stats(model)["cycles"]
    shutil.copy(tosim.folder / "stats.json", tosim.folder / "before.json")
    after = tosim.stats(model, "--set", "dram.bytes_per_cycle=64")["cycles"]
    assert re.search(
        rf"Cycles +{before:,} +{after:,} +-4\d",
        tosim("compare", "before.json", "stats.json").stdout,
    )
    best = tosim("run", model, "--what-if", "-q").stdout.splitlines()[2].split()
    assert best[:3] == ["dram.bytes_per_cycle", "64", f"{after:,}"]


def test_an_output_named_like_a_path_stays_in_its_folder(tosim):
    tosim("run", tosim.graph('"sum"', '"../x"'), "-o", "out")
    assert [path.parent.name for path in tosim.folder.rglob("*.npy")] == ["out"]


def test_the_starter_cases_and_networks_pass_their_checks(tosim, shared):
    for config in ("default", "micro"):
        assert (
            "15 passed"
            in tosim("check", shared / "cases/starter", shared / "networks", "-c", config).stdout
        )
    tosim.refuses(
        "run",
        shared / "cases/starter/conv3d_bf16_input_zp_not_zero",
        code=2,
        saying=["CONV3D", "input_zp", "-6"],
    )


@pytest.mark.parametrize("minor", [60, 70, 80, 90])
def test_each_early_version_is_read(tosim, minor):
    assert (
        f"TOSA 0.{minor}" in tosim("inspect", tosim.graph("_minor: 80", f"_minor: {minor}")).stdout
    )
    tosim("run", "graph.json", "--check")


def test_shape_operators_of_0_90_give_a_reshape_its_shape(tosim):
    def shape(name, size, value=None):
        data = list(value.to_bytes(8, "little")) if value else []
        return {"name": name, "shape": [size], "type": "SHAPE", "data": data}

    axis = {"attribute_type": "AxisAttribute", "attribute": {"axis": 0}}
    operators = [
        {"op": "RESHAPE", "inputs": ["a", "new"], "outputs": ["y"]},
        {"op": "CONST_SHAPE", "outputs": ["one"]},
        {"op": "DIM", **axis, "inputs": ["a"], "outputs": ["rows"]},
        {"op": "ADD_SHAPE", "inputs": ["rows", "one"], "outputs": ["more"]},
        {"op": "CONCAT_SHAPE", "inputs": ["more", "rows"], "outputs": ["new"]},
    ]
    tensors = [shape("one", 1, 1), shape("rows", 1), shape("more", 1), shape("new", 2)]
    tensors += [
        {"name": name, "shape": extents, "type": "INT32"}
        for name, extents in (("a", [2, 3]), ("y", [3, 2]))
    ]
    block = {
        "name": "main",
        "operators": operators,
        "tensors": tensors,
        "inputs": ["a"],
        "outputs": ["y"],
    }
    graph = {
        "version": {"_major": 0, "_minor": 90},
        "regions": [{"name": "main", "blocks": [block]}],
    }
    np.save(tosim.folder / "a", A)
    tosim("run", tosim.write("graph", json.dumps(graph)), "-i", "a.npy", "-o", ".")
    assert np.array_equal(np.load(tosim.folder / "y.npy"), A.reshape(3, 2))


def test_both_wirings_give_the_same_outputs_and_statistics_on_the_networks(tosim, shared):
    networks = sorted(shared.glob("networks/*/model.tosa"))
    assert networks
    for number, network in enumerate(networks):
        results = []
        for wiring in ("sockets", "Direct"):
            folder = tosim.folder / f"{wiring}{number}"
            stats = tosim.stats(network, "--wiring", wiring, "-o", folder)
            results.append((stats, {file.name: file.read_bytes() for file in folder.iterdir()}))
        assert results[0] == results[1]


def test_an_external_dram_compiles_but_runs_only_on_a_platform(tosim):
    tosim("compile", "builtin:kws", "--set", "dram.model=external", "-o", "program")
    tosim.refuses("run", "program", "--stats", "s.json", saying=["dram.model", "platform"])
    assert tosim.stats("program", "--set", "dram.model=simple")["cycles"] > 0


def test_until_cuts_any_graph(tosim):
    stats = tosim.stats("builtin:kws", "--until", "stem/2", "--check", "-o", "out")
    assert stats["macs"] == 25 * 5 * 64 * 10 * 4
    assert [path.name for path in (tosim.folder / "out").iterdir()] == ["stem_2.npy"]
    tosim.refuses("run", "builtin:kws", "--until", "logit", saying=["the nearest is 'logits'"])


def test_only_a_frameworks_model_is_compared_or_quantised(tosim):
    tosim.refuses("run", "builtin:kws", "--compare", saying=["no framework to compare with"])
    tosim.refuses("run", "builtin:kws", "--quantize", saying=["needs a model of ONNX or PyTorch"])

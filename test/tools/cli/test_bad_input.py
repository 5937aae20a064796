import gzip
import json
import random
import resource
import struct
import subprocess

import numpy as np
import pytest


def capped(limit, size):
    return lambda: resource.setrlimit(limit, (size, size))


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        (('"ADD"', '"CUSTOM"'), 4, ["CUSTOM"]),
        (('"ADD"', '"PLUS"'), 4, ["line 5", "PLUS"]),
        (("_minor: 80", "_minor: 23"), 4, ["TOSA 0.23"]),
        (("[1, 3]", "[1, 4]"), 2, ["ADD", "[1, 4]", "broadcast"]),
        (("[1, 3]", "[3]"), 2, ["'b'", "rank 2"]),
        (("INT32", "BOOL"), 2, ["ADD", "bool", "int32"]),
        (('inputs: ["a", "b"], out', 'inputs: ["a"], out'), 2, ["1 inputs", "must have 2"]),
        (('inputs: ["a", "b"], out', 'inputs: ["a", "c"], out'), 4, ["'c'", "does not declare"]),
        (('inputs: ["a", "b"], out', 'inputs: ["a", "sum"], out'), 4, ["'sum'", "can run before"]),
        (("[2, 3]", "[-1, 3]"), 4, ["'a'", "must be known"]),
        (("[2, 3]", "[-1, 3]", "INT32", "BOOL"), 2, ["ADD"]),
        (("3]", "1000000]", "[2,", "[1000000,"), 4, ["'a'", "limit of 4294967296 bytes"]),
        (("3]", "1, 1, 1, 1, 1, 1, 1, 3]"), 4, ["rank 9", "limit of 8"]),
    ],
)
def test_a_bad_graph_is_refused_with_its_cause(tosim, changes, code, words):
    tosim.refuses(
        "run", tosim.graph(*changes), "-o", "out", code=code, saying=["graph.json", *words]
    )


SCALED = {"type": "FP8E4M3", "scale_type": "FP8UE8M0", "block_shape": "BLOCK_SHAPE_32"}


@pytest.mark.parametrize(
    ("minor", "fields", "code", "cause"),
    [
        (0, {"type": "INT64"}, 4, "INT64, which is not in TOSA 1.0"),
        (0, {"is_unranked": True}, 4, "'part' has no rank"),
        (0, SCALED, 4, "block scales, which are not in TOSA 1.0"),
        (1, SCALED | {"variable": True}, 4, "'part' is a variable"),
        (1, SCALED | {"scale_type": "FP32"}, 4, "scales of FP32"),
        (0, {"name": "other"}, 2, "does not declare"),
    ],
)
def test_a_refused_tensor_in_a_list_is_named_for_its_own_fault(tosim, minor, fields, code, cause):
    tensors = [
        {"name": "part", "shape": [32], "type": "INT32"} | fields,
        {"name": "whole", "shape": [64], "type": "INT32"},
    ]
    concat = {"op": "CONCAT", "attribute_type": "ConcatAttribute", "attribute": {"axis": 0}}
    concat |= {"inputs": ["part", "part"], "outputs": ["whole"]}
    block = {"name": "main", "operators": [concat], "tensors": tensors}
    block |= {"inputs": ["part"], "outputs": ["whole"]}
    version = {"_major": 1, "_minor": minor, "_patch": 0, "_draft": minor > 0}
    graph = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    tosim.refuses("run", tosim.write("graph.json", json.dumps(graph)), code=code, saying=[cause])


def test_a_file_that_is_no_model_is_refused(tosim):
    tosim("save", "builtin:kws", "-o", "kws.tosa")
    tosim("compile", "kws.tosa", "-o", "program")
    tosim.refuses("run", "missing", saying=["missing", "No such file"])
    tosim.refuses("run", tosim.write("empty", ""), saying=["is empty"])
    tosim.refuses(
        "run", tosim.write("picture", b"\x89PNG" + bytes(5000)), saying=["not in a format"]
    )
    tosim.refuses("run", ".", saying=["without a desc.json"])
    tosim.refuses("run", "builtin:resnet", saying=["resnet18"])
    for name in ("kws.tosa", "program"):
        tosim.refuses(
            "run",
            tosim.write("cut", (tosim.folder / name).read_bytes()[:3000]),
            saying=["cut", "truncated"],
        )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:12\nsize 9\n", "git lfs pull"),
        (b"<!DOCTYPE html>\n<HTML><body>Sign in</body></HTML>", "a web page"),
        (b"[general]\n[architecture_presets]\nArrayHeight: 8\n", "topology CSV"),
        (gzip.compress(b"model"), "unpack it"),
        (b"\x89HDF\r\n\x1a\n" + bytes(9), "Keras"),
        (b"GGUF\x03" + bytes(9), "GGUF file"),
        (struct.pack("<Q", 9) + b'{"w": {}}', "safetensors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_often_taken_for_a_model_is_named(tosim, content, words):
    tosim.refuses("run", tosim.write("model", content), saying=["model is", words])


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.zeros((3, 2), "i4"), ["[3, 2]", "[2, 3]"]),
        (np.full((2, 3), 0.5, "f4"), ["is 0.5", "int32", "whole numbers"]),
        (np.full((2, 3), np.nan, "f4"), ["is nan", "int32"]),
        (np.full((2, 3), 1 << 40), ["int32"]),
    ],
)
def test_a_wrong_input_is_refused(tosim, values, words):
    np.save(tosim.folder / "a", values)
    tosim.refuses("run", tosim.graph(), "-i", "a.npy", "-o", "out", saying=["a.npy", *words])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tiles: 2\nsram: {sise: 1 MiB}", ["line 2", "sram.size"]),
        ("tiles: 0", ["tiles", "1 to 1024"]),
        ("tiles: 2\ntiles: 3", ["line 2", "tiles"]),
        ("sram: {size: 16}", ["sram.size", "needs at least", "16 are available"]),
        ("format_version: 99", ["format_version"]),
        ("sram: {<<: 4}", ["line 1", "<< takes a map"]),
        ("[general]\nrun_name = a\n\n[architecture_presets]\nArrayHeight: 8", ["of SCALE-Sim"]),
        ("[architecture_presets]\r\nArrayHeight = 8\r\n", ["of SCALE-Sim", "mac_array.rows"]),
        ("; Vela\n[System_Config.Fast]\ncore_clock=5e8\n", ["[System_Config.Fast]", "INI"]),
        ("sram:\n\tbanks: 4\n  ports: 1", ["line 2", "with a tab"]),
        ("tiles:\u00a02\nclock_mhz: 5", ["line 1", "no-break space"]),
        ("sram:\n  banks:\u00a04", ["line 2", "no-break space"]),
        ("My NPU\ntiles: 2  # 2\u00a0tiles", ["line 1", "a title"]),
        (
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            ["limit"],
        ),
    ],
)
def test_a_bad_config_is_refused(tosim, text, words):
    model = tosim.graph(
        "ADD",
        "CAST",
        '"a", "b"], out',
        '"a"], out',
        'sum", shape: [2, 3], type: "INT32',
        'sum", shape: [2, 3], type: "FP32',
    )
    tosim.refuses(
        "run",
        "builtin:transformer_encoder" if "16" in text else model,
        "-c",
        tosim.write("npu.yaml", text),
        saying=words,
    )


def test_files_as_people_save_them_give_the_clean_result(tosim):
    config = "tiles: 2\nsram:\n  size: 512KiB\n  banks: 4\n"
    clean = tosim.stats(tosim.graph(), "-c", tosim.write("npu.yaml", config))
    graph = (tosim.folder / "graph.json").read_text()
    for change in (
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("  ", "\t"),
    ):
        assert (
            tosim.stats(tosim.write("g", change(graph)), "-c", tosim.write("c", change(config)))
            == clean
        )
    loose = tosim.write("c", "Tiles: 2\nSRAM: {Size: 512 kib, banks: 4}")
    assert tosim.stats(tosim.write("g", "My graph {v2}\n" + graph), "-c", loose) == clean
    description = tosim.write("d", '\ufeffMy case\r\n{"TOSA_FILE" : "graph.json"}\r\n')
    assert tosim.stats(description, "-c", tosim.write("c", config.replace("\n", "\r"))) == clean
    topology = (tosim.samples / "topology.csv").read_text()
    saved = tosim.write("t", "\ufeff" + topology.replace(", ", "\t").replace(",\n", "\r\n\r\n"))
    assert tosim.stats(saved) == tosim.stats(tosim.samples / "topology.csv")


def test_a_failed_write_leaves_nothing(tosim):
    outputs = ["-o", "out", "--stats", "stats.json", "--report", "report.html"]
    tosim.refuses(
        "run",
        "builtin:kws",
        *outputs,
        saying=["report.html"],
        preexec_fn=capped(resource.RLIMIT_FSIZE, 100_000),
    )
    tosim.refuses("run", "builtin:kws", "--stats", "nowhere/stats.json", saying=["does not exist"])
    tosim.refuses("run", "builtin:kws", "--stats", "/dev/full", saying=["No space"])


@pytest.mark.memory_cap
def test_damaged_models_and_programs_never_crash(tosim):
    tosim("save", "builtin:kws,channels=8,blocks=1", "-o", "model")
    # The first release's programs have no seal, so their damage reaches the simulator.
    tosim.write("program", (tosim.samples / "program-v1").read_bytes())
    draw = random.Random(0)
    codes = set()
    for name in ["model", "program"] * 100:
        content = bytearray((tosim.folder / name).read_bytes())
        for _ in range(draw.choice([1, 2, 8])):
            content[draw.randrange(len(content))] = draw.randrange(256)
        command = [tosim.program, "run", tosim.folder / tosim.write("damaged", content)]
        run = subprocess.run(
            command, capture_output=True, timeout=60, preexec_fn=capped(resource.RLIMIT_AS, 1 << 30)
        )
        assert run.returncode in ([0, 1, 2, 4] if name == "model" else [0, 1, 4, 5]), run.stderr
        codes.add(run.returncode)
    assert {0, 4, 5} <= codes


@pytest.mark.memory_cap
def test_a_full_hd_convolution_runs_in_a_gigabyte(tosim):
    model = "builtin:conv,height=1080,width=1920,channels=32,filters=8"
    array = ["--set", "mac_array.rows=256", "--set", "mac_array.cols=256"]
    assert (
        f"{1080 * 1920 * 32 * 9 * 8:,}"
        in tosim("run", model, *array, preexec_fn=capped(resource.RLIMIT_AS, 1 << 30)).stdout
    )


@pytest.mark.memory_cap
@pytest.mark.parametrize("wiring", ["sockets", "direct"])
def test_the_hosts_memory_follows_what_is_used_of_the_chips(tosim, wiring):
    sizes = ["--set", "sram.size=1GiB", "--set", "l2.size=2GiB", "--set", "tiles=16"]
    options = [*sizes, "--wiring", wiring, "--check"]
    run = tosim("run", "builtin:kws", *options, preexec_fn=capped(resource.RLIMIT_AS, 1 << 30))
    assert "bit for bit" in run.stdout


def test_a_program_with_a_misaligned_list_is_refused(tosim):
    content = bytearray((tosim.samples / "program-v1").read_bytes())
    shape = content.index(struct.pack("<I4q", 4, 1, 49, 10, 1))
    reference = next(
        at for at in range(0, shape, 4) if at + struct.unpack_from("<I", content, at)[0] == shape
    )
    struct.pack_into("<I", content, reference, shape + 4 - reference)
    tosim.refuses("run", tosim.write("program", content), saying=["misaligned"])

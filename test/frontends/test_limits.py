"""Input past a stated limit is refused before the memory that it asks for is taken."""

import json
import re
import struct
import sys
import zlib
from pathlib import Path

import onnx
import onnx_models
import pytest
import tflite_models

ROOT = Path(__file__).resolve().parents[2]
DECODER = {
    "model_type": "mixtral",
    "hidden_size": 64,
    "num_attention_heads": 4,
    "num_key_value_heads": 4,
    "num_hidden_layers": 2,
    "intermediate_size": 64,
    "vocab_size": 100,
}


@pytest.fixture
def refuses(tosim, monkeypatch):
    monkeypatch.setenv("TOSIM_PYTHON", sys.executable)
    return tosim.refuses


def test_the_importers_have_the_programs_limits():
    stated = (ROOT / "model/base/limits.h").read_text()
    repeated = re.findall(
        r"^(\w+) = (.*)$", (ROOT / "frontends/importers/tosa/limits.py").read_text(), re.M
    )
    assert repeated
    for name, value in repeated:
        (in_program,) = re.findall(rf" k{name.title().replace('_', '')} = (.*?);", stated)
        assert in_program.replace("'", "_").replace("int64_t{1}", "1") == value


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("layers=1025", ["layers", "1 to 1024"]),
        ("batch=4097", ["batch", "1 to 4096"]),
        ("context=1048577", ["context", "0 to 1048576"]),
        ("tokens=1048576", ["limit of 4294967296 bytes"]),
        ("tokens=100000,layers=1024", ["limit of 1000000 operators"]),
        ("width=1048576,heads=1024", ["limit of 4294967296 bytes"]),
        ("context=1048576,batch=4096", ["limit of 4294967296 bytes"]),
    ],
)
def test_the_keys_of_a_language_model(refuses, keys, words):
    refuses("run", f"builtin:llm,{keys}", "--timing-only", saying=words)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"num_hidden_layers": 1025}, ["num_hidden_layers", "1 to 1024"]),
        ({"num_local_experts": 4097}, ["experts", "1 to 4096"]),
        ({"vocab_size": 10**30}, ["vocab_size", "1 to 1048576"]),
        ({"head_dim": 1 << 20, "hidden_size": 1 << 20}, ["limit of 4294967296 bytes"]),
        ({"id2label": "x" * (1 << 22)}, ["limit for such a file is 4194304"]),
    ],
)
def test_the_fields_of_a_config_json(tosim, refuses, fields, words):
    config = tosim.write("config.json", json.dumps(DECODER | fields))
    refuses("run", config, "--timing-only", saying=words)


def test_the_pixels_of_a_picture(tosim, refuses):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">II5B", 1 << 14, (1 << 13) + 1, 8, 0, 0, 0, 0))
    picture = tosim.write("large.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"0"))
    refuses("run", "builtin:kws", "-i", picture, saying=["limit of 134217728 pixels"])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"search": {"points": 10**6 + 1}}, ["points", "1000000"]),
        ({"search": {"seconds": 1e9}}, ["seconds", "100000000"]),
        ({"search": {"points": 9, "round": 1025}}, ["round", "1024"]),
        (
            {
                "search": {"points": 9},
                "vary": {
                    key: {"from": 1000, "to": 10**6}
                    for key in ("sram.size", "l2.size", "accumulator.size")
                },
            },
            ["limit of 2000000 values"],
        ),
    ],
)
def test_the_budget_and_the_space_of_a_search(tosim, refuses, keys, words):
    plan = tosim.write("plan.yaml", json.dumps({"models": ["builtin:kws"], **keys}))
    refuses("sweep", plan, "-o", "out", saying=words)


def many_operators(b):
    x = b.input((1,))
    for _ in range(100_001):
        x = b.add("Neg", x)


def long_sequence(b):
    b.add("GRU", b.input((10_001, 1, 2)), b.weights(1, 6, 2), b.weights(1, 6, 2), hidden_size=2)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (many_operators, ["100001 operators", "limit is 100000"]),
        (long_sequence, ["10001 steps in its GRU", "limit is 10000"]),
        (lambda b: b.add("Neg", b.input((1 << 20, 1 << 20))), ["'input0'", "4294967296 bytes"]),
    ],
)
def test_the_sizes_of_an_onnx_model(tosim, refuses, build, words):
    builder = onnx_models.Builder()
    build(builder)
    refuses("run", tosim.write("model.onnx", builder.model().SerializeToString()), saying=words)


def test_the_weights_beside_an_onnx_model(tosim, refuses):
    b = onnx_models.Builder()
    b.add("MatMul", b.input((1, 40)), b.weights(40, 40))
    onnx.save(
        b.model(), tosim.folder / "model.onnx", save_as_external_data=True, location="weights"
    )
    with (tosim.folder / "weights").open("r+b") as weights:
        weights.truncate((1 << 32) + 1)
    refuses("run", "model.onnx", saying=["4294967297 bytes of weights", "limit is 4294967296"])


def test_the_tensors_of_a_tflite_model(tosim, arm_tools):
    b = tflite_models.Builder("int8")
    b.convolve(b.input((1, 8, 8, 3), shapeSignature=[-1, 8, 8, 3]))
    shape = f"{1 << 25}x8x8x3"
    model = tosim.write("model.tflite", b.content())
    tosim.refuses("run", model, "--input-shape", shape, saying=["limit of 4294967296 bytes"])

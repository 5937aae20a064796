"""seeds.py TOSIM TARGET FOLDER: writes a target's first inputs, and the words that it may insert.

They are made from the tests' cases, the presets and the examples, and by the program TOSIM.
Those of conversion.cpp come from fuzz_importers.py.
"""

import hashlib
import io
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import numpy as np
from PIL import ExifTags, Image

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "test/tosa"), str(ROOT / "test/frontends")]

SEPARATOR = "\n--next--\n"  # As in fuzzing.h.
NUMBERS = ("-1", "0", "4096", "65536", "16777216", "2147483648", "1e-300", "1e300", "null")
LONGEST_SEED_BYTES = 1 << 16
EXTREME_CONFIGS = 400  # Each has a few keys at an end of their range.
WEIGHTS = ("int8", "int4", "fp8", "mxfp4", "bf16")
LAYERS = (
    *(f"gemm,m=5,k=32,n=8,type={name}" for name in ("int8", "int16", "fp8", "bf16")),
    "conv,height=5,width=5,channels=8,filters=8,sparsity=2:4",
    *(
        f"llm,width=32,heads=2,kv_heads=1,ffn=32,tokens=2,context=3,weights={name}"
        for name in WEIGHTS
    ),
)
SETTINGS = (
    "dma.weight_compression=true mac_array.sparsity=2:4 tiles=2",
    "dma.weight_compression=true l2.size=4096 flash.bytes_per_cycle=2 interconnect.topology=mesh",
    "mac_array.engine=adder_tree dram.model=banked command_processor.group_tiles=2",
)


def written_by(tosim, *words):
    """The file that the command writes, or nothing if it refuses."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "seed")
        subprocess.run([tosim, *words, "-o", path], capture_output=True)
        return path.read_bytes() if path.exists() else b""


def written_for_each(tosim, command, texts, *words):
    with tempfile.NamedTemporaryFile("w+") as file:
        for text in texts:
            Path(file.name).write_text(text)
            yield written_by(tosim, command, file.name, *words)


def case_texts():
    """Every case of TOSA 1.1, and one of each operator in each earlier version."""
    from operator_cases import CASES, CASES_OF_1_1
    from operator_cases.files import graph_text

    by_operator = {(case.operator, case.graph.version): case for case in CASES}
    return [graph_text(case.graph) for case in (*CASES_OF_1_1, *by_operator.values())]


def config(tosim):
    yield from (path.read_text() for path in ROOT.glob("configs/*.yaml"))
    yield from (path.read_text() for path in ROOT.glob("test/samples/config-*"))
    keys = subprocess.check_output([tosim, "config", "--keys"], text=True)
    ranges = re.findall(r"^\| `([\w.]+)` \|[^|]+\| ([^|]+) to ([^|]+) \|", keys, re.MULTILINE)
    random = Random(1)
    for _ in range(EXTREME_CONFIGS):
        base = random.choice(("default", "phone", "lpddr5", "nvdla-small"))
        lines = (f"{key}: {random.choice(ends)}\n" for key, *ends in random.sample(ranges, 6))
        yield f"base: {base}\n{''.join(lines)}"
    yield subprocess.check_output([tosim, "config"], text=True)
    for settings in SETTINGS:
        yield settings.replace(" ", "\n").replace("=", ": ")
    yield "l2: &fast {latency_cycles: 3}\nflash: {<<: [*fast], bytes_per_cycle: 1}\n"
    yield "dram.gb_per_s: 12.8\ndram.latency_ns: 90\nmac_array.types: [int8, fp8]\n"


def decoder(_tosim):
    from test_hugging_face import EXPERTS, PARAMETERS, SMALL

    yield from (f"builtin:{layer}" for layer in LAYERS)
    yield "builtin:llm,batch=2,layers=4,vocabulary=64,extrapolate=always,seed=1"
    rare = {
        "sliding_window": 3,
        "layer_types": ["full_attention", "sliding_attention"],
        "rope_parameters": {"partial_rotary_factor": 0.5},
        "mlp_only_layers": [1],
        "attn_logit_softcapping": 50.0,
    }
    for family, weights in zip(PARAMETERS, itertools.cycle(WEIGHTS)):
        fields = {"model_type": family, **SMALL, **EXPERTS}
        yield f"tokens=3,context=4,weights={weights}{SEPARATOR}{json.dumps(fields | rare)}"
        yield f"batch=2{SEPARATOR}{json.dumps({'model_type': 'x', 'text_config': fields})}"


def graph(tosim):
    texts = case_texts()
    yield from texts
    yield from written_for_each(tosim, "save", (text for text in texts if '"_major": 1' in text))


def program(tosim):
    small = ("--set", "sram.size=4096")
    yield from (path.read_bytes() for path in ROOT.glob("test/samples/program-*"))
    latest = (text for text in case_texts() if '"_major": 1' in text)
    yield from written_for_each(tosim, "compile", latest, *small, "--set", "tiles=2")
    for layer, settings in itertools.product(LAYERS, SETTINGS):
        words = [word for setting in settings.split() for word in ("--set", setting)]
        yield written_by(tosim, "compile", f"builtin:{layer}", *small, *words)


def sweep(_tosim):
    (journal,) = ROOT.glob("test/samples/sweep-folder-v2/journal/*")
    outcomes = [json.loads(line) for line in journal.read_text().splitlines()] * 2
    entries = [outcome | {"key": str(number)} for number, outcome in enumerate(outcomes)]
    entries.append({"format_version": 2, "key": "search", "spent_seconds": 1.5})
    lines = "".join(
        re.sub(r'(,"digest":"\w+")?}$', "\n", json.dumps(entry, separators=(",", ":")))
        for entry in entries
    )
    for path in (*ROOT.glob("examples/*/sweep.yaml"), *ROOT.glob("test/samples/sweep-*.yaml")):
        text = re.sub(r"#.*", "", path.read_text())
        yield text + SEPARATOR + lines
        if "search" not in text:
            yield f"{text}seed: 3\nsearch: {{seconds: 2, round: 4}}{SEPARATOR}{lines}"


def tensor(_tosim):
    values = np.arange(8).reshape(2, 4)
    yield json.dumps({"type": "uint8", "data": values.tolist()})
    yield json.dumps({"data": [np.nan, np.inf, *range(6)]})
    for dtype in ("?", "i1", "u1", ">i2", "u2", "i4", "i8", "u8", "f2", "f4", ">f8"):
        for array in (values.astype(dtype), np.asfortranarray(values[:, :2], dtype)):
            file = io.BytesIO()
            np.save(file, array)
            yield file.getvalue()
    picture = Image.fromarray(np.random.default_rng(1).integers(0, 255, (9, 10, 3), np.uint8))
    turned = Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    for kind, modes, options in (
        ("PNG", "1 L LA P RGB RGBA I;16", {}),
        ("BMP", "1 L P RGB RGBA", {}),
        ("JPEG", "L RGB CMYK", {}),
        ("JPEG", "L RGB", {"progressive": True, "exif": turned}),
    ):
        for mode in modes.split():
            file = io.BytesIO()
            picture.convert(mode).save(file, kind, **options)
            yield file.getvalue()


def topology(_tosim):
    yield (ROOT / "test/samples/topology.csv").read_text()
    yield "Layer,M,N,K\nproduct,4,5,6\n"


TARGETS = (config, decoder, graph, program, sweep, tensor, topology)


def main(tosim, target, folder):
    words = set(NUMBERS)
    seeds_by_target = {each.__name__: each(tosim) for each in TARGETS}
    for seed in seeds_by_target.get(target, []):
        content = seed.encode() if isinstance(seed, str) else seed
        if 0 < len(content) <= LONGEST_SEED_BYTES:
            Path(folder, "corpus", hashlib.sha1(content).hexdigest()).write_bytes(content)
        if content.isascii():
            words.update(re.findall(r"[A-Za-z]\w{2,40}", content.decode()))
    Path(folder, "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))


if __name__ == "__main__":
    main(*sys.argv[1:])

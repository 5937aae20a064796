"""Times tosim and its peers, each on the work that it can do. speed.py runs this."""

import os
import sys
import tempfile
from pathlib import Path
from subprocess import check_output

import large_onnx_model
import numpy as np
from large_model import resnet50
from measuring import ON_ONE_CORE, SHARED, SHORT_JOB_REPEATS, TOSIM, measure, print_table

TOOLS = Path(sys.executable).parent
LITERT = """
import sys, timeit
from ai_edge_litert.interpreter import Interpreter
interpreter = Interpreter(sys.argv[1], num_threads=1)
interpreter.allocate_tensors()
print(min(timeit.repeat(interpreter.invoke, number=1, repeat=20)))
"""
ONNX_RUNTIME = """
import sys, timeit, numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[1], options)
feed = {each.name: numpy.ones(each.shape, numpy.float32) for each in session.get_inputs()}
print(min(timeit.repeat(lambda: session.run(None, feed), number=1, repeat=20)))
"""
INFERENCES = 20  # In each of those two.
SCALESIM = """
[general]
run_name = run
[architecture_presets]
ArrayHeight: 32
ArrayWidth: 32
IfmapSramSzkB: 512
FilterSramSzkB: 512
OfmapSramSzkB: 256
IfmapOffset: 0
FilterOffset: 10000000
OfmapOffset: 20000000
Dataflow: ws
Bandwidth: 32
ReadRequestBuffer: 32
WriteRequestBuffer: 32
[layout]
IfmapCustomLayout: False
IfmapSRAMBankBandwidth: 10
IfmapSRAMBankNum: 10
IfmapSRAMBankPort: 2
FilterCustomLayout: False
FilterSRAMBankBandwidth: 10
FilterSRAMBankNum: 10
FilterSRAMBankPort: 2
[sparsity]
SparsitySupport: false
[run_presets]
InterfaceBandwidth: CALC
UseRamulatorTrace: False
"""
TOPOLOGY = """\
Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,
conv, 30, 30, 3, 3, 32, 32, 1,
"""
HEADING = ["Tool", "Start-up, ms", "Run, ms", "MB"]
Words = list[str | Path]


def row(name: str, command: Words, idle: Words, repeats: int = 3) -> list[object]:
    """`idle` starts the same tool and does nothing."""
    seconds, megabytes = measure(command, repeats)
    start = measure(idle, repeats)[0]
    return [name, f"{1e3 * start:,.1f}", f"{1e3 * (seconds - start):,.1f}", megabytes]


def framework_row(name: str, script: str, model: Path) -> list[object]:
    command: Words = [sys.executable, "-c", script, model]
    inference = float(check_output(command))
    whole, megabytes = measure(command)
    start = whole - INFERENCES * inference
    return [name, f"{1e3 * start:,.1f}", f"{1e3 * inference:,.1f}", megabytes]


def tosim_rows(model: Path, graph: Path) -> list[list[object]]:
    """Also saves the model as that TOSA graph."""
    program = graph.with_suffix(".program")
    check_output([TOSIM, "save", model, "-o", graph])
    check_output([TOSIM, "compile", graph, "-o", program])
    idle: Words = [TOSIM, "--version"]
    directly: Words = [*ON_ONE_CORE, TOSIM, "run", program, "--wiring", "direct"]
    return [
        row("tosim, values and cycles", [TOSIM, "run", graph], idle, SHORT_JOB_REPEATS),
        row("tosim, a compiled program", [TOSIM, "run", program], idle, SHORT_JOB_REPEATS),
        row(
            "The same, wired directly, on one core",
            directly,
            [*ON_ONE_CORE, *idle],
            SHORT_JOB_REPEATS,
        ),
        row("tosim, timing only", [TOSIM, "run", graph, "--timing-only"], idle, SHORT_JOB_REPEATS),
    ]


def compare_onnx(title: str, contents: bytes, folder: Path) -> None:
    model = folder / "model.onnx"
    model.write_bytes(contents)
    table = tosim_rows(model, folder / "model.tosa")
    table.append(framework_row("ONNX Runtime, one thread, values", ONNX_RUNTIME, model))
    print_table(title, HEADING, table)


def compare(title: str, model: Path, folder: Path) -> None:
    graph = folder / "model.tosa"
    table = tosim_rows(model, graph)
    lines = check_output([TOSIM, "inspect", graph], text=True).splitlines()
    inputs, outputs = (
        line.split("'") for line in lines if line.startswith(("  inputs:", "  outputs:"))
    )
    np.save(
        folder / "input",
        np.zeros([int(n) for n in inputs[2].split("[")[1].strip("]").split(",")], np.int8),
    )
    files: Words = [
        "--tosa_file",
        graph,
        "--ifm_name",
        inputs[1],
        "--ifm_file",
        folder / "input.npy",
        "--ofm_name",
        outputs[1],
        "--ofm_file",
        "output.npy",
        "--output_dir",
        folder,
        "--flatbuffer_dir",
        folder,
    ]
    reference = next(TOOLS.parent.glob("lib/*/site-packages/tosa_tools/bin/tosa_reference_model"))
    table += [
        framework_row("LiteRT, one thread, values", LITERT, model),
        row(
            "Reference model, values",
            [reference, *files],
            [reference, *files, "--validate_only", "1"],
        ),
        row(
            "Vela, estimated cycles",
            [TOOLS / "vela", model, "--output-dir", folder],
            [TOOLS / "vela", "--version"],
        ),
    ]
    print_table(title, HEADING, table)


def compare_scalesim(folder: Path) -> None:
    (folder / "array.cfg").write_text(SCALESIM)
    (folder / "layer.csv").write_text(TOPOLOGY)
    (folder / "layout.csv").write_text("Layer name\nconv," + "1," * 20 + "\n")
    scalesim: Words = [sys.executable, "-m", "scalesim.scale"]
    files: Words = [
        "-c",
        folder / "array.cfg",
        "-t",
        folder / "layer.csv",
        "-l",
        folder / "layout.csv",
        "-p",
        folder,
        "-s",
        "N",
    ]
    table = [
        row(
            "tosim, values and cycles",
            [TOSIM, "run", folder / "layer.csv"],
            [TOSIM, "--version"],
            SHORT_JOB_REPEATS,
        ),
        row("SCALE-Sim, cycles", [*scalesim, *files], [*scalesim, "--help"]),
    ]
    print_table("One convolution of 7.2 million MACs", HEADING, table)


if __name__ == "__main__":
    os.environ["TOSIM_PYTHON"] = sys.executable  # It has the importers' packages.
    with tempfile.TemporaryDirectory() as name:
        large = Path(name, "resnet50.tflite")
        large.write_bytes(resnet50())
        compare("ResNet-50 in int8, from TFLite", large, Path(name))
        compare_onnx("ResNet-50 in fp32, from ONNX", large_onnx_model.resnet50(), Path(name))
        compare("vww", SHARED / "networks/vww/model.tflite", Path(name))
        compare_scalesim(Path(name))

"""ONNX models, against ONNX Runtime."""

import re

import numpy as np
import onnx
import pytest
from onnx_models import Builder, saved
from onnx_operators import USES
from onnxruntime import quantization

IMAGE = (1, 3, 12, 12)

pytestmark = pytest.mark.usefixtures("importers_in_this_python")


def classifier(shape=IMAGE):
    b = Builder()
    stem = b.add(
        "Conv", b.input(shape, name="image"), b.weights(8, 3, 3, 3), b.weights(8), pads=[1] * 4
    )
    stem = b.add("Relu", stem, name="stem")
    block = b.add("Sigmoid", b.add("Conv", stem, b.weights(8, 1, 3, 3), pads=[1] * 4, group=8))
    joined = b.add("Concat", b.add("Add", stem, block), b.add("Mul", stem, block), axis=1)
    pooled = b.add("GlobalAveragePool", b.add("MaxPool", joined, kernel_shape=[2, 2]))
    b.add(
        "Gemm", b.add("Flatten", pooled), b.weights(10, 16), b.weights(10), transB=1, name="logits"
    )
    return b


def test_operators_give_what_onnx_runtime_gives(tosim):
    builder = Builder()
    for use in USES:
        use(builder)
    report = tosim("run", saved(tosim, builder), "--check", "--compare", "-q").stdout
    assert len(re.findall(r"^  '", report, re.MULTILINE)) == len(builder.graph.output)
    assert "None of the" in report


def test_an_early_opset_keeps_its_own_meaning(tosim):
    b = Builder(opset=11)
    x = b.add("Unsqueeze", b.input((2, 3, 4)), axes=[0])
    b.add("Mul", b.add("Softmax", x, axis=2), b.add("Unsqueeze", b.weights(4), axes=[0]))
    assert "None of the" in tosim("run", saved(tosim, b), "--compare", "-q").stdout


@pytest.mark.parametrize(("form", "activations"), [("QDQ", "QInt8"), ("QOperator", "QUInt8")])
def test_a_quantised_model_runs_on_the_integer_array(tosim, form, activations):
    samples = iter([{"image": np.random.default_rng(1).uniform(-1, 1, IMAGE).astype(np.float32)}])

    class Reader(quantization.CalibrationDataReader):
        def get_next(self):
            return next(samples, None)

    quantization.quantize_static(
        tosim.folder / saved(tosim, classifier()),
        tosim.folder / "quantized.onnx",
        Reader(),
        quantization.QuantFormat[form],
        per_channel=True,
        activation_type=quantization.QuantType[activations],
    )
    stats = tosim.stats("quantized.onnx", "--check", "--compare")
    assert stats["counts"]["int8_macs"] == stats["macs"] == 144 * 8 * (27 + 9) + 160


def test_a_bias_at_the_end_of_int32_does_not_overflow_its_sum(tosim):
    b = Builder()
    x = b.add("DequantizeLinear", b.input((1, 64), "int8"), 1.0, np.int8(0))
    weights = b.add(
        "DequantizeLinear", np.full((2, 64), 127, np.int8), [1e-8, 1e-8], np.int8([0, 0]), axis=0
    )
    bias = b.add("DequantizeLinear", np.int32([2**31 - 1, -(2**31)]), [1e-8, 1e-8], axis=0)
    b.add("QuantizeLinear", b.add("Gemm", x, weights, bias, transB=1), 0.25, np.int8(0), name="y")
    tosim("run", saved(tosim, b), "-o", "out")
    assert np.load(tosim.folder / "out/y.npy").tolist() == [[86, -86]]  # 21.47 over 0.25.


def test_tosim_quantises_a_float_model_for_the_given_samples(tosim):
    model = saved(tosim, classifier())
    samples = np.random.default_rng(1).uniform(0, 9, (4, *IMAGE[1:])).astype(np.float32)
    np.save(tosim.folder / "samples.npy", samples)
    np.save(tosim.folder / "one.npy", samples[:1])
    tosim("run", model, "-i", "one.npy", "-o", "float")
    stats = tosim.stats(
        model, "-i", "one.npy", "-o", "int8", "--calibration", "samples.npy", "--compare"
    )
    assert stats["counts"]["fp32_macs"] == 0
    exact, rough = (np.load(tosim.folder / f"{name}/logits.npy") for name in ("float", "int8"))
    assert 0 < np.abs(rough - exact).max() < 0.03 * np.abs(exact).max()
    np.save(tosim.folder / "samples.npy", samples[..., 1:])
    tosim.refuses("run", model, "--calibration", "samples.npy", saying=["needs samples of"])


def test_a_symbol_is_settled_once_for_all_inputs(tosim):
    b = Builder()
    b.add(
        "Add",
        b.input(("batch", "tokens"), name="a"),
        b.input(("batch", "tokens"), name="b"),
        name="sum",
    )
    tosim("run", saved(tosim, b), "--input-shape", "a=2x5", "-o", "out")
    assert np.load(tosim.folder / "out/sum.npy").shape == (2, 5)
    tosim.refuses("run", "model.onnx", saying=["'a' has shape [batch, tokens]", "--input-shape"])


def test_weights_may_lie_beside_the_model_and_may_change(tosim):
    b = Builder()
    b.add("MatMul", b.input((1, 1500)), b.weights(1500, 1500), name="y")
    onnx.save(
        b.model(), tosim.folder / "model.onnx", save_as_external_data=True, location="weights"
    )
    tosim("run", "model.onnx", "-o", "before")
    weights = tosim.folder / "weights"
    weights.write_bytes((2 * np.frombuffer(weights.read_bytes(), np.float32)).tobytes())
    tosim("run", "model.onnx", "-o", "after")
    assert np.array_equal(
        2 * np.load(tosim.folder / "before/y.npy"), np.load(tosim.folder / "after/y.npy")
    )
    tosim.refuses("run", "model.onnx", "--stats", "weights", saying=["would overwrite"])
    weights.write_bytes(weights.read_bytes()[:100])
    tosim.refuses("run", "model.onnx", saying=["truncated"])
    weights.unlink()
    tosim.refuses("run", "model.onnx", saying=["weights"])


@pytest.mark.parametrize("name", ["constants.bin", "graph.json", "manifest.json", "digest.txt"])
def test_a_damaged_conversion_is_made_again(tosim, monkeypatch, name):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tosim.folder / "cache"))
    b = Builder()
    b.add("MatMul", b.input((1, 40)), b.weights(40, 40), name="y")
    tosim("run", saved(tosim, b), "-o", "before")
    (kept,) = tosim.folder.glob(f"cache/tosim/converted/*/{name}")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:2] + bytes([whole[2] ^ 16]) + whole[3:])
    tosim("run", "model.onnx", "-o", "after")
    assert kept.read_bytes() == whole
    assert np.array_equal(*(np.load(tosim.folder / each / "y.npy") for each in ("before", "after")))


def test_layers_have_the_models_names_and_until_cuts_there(tosim):
    model = saved(tosim, classifier())
    assert tosim.stats(model)["layers"][-1]["name"] == "logits"
    assert tosim.stats(model, "--until", "stem", "--compare", "-o", "out")["macs"] == 144 * 8 * 27
    assert np.load(tosim.folder / "out/stem.npy").shape == (1, 8, 12, 12)


def test_a_suppression_at_the_end_is_left_to_the_host(tosim):
    b = Builder()
    boxes = b.add("MatMul", b.input((1, 9, 5)), b.weights(5, 4), name="boxes")
    kept = b.add("NonMaxSuppression", boxes, b.add("Sigmoid", b.input((1, 1, 9)), name="scores"))
    b.add("Gather", boxes, kept, axis=1)
    assert tosim.stats(saved(tosim, b), "-o", "out")["left_to_host"] == [
        "NonMaxSuppression",
        "Gather",
    ]
    assert {path.stem for path in (tosim.folder / "out").iterdir()} == {"boxes", "scores"}


def test_all_the_operators_that_are_lacking_are_listed_at_once(tosim):
    b = Builder()
    x = b.add(
        "Mystery", b.add("Det", b.input((4, 2, 2)), name="first"), name="second", domain="mine"
    )
    b.add("MatMul", x, b.weights(4, 4))
    tosim.refuses(
        "run",
        saved(tosim, b),
        saying=["Det at 'node of first'", "mine.Mystery at 'node of second'"],
    )


@pytest.mark.parametrize("kept", [0.3, 0.999])
def test_a_truncated_model_is_refused(tosim, kept):
    content = classifier().model().SerializeToString()
    tosim.refuses(
        "run",
        tosim.write("cut.onnx", content[: int(kept * len(content))]),
        saying=["truncated or damaged"],
    )


@pytest.mark.parametrize(
    ("kind", "operands", "attributes"),
    [
        ("Resize", [IMAGE, "", [1.0, 1, 1e8, 1]], {"mode": "cubic"}),
        ("Pad", [IMAGE, [0, 0, 0, 2**30, 0, 0, 0, 0]], {"mode": "edge"}),
        ("OneHot", [IMAGE, 2**30, [0.0, 1]], {}),
        ("ConvTranspose", [IMAGE, np.ones((3, 1, 2, 2))], {"dilations": [2**15, 2**15]}),
        ("Slice", [(2**31,), [0], [2**31], [0], [2]], {}),
        ("ConstantOfShape", [[2**15, 2**16]], {}),
        ("Range", [0, 2**30, 1], {}),
    ],
)
def test_a_size_past_the_limit_is_refused_before_any_work_for_it(tosim, kind, operands, attributes):
    b = Builder()
    named = [b.input(each) if isinstance(each, tuple) else each for each in operands]
    b.add(kind, *named, **attributes)
    tosim.refuses("run", saved(tosim, b), saying=["needs a tensor", "limit of 4294967296 bytes"])


def test_steps_and_groups_are_counted_before_they_are_made(tosim):
    b = Builder()
    b.add("GRU", b.input((2**21, 1, 1)), b.weights(1, 3, 1), b.weights(1, 3, 1), hidden_size=1)
    tosim.refuses("run", saved(tosim, b), saying=["2097152 steps", "limit is 10000"])
    b = Builder()
    b.add("Conv", b.input((1, 2**19, 1, 1)), b.weights(6, 2, 1, 1), group=2)
    tosim.refuses("run", saved(tosim, b), saying=["6 cannot have 262144 equal parts"])


def test_a_difference_is_reported_with_the_first_layer_that_has_it(tosim):
    """A graph holds an int64 in 32 bits, so this product wraps where the framework's does not."""
    b = Builder()
    ones = b.add("Max", b.input((4,), "int64"), 2**20, name="large")
    b.add("Abs", b.add("ReduceMax", b.add("Mul", ones, ones, name="square")), name="result")
    report = tosim("run", saved(tosim, b), "--compare", "-O0", code=3).stdout
    assert "'result': 1 of 1 elements differ" in report
    assert "The first layer that departs is 'square'" in report


@pytest.mark.parametrize("scale", [-1.0, np.nan])
def test_a_scale_that_cannot_quantise_leaves_an_input_its_integers(tosim, scale):
    b = Builder()
    b.add("Relu", b.add("DequantizeLinear", b.input((2,), "int8"), scale, np.int8(3)))
    tosim("compile", saved(tosim, b), "-o", "program")
    np.save(tosim.folder / "reals.npy", np.float32([0.5, 1]))
    tosim.refuses("run", "program", "-i", "reals.npy", saying=["int8"])


def test_python_takes_the_same_options(tosim):
    import tosim as package

    b = Builder()
    scaling = (0.25, np.int8(3))
    reals = b.add("DequantizeLinear", b.input((4,), "int8", name="x"), *scaling)
    b.add("Neg", b.add("QuantizeLinear", b.add("Relu", reals), *scaling, name="y"))
    model = package.load(tosim.folder / saved(tosim, b), until="y")
    assert model.scalings == {"x": (0.25, 3), "y": (0.25, 3)}
    result = package.run(model, np.float32([-1, 0, 0.5, 2]), compare=True)
    assert result.outputs["y"].tolist() == [3, 3, 5, 11]
    assert result.dequantized["y"].tolist() == [0, 0, 0.5, 2]
    assert "'y': equal" in result.comparison

"""TFLite models, against LiteRT's reference kernels."""

import re

import numpy as np
import pytest
from tflite_models import Builder
from tflite_operators import USES


@pytest.fixture(autouse=True)
def _needs_the_converter(arm_tools):
    pass


def saved(tosim, builder):
    return tosim.write("model.tflite", builder.content())


def two_convolutions(dtype="int8", **input_fields):
    builder = Builder(dtype)
    image = builder.input((1, 8, 8, 3), name="image", **input_fields)
    builder.convolve(builder.convolve(image, "stem/Relu"), "head/Relu")
    return builder


@pytest.mark.parametrize("dtype", USES)
def test_operators_give_what_litert_gives(tosim, dtype):
    builder = Builder(dtype)
    for use in USES[dtype]:
        use(builder)
    report = tosim("run", saved(tosim, builder), "--check", "--compare", "-q").stdout
    verdicts = re.findall(r"^  '.*': (.*)", report, re.MULTILINE)
    assert len(verdicts) == len(builder.graph.outputs)
    assert dtype == "float32" or set(verdicts) == {"equal"}, report


@pytest.mark.parametrize(
    "network", ["ad01", "kws", "resnet8", "resnet8_large", "streaming_wakeword", "vww"]
)
def test_a_tflite_model_gives_tflites_output(tosim, shared, network):
    folder = shared / "networks" / network
    tosim("run", folder / "model.tflite", "-i", folder / "input-0.npy", "-o", "out", "--check")
    (output,) = (tosim.folder / "out").iterdir()
    assert np.array_equal(np.load(output), np.load(folder / "tflite-expected-0.npy"))


@pytest.mark.parametrize(
    "name", ["face_detection_sparse", "lstm_int8", "mobilenet_v1_uint8", "resnet8_16x8"]
)
def test_a_public_model_agrees_with_litert(tosim, shared, name):
    assert "None of the" in tosim("run", shared / f"models/{name}.tflite", "--compare", "-q").stdout


def test_a_size_past_the_limit_is_refused_before_litert_runs_the_model(tosim):
    builder = Builder("float32")
    x = builder.input((2**15, 2**16))
    builder.add("RELU", [x], (2**15, 2**16))
    tosim.refuses("run", saved(tosim, builder), saying=["needs a tensor of shape [32768, 65536]"])


def test_a_local_response_norm_reaches_both_ways(tosim):
    """LiteRT's reference kernel leaves the last neighbour out, so the answer is worked out here."""
    builder = Builder("float32")
    x, y = builder.input((1, 1, 1, 3)), builder.tensor((1, 1, 1, 3), name="y")
    norm = {"radius": 1, "bias": 1.0, "alpha": 1.0, "beta": 1.0}
    builder.add("LOCAL_RESPONSE_NORMALIZATION", [x], y, "LocalResponseNormalization", **norm)
    np.save(tosim.folder / "x.npy", np.float32([[[[1, 2, 3]]]]))
    tosim("run", saved(tosim, builder), "-i", "x.npy", "-o", "out")
    assert np.allclose(np.load(tosim.folder / "out/y.npy"), [1 / 6, 2 / 15, 3 / 14])


def test_an_operator_that_exists_only_for_floats_is_computed_in_them(tosim):
    builder = Builder("int8")
    output = builder.tensor((2, 9), scaling=(1 / 128, 0))
    builder.add("L2_NORMALIZATION", [builder.input((2, 9))], output, "L2Norm")
    run = tosim("run", saved(tosim, builder), "--compare")
    assert "computed in floats: L2_NORMALIZATION" in run.stderr


def test_without_the_packages_the_message_gives_the_command(tosim):
    environment = {"XDG_CACHE_HOME": str(tosim.folder / "cache"), "PATH": str(tosim.folder)}
    run = tosim("run", saved(tosim, two_convolutions()), code=4, env=environment)
    assert "tosim install-tflite" in run.stderr


def test_layers_have_the_models_names_and_keep_their_earlier_ones(tosim):
    model = saved(tosim, two_convolutions())
    layers = tosim.stats(model, "--dump", "tensors")["layers"]
    assert [layer["name"] for layer in layers] == ["stem/Relu", "head/Relu"]
    assert (tosim.folder / "tensors/stem_Relu.npy").exists()
    # The first release's name for that layer.
    for name in ("stem/Relu", "layer_15"):
        pins = tosim.write("pins.yaml", f"layers: {{{name}: {{buffers: 1, pixel_ways: 3}}}}")
        assert "buffers: 1" in tosim.stats(model, "--mappings", pins)["layers"][0]["tiling"]


def test_tensors_of_one_name_are_told_apart(tosim):
    builder = Builder("int8")
    builder.convolve(builder.convolve(builder.input((1, 8, 8, 3)), "same"), "same")
    assert [layer["name"] for layer in tosim.stats(saved(tosim, builder))["layers"]] == [
        "same-2",
        "same",
    ]


def test_until_cuts_the_model(tosim):
    model = saved(tosim, two_convolutions())
    assert (
        tosim.stats(model, "--until", "stem/Relu", "-o", "out", "--compare")["macs"] == 64 * 6 * 27
    )
    assert [path.name for path in (tosim.folder / "out").iterdir()] == ["stem_Relu.npy"]
    tosim.refuses("run", model, "--until", "stem/relu", saying=["the nearest is 'stem/Relu'"])


def test_a_detectors_post_processing_is_left_to_the_host(tosim):
    builder = two_convolutions()
    builder.add("TFLite_Detection_PostProcess", builder.graph.outputs, (1, 10))
    run = tosim("run", saved(tosim, builder), "-o", "out", "--stats", "stats.json")
    assert "left to the host, and is not in the cycles" in run.stderr
    assert "not in these figures: CUSTOM 'TFLite_Detection_PostProcess'" in run.stdout
    assert (tosim.folder / "out/head_Relu.npy").exists()


def test_all_the_operators_that_are_lacking_are_listed_at_once(tosim):
    builder = Builder("float32")
    x = builder.add(
        "Mystery", [builder.input((1, 8, 8, 3))], builder.tensor((1, 8, 8, 3), name="first")
    )
    x = builder.add("MATRIX_DIAG", [x], builder.tensor((1, 8, 8, 3, 3), name="second"))
    builder.convolve(builder.add("Mystery", [x], builder.tensor((1, 8, 8, 3), name="third")))
    saying = [
        "CUSTOM 'Mystery' at 'first', 'third'",
        "MATRIX_DIAG of float32 at 'second'",
        "--until",
    ]
    tosim.refuses("run", saved(tosim, builder), saying=saying)


def test_a_model_for_another_npu_is_called_that(tosim):
    builder = Builder("int8")
    builder.add("ethos-u", [builder.input((1, 4))], (1, 2))
    tosim.refuses("run", saved(tosim, builder), saying=["compiled for an Ethos-U"])


def test_an_open_batch_is_given_or_assumed(tosim):
    model = saved(tosim, two_convolutions(shapeSignature=[-1, 8, 8, 3]))
    assert "taken as 1" in tosim("run", model).stderr
    assert tosim.stats(model, "--input-shape", "3x8x8x3")["macs"] == 3 * tosim.stats(model)["macs"]
    tosim.refuses("run", model, "--input-shape", "1x49", saying=["cannot take [1, 49]"])


def test_a_truncated_model_is_refused(tosim):
    content = two_convolutions().content()
    tosim.refuses(
        "run",
        tosim.write("cut.tflite", content[: len(content) // 2]),
        saying=["cut.tflite", "truncated or damaged"],
    )


def test_real_numbers_go_in_and_come_out_of_a_model_and_of_its_program(tosim):
    builder = two_convolutions("uint8", scaling=(0.5, 100))
    model = saved(tosim, builder)
    tosim("compile", model, "-o", "program")
    integers = np.random.default_rng(1).integers(0, 256, (1, 8, 8, 3), np.uint8)
    np.save(tosim.folder / "integers.npy", integers)
    np.save(tosim.folder / "reals.npy", np.float32(0.5 * (integers - 100.0) + 0.1))
    tosim("run", model, "-i", "integers.npy", "-o", "plain")
    plain = np.load(tosim.folder / "plain/head_Relu.npy")
    assert plain.dtype == np.uint8
    scale, zero_point = builder.scaling_of(builder.graph.outputs[0])
    for source in (model, "program"):
        tosim("run", source, "-i", "reals.npy", "-o", "real", "--dequantize")
        assert np.allclose(
            np.load(tosim.folder / "real/head_Relu.npy"), scale * (plain.astype(int) - zero_point)
        )


def test_a_saved_graph_gives_the_same_bits(tosim):
    model = saved(tosim, two_convolutions("uint8"))
    np.save(tosim.folder / "image.npy", np.arange(192, dtype=np.uint8).reshape(1, 8, 8, 3))
    tosim("save", model, "-o", "model.tosa")
    tosim("run", model, "-i", "image.npy", "-o", "first")
    tosim("run", "model.tosa", "-i", "image.npy", "-o", "second")
    first, second = (
        np.load(tosim.folder / f"{name}/head_Relu.npy") for name in ("first", "second")
    )
    assert np.array_equal(first, second.view(np.uint8))


def test_a_second_run_needs_no_python(tosim):
    model = saved(tosim, two_convolutions())
    first = tosim.stats(model)
    cache = tosim.folder / "cache/tosim"
    cache.mkdir(parents=True)
    (cache / "converted").symlink_to(tosim.cache / "converted")
    environment = {"XDG_CACHE_HOME": str(cache.parent), "PATH": str(tosim.folder)}
    assert f"{first['cycles']:,}" in tosim("run", model, env=environment).stdout

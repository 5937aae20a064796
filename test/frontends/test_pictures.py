"""Pictures as the inputs of a model."""

import numpy as np
import pytest
from onnx_models import Builder, saved
from PIL import Image, ImageOps

pytestmark = pytest.mark.usefixtures("importers_in_this_python")


@pytest.mark.parametrize("suffix", ["png", "bmp"])
def test_a_picture_is_an_input(tosim, suffix):
    b = Builder()
    b.add("Identity", b.input(("batch", 3, "height", "width")), name="y")
    pixels = np.random.default_rng(1).integers(0, 256, (5, 7, 3), np.uint8)
    Image.fromarray(pixels).save(tosim.folder / f"cat.{suffix}")
    tosim("run", saved(tosim, b), "-i", f"cat.{suffix}", "--pixel-range", "-1..1", "-o", "out")
    assert np.allclose(
        np.load(tosim.folder / "out/y.npy"), pixels.transpose(2, 0, 1)[None] / 127.5 - 1, atol=1e-6
    )


def test_a_picture_is_resized_and_spans_a_models_bytes(tosim):
    b = Builder()
    b.add("Identity", b.input((1, 4, 4, 3), "uint8"), name="y")
    Image.new("RGB", (30, 20), (200, 100, 0)).save(tosim.folder / "flat.jpg", quality=100)
    tosim("run", saved(tosim, b), "-i", "flat.jpg", "-o", "out")
    assert np.allclose(np.load(tosim.folder / "out/y.npy"), [200, 100, 0], atol=2)
    tosim.write("flat.jpg", (tosim.folder / "flat.jpg").read_bytes()[:20])
    tosim.refuses("run", "model.onnx", "-i", "flat.jpg", saying=["damaged image"])


def test_a_picture_needs_all_its_pixels(tosim):
    Image.new("RGB", (8, 8)).save(tosim.folder / "whole.bmp")
    whole = (tosim.folder / "whole.bmp").read_bytes()
    width, height = 18, 22  # Where the header has them.
    for content, reason in (
        (whole[:width] + bytes(4) + whole[width + 4 :], "no pixels"),
        (whole[:height] + bytes(4) + whole[height + 4 :], "no pixels"),
        (whole[:-10], "shorter than its header says"),
    ):
        picture = tosim.write("damaged.bmp", content)
        tosim.refuses("run", "builtin:conv,channels=3", "-i", picture, saying=[reason])


def test_a_cameras_picture_is_turned_upright(tosim):
    b = Builder()
    b.add("Identity", b.input(("batch", "height", "width", 1), "uint8"), name="y")
    stored = Image.fromarray(np.kron([[0, 50, 100], [150, 200, 250]], np.ones((8, 8))).astype("u1"))
    for orientation in range(1, 9):
        tags = Image.Exif()
        tags[0x112] = orientation
        stored.save(tosim.folder / "photo.jpg", quality=100, exif=tags, progressive=True)
        tosim("run", saved(tosim, b), "-i", "photo.jpg", "-o", "out")
        upright = np.asarray(ImageOps.exif_transpose(Image.open(tosim.folder / "photo.jpg")), int)
        assert np.allclose(np.load(tosim.folder / "out/y.npy")[0, ..., 0], upright, atol=1)


@pytest.mark.parametrize("name", ["WebP", "GIF", "TIFF"])
def test_a_picture_of_another_format_is_named(tosim, name):
    Image.new("RGB", (4, 4)).save(tosim.folder / "picture", name)
    tosim.refuses("run", "builtin:kws", "-i", "picture", saying=[f"{name} format", "as PNG"])


@pytest.mark.parametrize("channels", ["L", "RGB", "RGBA"])
def test_a_jpeg_of_any_colours_gives_what_pillow_gives(tosim, channels):
    b = Builder()
    b.add("Identity", b.input((1, 9, 11, len(channels)), "uint8"), name="y")
    colours = Image.fromarray(np.random.default_rng(2).integers(60, 200, (9, 11, 3), np.uint8))
    for stored in ("L", "RGB", "CMYK"):
        colours.convert(stored).save(tosim.folder / "photo.jpg")
        tosim("run", saved(tosim, b), "-i", "photo.jpg", "-o", "out")
        expected = np.atleast_3d(Image.open(tosim.folder / "photo.jpg").convert(channels))
        assert np.allclose(np.load(tosim.folder / "out/y.npy")[0], expected.astype(int), atol=1)


def test_a_damaged_jpeg_is_refused(tosim):
    noise = np.random.default_rng(3).integers(0, 256, (16, 16, 3), np.uint8)
    Image.fromarray(noise).save(tosim.folder / "whole.jpg", progressive=True)
    whole = (tosim.folder / "whole.jpg").read_bytes()
    without_code_tables = whole.replace(b"\xff\xc4", b"\xff\xfe")  # They become comments.
    for content in (without_code_tables, whole[:-100]):
        picture = tosim.write("damaged.jpg", content)
        tosim.refuses("run", "builtin:conv,channels=3", "-i", picture, saying=["damaged image"])

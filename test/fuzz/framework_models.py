"""Small models of each framework as plain trees, which can be changed and then packed as files."""

import io
import json
import zipfile


def tflite_trees():
    from tflite_models import Builder
    from tflite_operators import USES

    for dtype, uses in USES.items():
        for use in uses:
            builder = Builder(dtype)
            use(builder)
            yield builder.model


def tflite_file(tree):
    import flatbuffers

    builder = flatbuffers.Builder()
    builder.Finish(tree.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def fields_of(message):
    def plain(field, value):
        return fields_of(value) if field.message_type else value

    return {
        field.name: [plain(field, each) for each in value]
        if field.is_repeated
        else plain(field, value)
        for field, value in message.ListFields()
    }


def onnx_trees():
    from onnx_models import Builder
    from onnx_operators import USES

    for use in USES:
        builder = Builder()
        use(builder)
        yield fields_of(builder.model())


def onnx_file(tree):
    import onnx

    return onnx.ModelProto(**tree).SerializeToString()


def pytorch_trees():
    import torch
    from torch import nn

    torch.manual_seed(1)
    image, rows = torch.ones(2, 3, 6, 6), torch.ones(2, 4)
    for module, example in (
        (nn.Sequential(nn.Conv2d(3, 2, 3), nn.BatchNorm2d(2), nn.MaxPool2d(2)), image),
        (nn.Sequential(nn.Upsample(scale_factor=2), nn.Flatten(), nn.Softmax(1)), image),
        (nn.Sequential(nn.Linear(4, 3), nn.LayerNorm(3), nn.GELU()), rows),
        (nn.Embedding(5, 2), rows.long()),
    ):
        file = io.BytesIO()
        torch.export.save(torch.export.export(module.eval(), (example,)), file)
        with zipfile.ZipFile(file) as archive:
            entries = {name: archive.read(name) for name in archive.namelist()}
        yield {
            name: json.loads(content) if name.endswith(".json") else content
            for name, content in entries.items()
        }


def pytorch_file(tree):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in tree.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return file.getvalue()


FRAMEWORKS = {
    "onnx": (onnx_trees, onnx_file),
    "tflite": (tflite_trees, tflite_file),
    "pytorch": (pytorch_trees, pytorch_file),
}

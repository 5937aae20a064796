"""The operators that quantise within themselves, as a float one between the two conversions."""

from collections.abc import Sequence
from dataclasses import dataclass

import onnx
from onnx.helper import make_node


@dataclass(frozen=True)
class Form:
    """Places among the inputs. A scale and a zero point follow each of `operands`."""

    kind: str
    operands: Sequence[int]
    output_scale: int
    bias: int | None = None


FORMS = {
    "QLinearConv": Form("Conv", (0, 3), output_scale=6, bias=8),
    "QLinearMatMul": Form("MatMul", (0, 3), output_scale=6),
    # ONNX Runtime's own, which its quantiser writes.
    "QGemm": Form("Gemm", (0, 3), output_scale=7, bias=6),
    "QLinearAdd": Form("Add", (0, 3), output_scale=6),
    "QLinearMul": Form("Mul", (0, 3), output_scale=6),
    "QLinearAveragePool": Form("AveragePool", (0,), output_scale=3),
    "QLinearGlobalAveragePool": Form("GlobalAveragePool", (0,), output_scale=3),
    "QLinearLeakyRelu": Form("LeakyRelu", (0,), output_scale=3),
    "QLinearSigmoid": Form("Sigmoid", (0,), output_scale=3),
    "QLinearSoftmax": Form("Softmax", (0,), output_scale=3),
}


def _form_of(node: onnx.NodeProto) -> Form | None:
    if any(each.name == "channels_last" and each.i for each in node.attribute):
        return None
    if node.op_type == "QLinearConcat":
        return Form("Concat", range(2, len(node.input), 3), output_scale=0)
    return FORMS.get(node.op_type)


def _channel_axis(node: onnx.NodeProto, form: Form) -> int:
    is_transposed = any(each.name == "transB" and each.i for each in node.attribute)
    return 0 if form.kind == "Conv" or is_transposed else -1


def expanded(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    form = _form_of(node)
    if form is None:
        return [node]
    inputs, (output,) = [*node.input, "", "", ""], node.output
    nodes, reals = [], []
    for place in form.operands:
        reals.append(f"{output}/real{place}")
        nodes.append(
            make_node(
                "DequantizeLinear",
                inputs[place : place + 3],
                reals[-1:],
                axis=_channel_axis(node, form),
            )
        )
    if form.bias is not None and inputs[form.bias]:
        reals.append(f"{output}/bias")
        scale = f"{output}/bias_scale"
        nodes.append(make_node("Mul", [inputs[1], inputs[4]], [scale]))
        nodes.append(make_node("DequantizeLinear", [inputs[form.bias], scale], reals[-1:], axis=-1))
    scaling = inputs[form.output_scale : form.output_scale + 2]
    result = f"{output}/real" if scaling[0] else output
    nodes.append(make_node(form.kind, reals, [result], node.name))
    nodes[-1].attribute.extend(
        each for each in node.attribute if each.name not in ("channels_last", "opset")
    )
    if scaling[0]:
        nodes.append(make_node("QuantizeLinear", [result, *scaling], [output]))
    return nodes

"""Small uses of ONNX's operators. Each function adds some to a builder, beside any others."""

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper

IMAGE = (1, 4, 9, 8)


def convolutions(b):
    x = b.input(IMAGE)
    b.add("Conv", x, b.weights(6, 4, 3, 2), b.weights(6), strides=[2, 3], pads=[1, 0, 2, 1])
    b.add("Conv", x, b.weights(6, 2, 3, 3), group=2, dilations=[2, 1])
    b.add("Conv", x, b.weights(8, 1, 2, 2), group=4, auto_pad="SAME_LOWER")
    b.add("Conv", b.input((2, 3, 11)), b.weights(5, 3, 4), strides=[2])
    b.add(
        "ConvTranspose",
        x,
        b.weights(4, 3, 3, 3),
        strides=[2, 2],
        pads=[1, 1, 1, 1],
        output_padding=[1, 1],
    )
    b.add("ConvTranspose", x, b.weights(4, 1, 2, 2), group=2, dilations=[2, 2])
    normed = b.add(
        "BatchNormalization", b.add("Conv", x, b.weights(3, 4, 1, 1)), *b.weights(3, 3), [1.0, 2, 3]
    )
    b.add("Relu", b.add("Mul", normed, b.weights(3, 1, 1)))


def products(b):
    x = b.input((2, 5, 6))
    b.add("Add", b.add("MatMul", x, b.weights(6, 3)), b.weights(3))
    b.add("MatMul", x, b.add("Transpose", x, perm=[0, 2, 1]))
    b.add("Gemm", b.input((6, 2)), b.weights(3, 6), b.weights(3), transA=1, transB=1, beta=0.5)
    b.add("Einsum", x, b.input((2, 6, 4)), equation="bij,bjk->kbi")


def pools(b):
    x = b.input(IMAGE)
    window = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1, 1, 1, 1], "ceil_mode": 1}
    b.add("MaxPool", x, **window)
    for counts_padding in (0, 1):
        b.add("AveragePool", x, **window | {"ceil_mode": 0}, count_include_pad=counts_padding)
    b.add("GlobalAveragePool", x)


def resizes(b):
    x = b.input(IMAGE)
    for mode in ("nearest", "linear", "cubic"):
        for coordinates in ("half_pixel", "align_corners", "asymmetric"):
            b.add(
                "Resize",
                x,
                "",
                "",
                [1, 4, 18, 5],
                mode=mode,
                coordinate_transformation_mode=coordinates,
            )
    b.add(
        "Resize",
        x,
        "",
        [1.0, 1, 2, 2],
        nearest_mode="floor",
        coordinate_transformation_mode="asymmetric",
    )


def moves(b):
    x = b.add("Conv", b.input(IMAGE), b.weights(8, 4, 1, 1))
    b.add("Slice", x, [1, -1], [9, -9], [2, 3], [2, -3])
    b.add("Concat", *b.add("Split", x, [3, 5], axis=1, outputs=2)[::-1], axis=1)
    for mode in ("constant", "reflect", "edge"):
        b.add("Pad", x, [0, 0, 1, 2, 0, 0, 2, 0], mode=mode)
    for mode in ("DCR", "CRD"):
        b.add("DepthToSpace", x, blocksize=2, mode=mode)
    b.add("Reshape", x, b.add("Concat", b.add("Shape", x, end=2), [-1], axis=0))
    b.add("Expand", b.add("ReduceMax", x, axes=[2]), [2, 1, 3, 1])
    b.add("Gather", b.weights(30, 5), b.input((2, 7), "int64"))
    b.add("ScatterND", b.input((4, 3)), [[2], [0]], b.input((2, 3)))


def functions(b):
    x = b.input(IMAGE)
    for kind in (
        "Elu",
        "Erf",
        "HardSigmoid",
        "HardSwish",
        "LeakyRelu",
        "Round",
        "Softplus",
        "Tanh",
    ):
        b.add(kind, b.add("Mul", x, 5.0))
    b.add("Pow", x, 3.0)
    b.add("PRelu", x, b.weights(4, 1, 1))
    b.add(
        "Where", b.add("Less", x, 0.2), b.add("Sqrt", b.add("Abs", x)), b.add("Clip", x, 0.3, 0.5)
    )
    b.add("Mod", b.add("Cast", b.add("Mul", x, 99.0), to=TensorProto.INT64), 7)


def norms(b):
    x = b.input(IMAGE)
    b.add("LayerNormalization", x, b.weights(8), b.weights(8))
    b.add("InstanceNormalization", x, b.weights(4), b.weights(4))
    b.add("LRN", x, size=3, alpha=0.5)
    b.add("Softmax", x, axis=1)
    b.add("ReduceL2", x, axes=[1, 3], keepdims=0)
    b.add("ArgMax", x, axis=1)
    b.add("CumSum", x, 2)


def recurrent(b):
    x = b.input((3, 2, 5))
    b.add(
        "LSTM",
        x,
        b.weights(2, 16, 5),
        b.weights(2, 16, 4),
        b.weights(2, 32),
        hidden_size=4,
        direction="bidirectional",
        outputs=3,
    )
    b.add(
        "GRU",
        x,
        b.weights(1, 12, 5),
        b.weights(1, 12, 4),
        b.weights(1, 24),
        hidden_size=4,
        linear_before_reset=1,
    )


def branches(b):
    x = b.input((3,))

    def branch(kind):
        return helper.make_graph(
            [helper.make_node(kind, [x], [kind])], kind, [], [ValueInfoProto(name=kind)]
        )

    b.add("If", b.input((), "bool"), then_branch=branch("Neg"), else_branch=branch("Exp"))


def quantized_as_it_comes(b):
    integers, scale, zero_point = b.add("DynamicQuantizeLinear", b.input(IMAGE), outputs=3)
    matrix, kernels = (
        b.random.integers(0, 256, shape, np.uint8) for shape in ((8, 3), (2, 4, 3, 3))
    )
    for sums in (
        b.add("MatMulInteger", integers, matrix, zero_point, np.uint8([120, 128, 131])),
        b.add("ConvInteger", integers, kernels, zero_point, np.uint8(120), pads=[1, 1, 1, 1]),
    ):
        b.add("Mul", b.add("Cast", sums, to=TensorProto.FLOAT), scale)


USES = [
    convolutions,
    products,
    pools,
    resizes,
    moves,
    functions,
    norms,
    recurrent,
    branches,
    quantized_as_it_comes,
]

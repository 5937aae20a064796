"""Small uses of TFLite's operators. Each function adds some to a builder, beside any others."""

import struct

IMAGE = (1, 7, 6, 4)
SOFTMAX_SCALINGS = {"int8": (1 / 256, -128), "uint8": (1 / 256, 0), "int16": (2**-15, 0)}
TANH_SCALINGS = {"int8": (1 / 128, 0), "uint8": (1 / 128, 128), "int16": (2**-15, 0)}


def products(b):
    x = b.input(IMAGE)
    b.convolve(x)
    weights = b.weights((1, 3, 3, 8))
    steps = {"strideH": 2, "strideW": 2, "depthMultiplier": 2}
    b.add(
        "DEPTHWISE_CONV_2D",
        [x, weights, b.bias(8, x, weights)],
        (1, 4, 3, 8),
        "DepthwiseConv2D",
        **steps,
    )
    weights = b.weights((5, 168))
    b.add("FULLY_CONNECTED", [x, weights, b.bias(5, x, weights)], (1, 5), "FullyConnected")


def scales_for_each_channel(b):
    x, weights = b.input((50, 40)), b.weights((7, 40), scales=7)
    b.add("FULLY_CONNECTED", [x, weights, b.bias(7, x, weights)], (50, 7), "FullyConnected")


def pools(b):
    x = b.input(IMAGE)
    window = {"filterHeight": 2, "filterWidth": 3, "strideH": 2, "strideW": 2}
    for kind in ("AVERAGE_POOL_2D", "MAX_POOL_2D"):
        b.add(kind, [x], b.like(x, (1, 4, 3, 4)), "Pool2D", **window)
    b.add("MEAN", [x, b.constant([1, 2])], (1, 4), "Reducer")


def resizes(b):
    x, row = b.input(IMAGE), b.input((1, 1, 6, 4))
    for kind, options in (
        ("RESIZE_BILINEAR", "ResizeBilinear"),
        ("RESIZE_NEAREST_NEIGHBOR", "ResizeNearestNeighbor"),
    ):
        for mode in ({}, {"alignCorners": True}, {"halfPixelCenters": True}):
            # LiteRT weighs uint8 in floats, so with one row only eighths keep its ties exact.
            for image, rows in ((x, 14), (row, 8)):
                size = b.constant([rows, 12])
                b.add(kind, [image, size], b.like(image, (1, rows, 12, 4)), options, **mode)


def arithmetic(b):
    x, y = b.input(IMAGE), b.input((1, 1, 6, 4))
    for kind in ("ADD", "SUB", "MUL"):
        b.add(
            kind,
            [x, y],
            IMAGE,
            kind.capitalize(),
            **({} if kind == "MUL" else {"potScaleInt16": False}),
        )


def functions(b):
    x = b.input(IMAGE)
    b.add("LOGISTIC", [x], b.tensor(IMAGE, scaling=SOFTMAX_SCALINGS.get(b.dtype)))
    b.add("TANH", [x], b.tensor(IMAGE, scaling=TANH_SCALINGS.get(b.dtype)))
    b.add("HARD_SWISH", [x], IMAGE)
    b.add("LEAKY_RELU", [x], IMAGE, "LeakyRelu", alpha=0.2)
    b.add("RELU6", [x], IMAGE)


def softmax(b):
    output = b.tensor((3, 40), scaling=SOFTMAX_SCALINGS.get(b.dtype))
    b.add("SOFTMAX", [b.input((3, 40))], output, "Softmax", beta=1.0)


def unequal_concatenation(b):
    b.add("CONCATENATION", [b.input(IMAGE), b.input(IMAGE)], (1, 7, 6, 8), "Concatenation", axis=-1)


def positions(b):
    int64 = 4
    b.add(
        "ARG_MAX",
        [b.input(IMAGE), b.constant(3)],
        b.tensor(IMAGE[:3], "int64"),
        "ArgMax",
        outputType=int64,
    )


def backwards(b):
    x = b.input(IMAGE)
    bounds = [b.constant(each) for each in ([0, 5, 0, 0], [1, 0, 6, 4], [1, -2, 2, 1])]
    b.add("STRIDED_SLICE", [x, *bounds], b.like(x, (1, 3, 3, 4)), "StridedSlice")
    b.add("ARG_MIN", [x, b.constant(2)], b.tensor((1, 7, 4), "int32"), "ArgMin", outputType=2)


def gelus(b):
    x = b.input(IMAGE)
    for is_approximate in (False, True):
        b.add("GELU", [x], IMAGE, "Gelu", approximate=is_approximate)


def along_an_axis(b):
    x = b.input(IMAGE)
    b.add("CUMSUM", [x, b.constant(1)], IMAGE, "Cumsum", exclusive=True, reverse=True)
    rows = b.add(
        "ARG_MAX", [b.input((3, 5)), b.constant(1)], b.tensor([3], "int32"), "ArgMax", outputType=2
    )
    b.add("EMBEDDING_LOOKUP", [rows, b.weights((5, 8), "int8", scales=5)], (3, 8))


def batch_of_products(b):
    b.add("BATCH_MATMUL", [b.input(IMAGE), b.input(IMAGE)], (1, 7, 6, 6), "BatchMatMul", adjY=True)


def casts(b):
    x = b.input(IMAGE)
    for dtype in ("int32", "float32", "bool"):
        b.add("CAST", [x], b.tensor(IMAGE, dtype))


def computed_shape(b):
    x = b.input(IMAGE)
    shape = b.add("SHAPE", [x], b.tensor([4], "int32"), "Shape", outType=2)
    backwards = b.add("REVERSE_V2", [shape, b.constant([0])], b.tensor([4], "int32"))
    b.add("RESHAPE", [x, backwards], b.like(x, IMAGE[::-1]))


def half_weights(b):
    stored = b.constant(b.random.normal(size=(5, 8)), "float16")
    b.add(
        "FULLY_CONNECTED",
        [b.input((2, 8)), b.add("DEQUANTIZE", [stored], (5, 8)), -1],
        (2, 5),
        "FullyConnected",
    )


def int8_weights(b):
    x, rows = b.input(IMAGE), b.input((3, 40))
    for is_asymmetric in (False, True):
        operands = [rows, b.weights((5, 40), "int8"), b.bias(5, rows, None)]
        b.add(
            "FULLY_CONNECTED",
            operands,
            (3, 5),
            "FullyConnected",
            asymmetricQuantizeInputs=is_asymmetric,
        )
    for scales in (1, 6):
        operands = [x, b.weights((6, 3, 3, 4), "int8", scales), b.bias(6, x, None)]
        b.add("CONV_2D", operands, (1, 7, 6, 6), "Conv2D", strideH=1, strideW=1)


def transposed_with_bias(b):
    operands = [b.input(IMAGE), b.weights((3, 2, 2, 4)), b.weights((3,))]
    b.add(
        "Convolution2DTransposeBias",
        operands,
        (1, 14, 12, 3),
        customOptions=list(struct.pack("<3i", 1, 2, 2)),
    )


def spectrum(b):
    turned = b.add(
        "RFFT2D", [b.input((3, 1, 12)), b.constant([1, 16])], b.tensor((3, 1, 9), "complex64")
    )
    b.add("COMPLEX_ABS", [turned], (3, 1, 9))


def lstm(b):
    x = b.input((2, 3, 5))
    is_float = b.dtype == "float32"
    hidden_scaling = None if is_float else (1 / 128, -3)
    weights = [b.weights((6, inputs)) for inputs in (5, 6) for _ in range(4)]
    biases = [b.bias(6, x, each) for each in weights[:4]]
    hidden = b.tensor((2, 6), scaling=hidden_scaling, isVariable=True)
    cell = b.tensor(
        (2, 6),
        "float32" if is_float else "int16",
        None if is_float else (2**-11, 0),
        isVariable=True,
    )
    operands = [x, *weights, -1, -1, -1, *biases, -1, -1, hidden, cell, -1, -1, -1, -1]
    output = b.tensor((2, 3, 6), scaling=hidden_scaling)
    tanh = 4
    b.add(
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        operands,
        output,
        "UnidirectionalSequenceLSTM",
        fusedActivationFunction=tanh,
        cellClip=10.0,
    )
    if not is_float:
        b.graph.operators[-1].intermediates = [
            b.tensor([0], scaling=hidden_scaling) for _ in range(5)
        ]


def svdf(b):
    x, features, times = b.input((2, 5)), b.weights((6, 5)), b.weights((6, 4))
    state = b.tensor((2, 24), isVariable=True)
    b.add("SVDF", [x, features, times, b.weights((3,)), state], (2, 3), "SVDF", rank=2)


OF_ALL = [products, pools, arithmetic, softmax, computed_shape]
OF_BYTES = [*OF_ALL, resizes, functions, positions, backwards]
USES = {
    "uint8": [*OF_BYTES, unequal_concatenation, casts],
    "int8": [*OF_BYTES, scales_for_each_channel, gelus, lstm],
    "int16": [*OF_ALL, scales_for_each_channel, batch_of_products],
    "float32": [
        *OF_BYTES,
        *(casts, half_weights, int8_weights, transposed_with_bias),
        *(spectrum, lstm, svdf, gelus, along_an_axis),
    ],
}

"""A TFLite file in LiteRT's own classes, with a name of its own for each tensor."""

import copy
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from ..cutting import Role, Step
from ..refusal import Refusal, Unsupported
from ..tosa import limits
from ..tosa.graph import Array, Shape

ABSENT = -1
KINDS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
TYPE_NAMES = {
    code: name.lower() for name, code in vars(schema.TensorType).items() if name.isupper()
}
PRODUCTS = (
    "BATCH_MATMUL",
    "CONV_2D",
    "CONV_3D",
    "DEPTHWISE_CONV_2D",
    "FULLY_CONNECTED",
    "SVDF",
    "TRANSPOSE_CONV",
    "UNIDIRECTIONAL_SEQUENCE_LSTM",
)
ROLES = {
    **dict.fromkeys(PRODUCTS, Role.PRODUCT),
    **dict.fromkeys(
        ("NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5", "TOPK_V2", "WHERE"), Role.PICKING
    ),
    **dict.fromkeys(
        ("CAST", "CONCATENATION", "DEQUANTIZE", "QUANTIZE", "RESHAPE", "SQUEEZE"), Role.MOVE
    ),
}
CALLERS = ("CALL_ONCE", "IF", "STABLEHLO_COMPOSITE", "WHILE")
# The codes from here on do not fit the field that early files had for them.
FIRST_LATE_CODE = 127


def make(table: str, **fields: Any) -> Any:
    made = getattr(schema, f"{table}T")()
    vars(made).update(fields)
    return made


def numbers(vector: Iterable[int] | None) -> list[int]:
    return [] if vector is None else [int(number) for number in vector]


class Model:
    """Its tensors go by their numbers in the first subgraph."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        try:
            count = schema.Model.GetRootAs(content).Subgraphs(0).OperatorsLength()
            limits.require_within(count, limits.FRAMEWORK_OPERATORS, "operators")
            self.file = schema.ModelT.InitFromPackedBuf(content, 0)
            self.graph = self.file.subgraphs[0]
            for buffer in self.file.buffers or []:
                if buffer.offset > 1:
                    buffer.data = np.frombuffer(content, np.uint8, buffer.size, buffer.offset)
                    buffer.offset = buffer.size = 0
            self.tensors = self.graph.tensors
            self.inputs, self.outputs = numbers(self.graph.inputs), numbers(self.graph.outputs)
            self.operators = self.graph.operators or []
            self.names = self._distinct_names()
            self.steps()
        except (struct.error, AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise Refusal("it is truncated or damaged") from error

    def _distinct_names(self) -> list[str]:
        """Inputs and outputs are the first to keep theirs."""
        names: dict[int, str] = {}
        taken = set()
        for number in dict.fromkeys([*self.inputs, *self.outputs, *range(len(self.tensors))]):
            stated = (self.tensors[number].name or b"tensor").decode(errors="replace")
            name = stem = " ".join(stated.replace("\0", " ").splitlines())
            repeats = 1
            while name in taken:
                repeats += 1
                name = f"{stem}-{repeats}"
            taken.add(name)
            names[number] = name
        return [names[number] for number in range(len(self.tensors))]

    def kind(self, operator: Any) -> str:
        code = self.file.operatorCodes[operator.opcodeIndex]
        number = max(code.builtinCode, code.deprecatedBuiltinCode)
        if number == schema.BuiltinOperator.CUSTOM:
            return f"CUSTOM '{code.customCode.decode(errors='replace')}'"
        return KINDS.get(number, f"operator {number}")

    def steps(self) -> list[Step]:
        steps = []
        for operator in self.operators:
            kind = self.kind(operator)
            inputs, outputs = (
                [self.names[n] for n in numbers(each) if n != ABSENT]
                for each in (operator.inputs, operator.outputs)
            )
            role = Role.CUSTOM if kind.startswith("CUSTOM") else ROLES.get(kind, Role.OTHER)
            steps.append(
                Step(kind, outputs[0] if outputs else kind, role, inputs, outputs, operator)
            )
        return steps

    def type_name(self, number: int) -> str:
        return TYPE_NAMES[self.tensors[number].type]

    def dtype(self, number: int) -> np.dtype[Any]:
        name = self.type_name(number)
        if not hasattr(np, name) or "complex" in name:
            raise Unsupported(f"of {name}")
        return np.dtype(name)

    def shape(self, number: int) -> Shape:
        return tuple(numbers(self.tensors[number].shape))

    def is_constant(self, number: int) -> bool:
        data = self.file.buffers[self.tensors[number].buffer].data
        return (data is not None and len(data) > 0) or 0 in self.shape(number)

    def values(self, number: int) -> Array:
        if not self.is_constant(number):
            raise Unsupported("with an operand that is computed")
        data = self.file.buffers[self.tensors[number].buffer].data
        return np.frombuffer(b"" if data is None else bytes(data), self.dtype(number)).reshape(
            self.shape(number)
        )

    def scaling(self, number: int) -> tuple[Array, Array] | None:
        """The scales as fp32, and the zero points."""
        stated = self.tensors[number].quantization
        if (
            stated is None
            or stated.scale is None
            or len(stated.scale) == 0
            or "int" not in self.type_name(number)
        ):
            return None
        return np.asarray(stated.scale, np.float32), np.array(numbers(stated.zeroPoint) or [0])

    def real_values(self, number: int) -> Array:
        values, scaling = self.values(number), self.scaling(number)
        if scaling is None:
            return values
        axis = self.tensors[number].quantization.quantizedDimension
        scale, zero_point = (
            each.reshape([-1 if n == axis else 1 for n in range(values.ndim)]) for each in scaling
        )
        return np.asarray((values - zero_point) * scale, np.float32)

    def add_buffer(self, values: Array) -> int:
        self.file.buffers.append(make("Buffer", data=np.frombuffer(values.tobytes(), np.uint8)))
        return len(self.file.buffers) - 1

    def add_tensor(
        self, name: str, type_name: str, shape: Sequence[int], values: Array | None = None
    ) -> int:
        buffer = self.add_buffer(np.empty(0) if values is None else values)
        self.tensors.append(
            make(
                "Tensor",
                shape=list(shape),
                type=getattr(schema.TensorType, type_name.upper()),
                buffer=buffer,
            )
        )
        self.names.append(name)
        return len(self.tensors) - 1

    def new_operator(
        self, kind: str, inputs: list[int], outputs: list[int], options: str = "", **fields: Any
    ) -> Any:
        code = getattr(schema.BuiltinOperator, kind)
        self.file.operatorCodes.append(
            make("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, FIRST_LATE_CODE))
        )
        operator = make(
            "Operator", opcodeIndex=len(self.file.operatorCodes) - 1, inputs=inputs, outputs=outputs
        )
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, options)
            operator.builtinOptions = make(options, **fields)
        return operator

    def packed(
        self,
        operators: Sequence[Any],
        inputs: list[int],
        outputs: list[int],
        tensors: Sequence[Any] | None = None,
    ) -> bytes:
        """A file of only these operators, in which the tensors keep their numbers."""
        used = {*inputs, *outputs}
        for operator in operators:
            used.update(
                numbers(operator.inputs), numbers(operator.outputs), numbers(operator.intermediates)
            )
        unused = make("Tensor", shape=[1])
        kept = [
            each if number in used else unused
            for number, each in enumerate(tensors or self.tensors)
        ]
        graph = make(
            "SubGraph",
            name=self.graph.name,
            tensors=kept,
            inputs=inputs,
            outputs=outputs,
            operators=list(map(copy.copy, operators)),
        )
        calls = any(self.kind(operator) in CALLERS for operator in operators)
        file = make(
            "Model",
            version=self.file.version,
            subgraphs=[graph, *self.file.subgraphs[1:]] if calls else [graph],
        )
        file.operatorCodes = (
            list(self.file.operatorCodes or []) if calls else self._renumber_codes(graph.operators)
        )
        buffers = {each.buffer for subgraph in file.subgraphs for each in subgraph.tensors or []}
        file.buffers = [
            each if number in buffers else make("Buffer")
            for number, each in enumerate(self.file.buffers)
        ]
        builder = flatbuffers.Builder(
            sum(len(each.data) for each in file.buffers if each.data is not None) + (1 << 20)
        )
        builder.Finish(file.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _renumber_codes(self, operators: Sequence[Any]) -> list[Any]:
        """LiteRT refuses a file that so much as lists an operator which it lacks."""
        used = list(dict.fromkeys(operator.opcodeIndex for operator in operators))
        for operator in operators:
            operator.opcodeIndex = used.index(operator.opcodeIndex)
        return [self.file.operatorCodes[index] for index in used]

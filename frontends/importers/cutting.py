"""Which of a model's operators run on the NPU, in any framework.

An operator that tosim lacks is left to the host if it is post-processing: one that picks
detections and has no product after it, or a custom one after which values are only moved or cast.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .conversion import Conversion
from .refusal import Refusal

LISTED_NAMES = 3


class Role(Enum):
    PRODUCT = auto()
    PICKING = auto()  # Such as a non-maximum suppression.
    CUSTOM = auto()
    MOVE = auto()
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    name: str
    role: Role
    inputs: Sequence[str]
    outputs: Sequence[str]
    operator: Any  # The framework's own.


def needed_steps(steps: Sequence[Step], outputs: Iterable[str]) -> list[Step]:
    """A step without outputs is there for its effect."""
    wanted = set(outputs)
    needed = []
    for step in reversed(steps):
        if not step.outputs or wanted.intersection(step.outputs):
            needed.append(step)
            wanted.update(step.inputs)
    return needed[::-1]


def _with_followers(steps: Sequence[Step], first: Iterable[Step]) -> list[Step]:
    starts = set(first)
    tainted: set[str] = set()
    found = []
    for step in steps:
        if step in starts or tainted.intersection(step.inputs):
            found.append(step)
            tainted.update(step.outputs)
    return found


def refusal_of(lacking: Mapping[Step, str]) -> Refusal:
    """Lists operators by their kind, with what is special about each use."""
    groups = defaultdict(list)
    for step, detail in lacking.items():
        groups[f"{step.kind} {detail}".strip()].append(f"'{step.name}'")
    parts = []
    for kind, names in groups.items():
        more = f" and {len(names) - LISTED_NAMES} more" if len(names) > LISTED_NAMES else ""
        parts.append(f"{kind} at {', '.join(names[:LISTED_NAMES])}{more}")
    return Refusal(
        f"tosim has no TOSA for these operators: {'; '.join(parts)}."
        " --until TENSOR runs the part before them"
    )


def _is_post_processing(tail: Sequence[Step], lacking: Mapping[Step, str]) -> bool:
    picked = set(_with_followers(tail, (step for step in lacking if step.role is Role.PICKING)))
    for step in tail:
        is_harmless = step.role is Role.CUSTOM or (step.role is Role.MOVE and step not in lacking)
        if step.role is Role.PRODUCT or not (step in picked or is_harmless):
            return False
    return True


def leave_to_host(
    steps: Sequence[Step],
    lacking: Mapping[Step, str],
    outputs: Sequence[str],
    computed: set[str],
    conversion: Conversion,
) -> list[str]:
    """Refuses the model unless all that it lacks is post-processing, and gives the new outputs.

    Those are the `computed` tensors that were outputs, or that the post-processing reads.
    """
    tail = _with_followers(steps, lacking)
    on_the_npu = computed - {name for step in tail for name in step.outputs}
    wanted = [*outputs, *(name for step in tail for name in step.inputs)]
    kept = [name for name in dict.fromkeys(wanted) if name in on_the_npu]
    if not kept or not _is_post_processing(tail, lacking):
        raise refusal_of(lacking)
    conversion.left_to_host = [step.kind for step in tail]
    kinds = ", ".join(dict.fromkeys(conversion.left_to_host))
    names = ", ".join(f"'{name}'" for name in kept)
    conversion.notes.append(
        f"the model's post-processing is left to the host, and is not in the cycles: {kinds}."
        f" The outputs are {names}"
    )
    return kept

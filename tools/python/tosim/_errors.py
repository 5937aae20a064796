"""One exception for each exit code of the command line, with the same messages."""

import inspect
import warnings
from typing import ClassVar


class Error(Exception):
    """The base of all that tosim raises."""

    exit_code: ClassVar[int]


class UnpredictableError(Error):
    """TOSA calls the result unpredictable."""

    exit_code = 1


class IllegalGraphError(Error):
    """TOSA calls the graph illegal."""

    exit_code = 2


class MismatchError(Error):
    """A check found a difference."""

    exit_code = 3


class InputError(Error, ValueError):
    """A bad argument, file or config; an unsupported feature; a limit exceeded."""

    exit_code = 4


class FaultError(Error):
    """A hazard, deadlock or bad address in a program, or a bug in tosim."""

    exit_code = 5


class AssumptionWarning(UserWarning):
    """tosim assumed something on your behalf, such as a batch size or an input's values."""


BY_EXIT_CODE = {kind.exit_code: kind for kind in Error.__subclasses__()}


def warn(note: str) -> None:
    """The warning names the line that called the package, however deep in it the note arose."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(note, AssumptionWarning, stacklevel=level)

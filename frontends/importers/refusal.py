"""How an importer says no."""

LONGEST_CAUSE = 300


class Refusal(Exception):
    """A sentence for the user, which follows the model's path."""


class Unsupported(Exception):
    """A lowering cannot do this use of its operator. The text, if any, says what is special."""


def first_line(error: BaseException) -> str:
    """What a library's error says, without its details."""
    lines = str(error).strip().splitlines()
    return lines[0][:LONGEST_CAUSE] if lines else type(error).__name__

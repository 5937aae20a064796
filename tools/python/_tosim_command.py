"""The wheel's `tosim` command, which hands its process over to the program.

It lies outside the package, so that a command does not wait for NumPy and pandas to load.
"""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Where the program finds the frameworks' packages.
    os.environ.setdefault("TOSIM_PYTHON", sys.executable)
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "tosim/bin/tosim", sys.argv)

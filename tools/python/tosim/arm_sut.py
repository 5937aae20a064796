"""tosim as a system under test for Arm's TOSA test runner.

    tosa_verif_run_tests --sut-module tosim.arm_sut --test TESTS

It runs the program that TOSIM names, or else `tosim`. Each `--sut-module-args tosim.arm_sut:WORD`
adds a word to its command line, such as `--config=micro`. The file also works by itself.
"""

import os
import subprocess
from typing import Any

try:
    from tosa_tools.runner.tosa_test_runner import TosaTestRunner
except ModuleNotFoundError:  # Up to tosa-tools 2026.8, the last for Python 3.10.
    from runner.tosa_test_runner import TosaTestRunner


class TosaSUTRunner(TosaTestRunner):
    def runTestGraph(self) -> tuple[Any, str]:
        outcomes = TosaTestRunner.TosaGraphResult
        by_exit_code = [outcomes.TOSA_VALID, outcomes.TOSA_UNPREDICTABLE, outcomes.TOSA_ERROR]
        command = [os.environ.get("TOSIM", "tosim"), "--test_desc", self.descFile, *self.runnerArgs]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return dict(enumerate(by_exit_code)).get(run.returncode, outcomes.OTHER_ERROR), run.stderr

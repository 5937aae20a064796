import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent


def test_the_example_platform_builds_against_an_installation_and_passes(tosim):
    def run(*command, code=0):
        result = subprocess.run(command, cwd=tosim.folder, capture_output=True, text=True)
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout

    run("cmake", "--install", ROOT / "build", "--prefix", "installed")
    run(
        "cmake",
        "-GNinja",
        "-S",
        ROOT / "examples/platform",
        "-B",
        "platform",
        f"-DCMAKE_PREFIX_PATH={tosim.folder}/installed",
    )
    run("cmake", "--build", "platform")
    run("installed/bin/tosim", "compile", "builtin:kws", "-o", "program")
    np.save(
        tosim.folder / "input", np.random.default_rng(0).integers(-128, 128, (1, 49, 10, 1), "i1")
    )
    cycles = tosim.stats("builtin:kws", "-i", "input.npy", "--check", "-o", "out")["cycles"]
    (expected,) = (tosim.folder / "out").iterdir()
    assert f"PASS after {cycles} cycles" in run(
        "platform/platform", "program", "input.npy", expected
    )
    np.save(expected, np.load(expected) ^ 1)
    assert "FAIL" in run("platform/platform", "program", "input.npy", expected, code=1)

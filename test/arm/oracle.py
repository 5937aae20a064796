"""Compares tosim with Arm's reference model on cases from Arm's generator, for TOSA 1.0."""

import argparse
import collections
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = Path(sys.executable).parent
GENERATE = [TOOLS / "tosa_verif_build_tests", "--tosa-version", "1.0", "--profile", "all"]
EXTENSIONS = ["bf16", "controlflow", "doubleround", "fft", "fp8e4m3", "fp8e5m2", "int16", "int4", "variable"]
SMALL = ["--tensor-dim-range", "1,8", "--max-resize-output-dim", "48", "--no-special-tests"]


def tool(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def generate(folder, operator, options):
    extensions = [f"tosa-ext-{name}" for name in EXTENSIONS]
    for kind, count in (("positive", options.legal), ("negative", options.illegal)):
        choice = ["--filter", f"^{operator}$", "--test-type", kind, "--maximum-tests", str(count)]
        output = ["-o", folder / kind, "--seed", str(options.seed)]
        run = tool(*GENERATE, "--extension", *extensions, *SMALL, *choice, *output)
        if run.returncode != 0:
            print(f"the generator failed on {kind} {operator}: {run.stderr.strip()[-200:]}")


def label(case):
    """Give the case the reference model's verdict and outputs, and return that verdict."""
    description = json.loads((case / "desc.json").read_text())
    code = tool(TOOLS / "tosa_reference_model", "--test_desc", case / "desc.json", "--tosa_level", "NONE").returncode
    description |= {"expected_return_code": code, "expected_failure": code != 0}
    if code == 0:
        description["expected_result_file"] = [f"expected-{name}" for name in description["ofm_file"]]
        for name in description["ofm_file"]:
            (case / name).replace(case / f"expected-{name}")
    (case / "desc.json").write_text(json.dumps(description))
    if code not in (0, 1, 2):
        (case / "desc.json").rename(case / "no-verdict.json")
    return {0: "legal", 1: "unpredictable", 2: "illegal"}.get(code, "without a verdict")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the cases, which are made if it is new")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--legal", type=int, default=3, help="for each operator, rank and type")
    parser.add_argument("--illegal", type=int, default=1, help="likewise")
    options, check_options = parser.parse_known_args()
    if not options.folder.exists():
        operators = tool(*GENERATE, "--list-operators").stdout.split()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda operator: generate(options.folder, operator, options), operators))
            cases = [path.parent for path in options.folder.rglob("desc.json")]
            print(dict(collections.Counter(pool.map(label, cases))), flush=True)
    return subprocess.run(["build/tosim", "check", options.folder, *check_options]).returncode


if __name__ == "__main__":
    sys.exit(main())

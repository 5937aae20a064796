"""Compares tosim with Arm's reference model on cases from Arm's generator.

Run it with the Python that has Arm's tools, which `tosim install-tflite` installs.
"""

import argparse
import collections
import json
import os
import random
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

from tosa_tools.generator import tosa_verif_build_tests as generator
from tosa_tools.generator.tosa_test_gen import TosaTestGen

TOOLS = Path(sys.executable).parent
REFERENCE_MODEL = next(TOOLS.parent.glob("lib/*/site-packages/tosa_tools/bin/tosa_reference_model"))
VERSIONS = {"1.0": "1.0", "1.1": "1.1.0-draft"}
SMALL = ["--tensor-dim-range", "1,8", "--max-resize-output-dim", "48", "--no-special-tests"]
# The generator makes a float dot product only of enough terms and outputs.
DOT_PRODUCTS = r".*conv.*|matmul.*"
LARGER = ["--tensor-dim-range", "8,13", "--no-special-tests", "--conv-kernel", "3,1", "1,2,1"]
FEW_WINDOWS = ["--max-conv-stride", "2", "--max-conv-dilation", "1", "--max-conv-padding", "1"]
MATRICES = ["--tensor-dim-range", "32,40", "--no-special-tests", "--target-rank", "2", "3", "4"]
MOST_TYPES = 20
# It lists these operators for TOSA 1.0 too, which does not have them.
AFTER_1_0 = r"(?!const_).*_shape|.*_adaptive|.*block_scaled|argmin|dim|matmul_t|row_gather"
# Likewise these types, as the names of its cases spell them.
TYPES_AFTER_1_0 = r"i64|bs32"


def sizes_for(operator, kind):
    if kind == "negative" or not re.fullmatch(DOT_PRODUCTS, operator):
        return SMALL + FEW_WINDOWS
    return MATRICES if operator.startswith("matmul") else LARGER + FEW_WINDOWS


def spread_sample(tests, count, seed):
    """Up to `count` tests, of as many different types and faults as there are."""
    groups = collections.defaultdict(list)
    for test in random.Random(seed).sample(tests, len(tests)):
        name = test.name()
        fault = re.search(r"ERRORIF_(\w+?)_", name)
        types = re.findall(r"(?:out|acc|idx|bs32-[\w]+-)?(?:[bm]?[fi]\d+(?:e\dm\d)?)|_b_|iu1", name)
        groups[fault[1] if fault else tuple(types)].append(test)
    ranked = [(rank, test) for group in groups.values() for rank, test in enumerate(group)]
    return [test for _, test in sorted(ranked, key=lambda entry: entry[0])[:count]]


def generate(operator, options):
    """Write a sample of the operator's cases. The generator by itself would write them all."""
    list_all = TosaTestGen.genOpTestList
    for kind, count in (("positive", options.legal), ("negative", options.illegal)):

        def list_some(maker, name, count=count, **keywords):
            # Listing the cases of hundreds of pairs of types would take many minutes.
            entry = maker.TOSA_OP_LIST[name]
            types = entry["types"]
            if len(types) > MOST_TYPES:
                entry["types"] = random.Random(f"{name}{options.seed}").sample(types, MOST_TYPES)
            tests = list_all(maker, name, **keywords)
            entry["types"] = types
            usable = [test for test in tests if not re.search(r"_dyn(_|$)", test.name())]
            if options.version == "1.0":
                usable = [test for test in usable if not re.search(TYPES_AFTER_1_0, test.name())]
            return spread_sample(usable, count, options.seed)

        TosaTestGen.genOpTestList = list_some
        arguments = ["--tosa-version", VERSIONS[options.version], "--seed", str(options.seed)]
        arguments += ["--filter", f"^{operator}$", "--test-type", kind]
        try:
            generator.main(
                [*arguments, *sizes_for(operator, kind), "-o", f"{options.folder}/{kind}"]
            )
        except Exception as error:
            print(f"the generator stopped early on the {kind} cases of {operator}: {error!r}")
        finally:
            TosaTestGen.genOpTestList = list_all


def label(case):
    """Give the case the reference model's verdict and outputs, and return that verdict."""
    description = json.loads((case / "desc.json").read_text())
    # Without a level, the model takes every power of two to be too large for a shape.
    level = "EIGHTK" if case.name.startswith("exp2_shape") else "NONE"
    command = [REFERENCE_MODEL, "--test_desc", case / "desc.json", "--tosa_level", level]
    # Without a PATH it cannot start a debugger on itself when it gives up.
    code = subprocess.run(command, capture_output=True, env={"PATH": os.devnull}).returncode
    description |= {"expected_return_code": code, "expected_failure": code != 0}
    if code == 0:
        description["expected_result_file"] = [
            f"expected-{name}" for name in description["ofm_file"]
        ]
        for name in description["ofm_file"]:
            for made in case.glob(f"{Path(name).stem}*.npy"):  # With any file of scales.
                made.replace(case / f"expected-{made.name}")
    (case / "desc.json").write_text(json.dumps(description))
    if code not in (0, 1, 2):
        (case / "desc.json").rename(case / "no-verdict.json")
    return {0: "legal", 1: "unpredictable", 2: "illegal"}.get(code, "without a verdict")


def chosen_operators(options):
    listing = [TOOLS / "tosa_verif_build_tests", "--list-operators"]
    names = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    if options.version == "1.0":
        names = [name for name in names if not re.fullmatch(AFTER_1_0, name)]
    return [name for name in names if re.fullmatch(options.operators, name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the cases, which are made if it is new")
    parser.add_argument("--version", choices=VERSIONS, default="1.1", help="of TOSA")
    parser.add_argument("--operators", default=".*", help="a pattern of names in lower case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--legal", type=int, default=30, help="most cases of an operator")
    parser.add_argument("--illegal", type=int, default=20, help="likewise")
    options, check_options = parser.parse_known_args()
    if not options.folder.exists():
        with ProcessPoolExecutor() as pool:
            list(pool.map(generate, chosen_operators(options), repeat(options)))
        cases = [path.parent for path in options.folder.rglob("desc.json")]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            print(dict(collections.Counter(pool.map(label, cases))), flush=True)
    return subprocess.run(["build/tosim", "check", options.folder, *check_options]).returncode


if __name__ == "__main__":
    sys.exit(main())

"""Tests with Arm's own tools, which `tosim install-tflite` installs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from operator_cases import CASES_OF_1_0, CASES_OF_1_1
from operator_cases.files import assert_outputs, write_case

ROOT = Path(__file__).resolve().parents[2]
ILLEGAL = 2

# Arm's model has no VARIABLE, VARIABLE_READ or VARIABLE_WRITE.
CASES = [case for case in CASES_OF_1_0 if not case.operator.startswith("VARIABLE")] + CASES_OF_1_1
# It has no check for these rules, and crashes on a graph that breaks them.
UNCHECKED_RULES = {
    ("IDENTITY", "its types are int8 -> int16"),
    ("SCATTER", "[2, 4, 19], and must have [2, 6, 19]"),
    ("SELECT", "'input1' is int8, and must be bool"),
}
ILLEGAL_CHANGES = [
    pytest.param(case, change, id=f"{case}: {change.saying}")
    for case in CASES
    for change in case.illegal
    if (case.operator, change.saying) not in UNCHECKED_RULES
]


@pytest.fixture(scope="module")
def reference_model(arm_tools):
    """A function that runs a graph through Arm's reference model."""
    # The program itself starts much sooner than the Python script that stands for it in bin.
    (programs,) = arm_tools.parent.glob("lib/*/site-packages/tosa_tools/bin")

    def run(graph, folder):
        write_case(graph, folder)
        command = [programs / "tosa_reference_model", "--test_desc", folder / "desc.json"]
        command += ["--operator_fbs", programs / "tosa.fbs", "--tosa_level", "NONE"]
        # Without a PATH it cannot start a debugger on itself when it gives up.
        environment = {"PATH": os.devnull}
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)

    return run


@pytest.mark.parametrize("case", CASES, ids=str)
def test_arms_model_gives_the_results_that_our_cases_expect(reference_model, tmp_path, case):
    run = reference_model(case.graph, tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert_outputs(case.graph, tmp_path)


@pytest.mark.parametrize(("case", "change"), ILLEGAL_CHANGES)
def test_arms_model_refuses_our_illegal_cases(reference_model, tmp_path, case, change):
    run = reference_model(change.apply(case.graph), tmp_path)
    assert run.returncode == ILLEGAL, run.stdout + run.stderr


def test_arms_runner_passes_tosim_and_fails_a_changed_value(tosim, arm_tools):
    choice = [
        "--filter",
        "^(add|conv2d|rescale)$",
        "--target-dtype",
        "int8",
        "int32",
        "--test-type",
        "both",
        "--maximum-tests",
        "1",
    ]
    small = [
        "--tosa-version",
        "1.0",
        "--tensor-dim-range",
        "2,6",
        "--no-special-tests",
        "--target-rank",
        "4",
    ]
    subprocess.run(
        [arm_tools / "tosa_verif_build_tests", "-o", "tests", *choice, *small],
        cwd=tosim.folder,
        check=True,
        capture_output=True,
    )
    for operator in (tosim.folder / "tests").iterdir():
        cases = sorted(operator.iterdir(), key=lambda case: "ERRORIF" in case.name)
        for case in cases[3:-3]:
            shutil.rmtree(case)
    shutil.copy(ROOT / "tools/python/tosim/arm_sut.py", tosim.folder)

    def report(program):
        command = [
            arm_tools / "tosa_verif_run_tests",
            "--test",
            "tests",
            "--recursive",
            "--no-color",
            "--sut-module",
            "arm_sut",
        ]
        environment = os.environ | {
            "TOSIM": program,
            "PYTHONPATH": ".",
            "PATH": f"{arm_tools}:{os.environ['PATH']}",
        }
        run = subprocess.run(
            command, cwd=tosim.folder, env=environment, capture_output=True, text=True
        )
        return run.returncode, run.stdout + run.stderr

    code, said = report(tosim.program)
    assert code == 0, said
    assert re.search(r"\(arm_sut\): [1-9]\d* expected_pass, [1-9]\d* expected_failure, 0 un", said)
    change = (
        "import sys, pathlib; path = pathlib.Path(sys.argv[1]).with_name('ref-result-0.npy');"
        "data = bytearray(path.read_bytes()); data[-1] ^= 1; path.write_bytes(data)"
    )
    wrapper = tosim.folder / tosim.write(
        "wrong", f'#!/bin/sh\n"{tosim.program}" "$@" && python3 -c "{change}" "$2"\n'
    )
    wrapper.chmod(0o755)
    assert re.search(
        r"\(arm_sut\): 0 expected_pass.* [1-9]\d* unexpected_failure", report(str(wrapper))[1]
    )

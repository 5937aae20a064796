"""Which folder may include which."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)

BELOW_DRIVER = {"model", "compiler", "sim"}
MAY_INCLUDE = {
    "model": set(),
    "compiler": {"model"},
    "sim": {"model"},
    "traces": {"model"},
    "driver": BELOW_DRIVER,
    "explore": BELOW_DRIVER | {"traces", "driver"},
    "cli": BELOW_DRIVER | {"traces", "driver", "explore"},
    "python": BELOW_DRIVER | {"traces", "driver", "explore", "cli"},
}
PROJECT_FOLDERS = {*MAY_INCLUDE, "test", "bench", "examples"}


def sources(folder):
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".cpp", ".h")]
    assert found, f"{folder} has no sources"
    return found


def includes(file):
    names = INCLUDE.findall(file.read_text())
    return {name for name in names if name.split("/")[0] in {*PROJECT_FOLDERS, ".."}}


def reached_from(folder):
    """Every header that the folder includes, directly or not, and a file that names it."""
    reached, waiting = {}, sources(folder)
    while waiting:
        file = waiting.pop()
        for name in includes(file) - reached.keys():
            reached[name] = str(file.relative_to(ROOT))
            waiting.append(ROOT / name)
    return reached


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_those_below_it(folder):
    allowed = MAY_INCLUDE[folder] | {folder}
    reached = reached_from(folder)
    assert {name: by for name, by in reached.items() if name.split("/")[0] not in allowed} == {}


def test_the_simulator_sees_neither_the_graph_nor_the_interpreter():
    reached = reached_from("sim")
    assert "model/isa/program.h" in reached
    hidden = ("model/graph/", "model/reference/", "model/workloads/")
    assert {name: by for name, by in reached.items() if name.startswith(hidden)} == {}


def test_the_interpreter_shares_nothing_with_the_instruction_set():
    reached = reached_from("model/reference")
    assert "model/graph/graph.h" in reached
    assert {name: by for name, by in reached.items() if name.startswith("model/isa/")} == {}

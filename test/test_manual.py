"""The manual against the program: its tutorial runs, and what its pages name exists."""

import csv
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted(
    str(path.relative_to(ROOT))
    for pattern in ("*.md", "docs/*.md", "traces/*.md", "examples/*/*.md")
    for path in ROOT.glob(pattern)
)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
SOURCE_FOLDERS = "compiler|configs|docs|examples|frontends|model|scripts|sim|test|tools|tosa|traces"


def code_blocks(page, language):
    return [text for kind, text in FENCED.findall((ROOT / page).read_text()) if kind == language]


def prose(page):
    return FENCED.sub("", (ROOT / page).read_text())


def words(text):
    """Without the figures, which change whenever the compiler improves."""
    return set(re.findall(r"[A-Za-z_]+", text))


def run_script(tosim, *command):
    environment = os.environ | {
        "PATH": f"{Path(tosim.program).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "build/python"),
    }
    run = subprocess.run(
        command, cwd=tosim.folder, env=environment, capture_output=True, text=True, timeout=300
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_the_tutorial_leads_to_a_design_within_its_limits(tosim):
    printed = run_script(tosim, "bash", "-euc", "".join(code_blocks("docs/tutorial.md", "sh")))
    assert words("".join(code_blocks("docs/tutorial.md", "text"))) - words(printed) == set()

    first, second, chosen = (
        json.loads((tosim.folder / f"{name}.json").read_text())
        for name in ("first", "second", "chosen")
    )
    assert first["milliseconds"] > 1 and first["area_mm2"] > 3 and first["bottleneck"] == "dram"
    assert second["milliseconds"] <= 1 and second["area_mm2"] <= 3
    with (tosim.folder / "study/designs.csv").open() as file:
        within_limits = [row for row in csv.DictReader(file) if row["status"] == "ok"]
    smallest = min(within_limits, key=lambda row: float(row["area_mm2"]))
    assert chosen["area_mm2"] == pytest.approx(float(smallest["area_mm2"]))
    assert chosen["cycles"] == int(smallest["cycles"])
    (output,) = (tosim.folder / "outputs").iterdir()
    assert np.load(output).shape == (1, 10)


def test_the_readme_shows_the_summary_that_the_demo_prints(tosim):
    (sample,) = code_blocks("README.md", "text")
    assert words(sample) - words(tosim("run", "builtin:kws", "--check").stdout) == set()


def test_the_example_of_the_python_page_runs(tosim):
    (example,) = code_blocks("docs/python.md", "python")
    assert run_script(tosim, sys.executable, "-c", f"{example}print(len(points))") == "3\n"
    assert (tosim.folder / "report.html").exists()


@pytest.mark.parametrize(("page", "option"), [("config", "--keys"), ("operators", "--operators")])
def test_a_generated_table_is_current(tosim, page, option):
    rows = [line for line in tosim("config", option).stdout.splitlines() if line.startswith("|")]
    assert len(rows) > 50
    assert (ROOT / f"docs/{page}.md").read_text().splitlines()[-len(rows) :] == rows


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_and_paths_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    paths = re.findall(rf"`((?:{SOURCE_FOLDERS})/[\w./-]*)[` ]", prose(page))
    assert broken + [path for path in paths if not (ROOT / path).exists()] == []


def test_the_index_leads_to_every_page():
    index = ROOT / "docs/README.md"
    linked = {(index.parent / path).resolve() for path in re.findall(r"\]\((.*?)\)", prose(index))}
    assert {ROOT / page for page in PAGES} - linked == {ROOT / "README.md", index}


def lines_of_code(page):
    """Those of the page's shell scripts, and what its prose sets as code."""
    scripts = "".join(code_blocks(page, "sh")).replace("\\\n", "")
    return [*scripts.splitlines(), *re.findall(r"`([^`]*)`", prose(page))]


def test_the_config_keys_that_pages_name_exist(tosim):
    keys = set(re.findall(r"^\| `(.*?)`", tosim("config", "--keys").stdout, re.MULTILINE))
    sections = "|".join({key.partition(".")[0] for key in keys if "." in key})
    named = {
        key
        for page in PAGES
        for line in lines_of_code(page)
        for key in re.findall(rf"(?:^| )((?:{sections})\.\w+)", line)
    }
    assert "sram.size" in named
    assert {key for key in named - keys if not key.endswith((".cpp", ".h"))} == set()


def test_the_commands_and_options_that_pages_name_exist(tosim):
    named = defaultdict(set)
    for page in PAGES:
        for line in lines_of_code(page):
            if call := re.match(r"(?:build/)?tosim ([a-z][\w-]*)", line):
                named[call[1]].update(OPTION.findall(line))
    assert "--what-if" in named["run"]
    for command, options in named.items():
        assert options - set(OPTION.findall(tosim(command, "--help").stdout)) == set(), command

"""Prints how soon the sweep report answers, for docs/sweeps.md.

It runs a real sweep of three small models, opens the report in Chromium, and uses it with the mouse.
A time is from the input's event to the end of the frame that shows its result. A sample of many
keys is the hardest case, since each change of the view fits the keys' effects anew.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measuring import TOSIM, print_table
from playwright.sync_api import Page, sync_playwright

REPEATS = 9
SWEEP = {
    "models": [f"builtin:gemm,m={rows},k=32,n=32" for rows in (4, 16, 32)],
    "base": "micro",
    # All but the first two are run-time keys, so that the sweep needs few compilations.
    "vary": {
        "mac_array.rows": [4, 8, 16, 32],
        "dram.bytes_per_cycle": [2, 8, 32],
        "command_processor.launch_cycles": {"from": 0, "to": 3000, "step": 25},
        "mac_array.buffer_vectors": {"from": 4, "to": 256, "factor": 2},
        "vector.buffer_cycles": {"from": 4, "to": 256, "factor": 2},
        "technology.node_nm": [5, 7, 10, 16, 22],
        "technology.logic_overhead": {"from": 4, "to": 8, "step": 0.25},
        "technology.sram_overhead": {"from": 1.5, "to": 3, "step": 0.25},
        "technology.dram_pj_per_byte": [16, 32, 64, 128],
        "technology.leakage_mw_per_mm2": [2, 4, 8, 16],
    },
    "constraints": {"cycles": {"max": 3000}},
}

# A message that is posted in an animation frame arrives once that frame has been drawn.
TIME_NEXT_EVENT = """type => {
  window.answered = new Promise(resolve => addEventListener(type, event => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - event.timeStamp);
    requestAnimationFrame(() => channel.port2.postMessage(null));
  }, {once: true, capture: true}));
}"""


def write_report(folder: Path, designs: int) -> Path:
    (folder / "sweep.yaml").write_text(json.dumps({**SWEEP, "samples": designs}))
    command = [TOSIM, "sweep", str(folder / "sweep.yaml"), "-o", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "report.html"


def click_near_the_middle(page: Page, turn: int) -> None:
    page.click("#plot", position={"x": 300 + 10 * turn, "y": 120})


def actions(page: Page) -> list[tuple[str, str, Callable[[int], object]]]:
    """For each: its name, the event that starts it, and how to do it for the nth time."""

    def alternate(select: str, *places: int) -> Callable[[int], object]:
        return lambda turn: page.select_option(select, index=places[turn % len(places)])

    rows = page.locator("#designs tbody tr")
    return [
        ("Click a point", "pointerup", lambda turn: click_near_the_middle(page, turn)),
        ("Click a row", "click", lambda turn: rows.nth(turn + 1).click()),
        ("Change the upward axis", "change", alternate("#up", 1, 0)),
        ("Change the model", "change", alternate("#model", 1, 2, 3, 0)),
        ("Change the front", "change", alternate("#front-of", 1, 0)),
        ("Change a filter", "change", alternate("select[name='technology.node_nm']", 4, 0)),
        ("Sort the table", "click", lambda _: page.click("#designs button:text-is('Cycles')")),
    ]


def answer_ms(page: Page, event: str, act: Callable[[int], object], turn: int) -> float:
    before = page.inner_text("body")
    page.evaluate(TIME_NEXT_EVENT, event)
    act(turn)
    milliseconds = float(page.evaluate("answered"))
    if page.inner_text("body") == before:
        raise RuntimeError(f"the {event} changed nothing, so its time would say nothing")
    return milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--designs", type=int, default=10_000)
    parser.add_argument("--report", type=Path, help="one that this benchmark's sweep has written")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = arguments.report or write_report(Path(folder), arguments.designs)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        start = time.perf_counter()
        page.goto(report.resolve().as_uri())
        print(f"{report.stat().st_size / 1e6:.1f} MB, open in {time.perf_counter() - start:.1f} s")
        table = []
        for name, event, act in actions(page):
            times = [answer_ms(page, event, act, turn) for turn in range(REPEATS)]
            table.append([name, round(median(times)), round(max(times))])
        print_table("The sweep report's answers", ["Action", "Median, ms", "Longest, ms"], table)


if __name__ == "__main__":
    main()

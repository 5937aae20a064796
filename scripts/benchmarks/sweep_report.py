"""Prints how soon the sweep report answers, for docs/sweeps.md.

It runs a real sweep of three small models, and uses its report in Chromium. The wait is from the
input's event to the end of the frame that shows its result. The CPU time is that of the page's
thread, which a busy machine changes less; it includes finding and pointing at the control. A sample
of many keys is the hardest case, since each change of the view fits the keys' effects anew.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measuring import TOSIM, print_table
from playwright.sync_api import CDPSession, Page, sync_playwright

REPEATS = 12  # A multiple of each cycle of choices, so that an action ends on the whole sweep.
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


@dataclass
class Action:
    name: str
    event: str
    perform: Callable[[int], object]  # Takes the number of times that it was done before.


def write_report(folder: Path, designs: int) -> Path:
    (folder / "sweep.yaml").write_text(json.dumps({**SWEEP, "samples": designs}))
    command = [TOSIM, "sweep", str(folder / "sweep.yaml"), "-o", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "report.html"


def actions(page: Page) -> list[Action]:
    def click_point(turn: int) -> None:
        page.click("#plot", position={"x": 300 + 10 * turn, "y": 120})

    def sort(_: int) -> None:
        page.click("#designs button:text-is('Cycles')")

    def alternate(select: str, *places: int) -> Callable[[int], object]:
        return lambda turn: page.select_option(select, index=places[turn % len(places)])

    rows = page.locator("#designs tbody tr")
    return [
        Action("Click a point", "pointerup", click_point),
        Action("Change the upward axis", "change", alternate("#up", 1, 0)),
        Action("Change the model", "change", alternate("#model", 1, 2, 3, 0)),
        Action("Change the front", "change", alternate("#front-of", 1, 0)),
        Action("Change a filter", "change", alternate("[name='technology.node_nm']", 8, 0)),
        Action("Click a row", "click", lambda turn: rows.nth(turn + 1).click()),
        Action("Sort the table", "click", sort),
    ]


def cpu_seconds(tools: CDPSession) -> float:
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")


def time_action(page: Page, tools: CDPSession, action: Action) -> list[object]:
    waits_ms, cpu_ms = [], []
    for turn in range(REPEATS):
        before = page.inner_text("body")
        page.evaluate(TIME_NEXT_EVENT, action.event)
        start = cpu_seconds(tools)
        action.perform(turn)
        waits_ms.append(page.evaluate("answered"))
        cpu_ms.append(1000 * (cpu_seconds(tools) - start))
        if page.inner_text("body") == before:
            raise RuntimeError(f"'{action.name}' changed nothing, so its time would say nothing")
    return [action.name, round(median(waits_ms)), round(max(waits_ms)), round(median(cpu_ms))]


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
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        heading = ["Action", "Median wait, ms", "Longest wait, ms", "Median CPU, ms"]
        rows = (time_action(page, tools, action) for action in actions(page))
        print_table("The sweep report's answers", heading, rows)


if __name__ == "__main__":
    main()

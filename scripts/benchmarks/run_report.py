"""Prints how soon the run report opens and answers, for traces/README.md.

A time is on the wall clock, from Chromium's request for the file, or from a click on the costliest
layer, to the end of the frame that shows the result.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measuring import TOSIM, print_table
from playwright.sync_api import Browser, Page, sync_playwright

MANY_TILES = "-c datacenter --set tiles=256"
RUNS = {
    "ResNet-50, 4 tiles": "builtin:resnet50",
    "ResNet-50, 256 tiles": f"builtin:resnet50 {MANY_TILES}",
    "A product that fills 256 tiles and the page": (
        f"builtin:gemm,m=8192,n=8192,k=8192 {MANY_TILES} --set sram.size=64KiB"
    ),
}
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def seconds_until_drawn(page: Page, act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    page.evaluate(NEXT_FRAME)
    return time.perf_counter() - start


def open_and_click(browser: Browser, report: Path) -> tuple[float, float]:
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    opening = seconds_until_drawn(page, lambda: page.goto(report.as_uri()))
    click = seconds_until_drawn(page, lambda: page.click("#costliest button"))
    if not page.is_visible("#chosen-command"):
        raise RuntimeError("the click led to no command, so its time would say nothing")
    page.close()
    return opening, click


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        report = Path(folder) / "report.html"
        for name, words in RUNS.items():
            options = ["--timing-only", "-q", "--report", str(report)]
            subprocess.run([TOSIM, "run", *words.split(), *options], check=True)
            times = [open_and_click(browser, report) for _ in range(repeats)]
            openings, clicks = zip(*times, strict=True)
            figures = [report.stat().st_size / 1e6, median(openings), max(openings), median(clicks)]
            rows.append([name, *(f"{figure:.2f}" for figure in figures)])
    print_table("The run report", ["Run", "MB", "Opens in, s", "At worst", "A click, s"], rows)


if __name__ == "__main__":
    main()

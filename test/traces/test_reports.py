import csv
import json
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tosim):
    """Opens a report, and fails the test on any console message or further request."""
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request", lambda request: request.is_navigation_request() or trouble.append(request.url)
    )

    def open_report(name):
        page.goto((tosim.folder / name).as_uri())
        return page

    yield open_report
    assert trouble == []


def column(page, table, number):
    return page.locator(f"#{table} td:nth-child({number})").all_text_contents()


def test_the_run_report_groups_the_blocks_of_a_language_model(tosim, show):
    model = "builtin:llm,layers=5,width=64,heads=2,kv_heads=2,ffn=64,extrapolate=always"
    stats = tosim.stats(model, "--timing-only", "--report", "report.html")
    page = show("report.html")
    assert "tokens a second" in page.inner_text("#cards")
    assert page.is_visible("#extrapolated")
    page.fill("#filter", "ffn.down")
    cycles = [layer["cycles"] for layer in stats["layers"] if "ffn.down" in layer["name"]]
    assert column(page, "layers", 4) == [f"{sum(cycles):,}"]
    page.uncheck("#grouped")
    assert column(page, "layers", 4) == [f"{each:,}" for each in cycles]


def test_the_run_report_sorts_filters_and_zooms(tosim, show):
    stats = tosim.stats("builtin:mobilenet_v2", "--timing-only", "--report", "report.html")
    page = show("report.html")
    assert page.inner_text("#cards b") == f"{stats['cycles']:,}"
    assert page.inner_text("#bottleneck").startswith("The bottleneck is")
    assert set(page.evaluate("Object.keys(STATES)")) == {"busy", *stats["units"][0]["stall_cycles"]}
    page.click("#layers th:text-is('Cycles')")
    assert column(page, "layers", 4) == [
        f"{cycles:,}"
        for cycles in sorted((layer["cycles"] for layer in stats["layers"]), reverse=True)
    ]
    page.fill("#filter", "depthwise_conv")
    assert len(column(page, "layers", 1)) == 17

    def shown_cycles():
        return page.evaluate("timeline.scales.x.max - timeline.scales.x.min")

    page.click("#zoom-in")
    assert shown_cycles() == pytest.approx(stats["cycles"] / 2, abs=1)
    page.click("#zoom-reset")
    page.drag_and_drop(
        "#timeline",
        "#timeline",
        source_position={"x": 400, "y": 100},
        target_position={"x": 500, "y": 100},
    )
    assert shown_cycles() < stats["cycles"] / 8


@pytest.mark.parametrize("name", ["</script>", "=1+1", "../x", "<img src=x><!--<script>"])
def test_a_tensors_name_stays_text(tosim, show, name):
    tosim("run", tosim.graph('"sum"', json.dumps(name)), "--report", "report.html")
    assert column(show("report.html"), "layers", 1) == [name]


def test_the_sweep_report_filters_and_gives_a_points_config(tosim, show):
    tosim("sweep", tosim.samples / "sweep-v1.yaml", "-o", "out")
    with (tosim.folder / "out/results.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["tiles"] == "2"]
    page = show("out/report.html")
    page.select_option("#filters select", "2")
    page.click("#points th:text-is('Cycles')")
    cycles = sorted((int(row["cycles"]) for row in rows), reverse=True)
    assert column(page, "points", 5) == [f"{each:,}" for each in cycles]
    page.select_option("#x", "energy_pj")
    plotted = page.evaluate("pareto.data.datasets.flatMap(set => set.data.map(point => point.x))")
    assert set(plotted) == {float(row["energy_pj"]) for row in rows}
    page.click("#points tbody tr")
    config = tosim.write("chosen.yaml", page.inner_text("#config"))
    assert tosim.stats(rows[0]["model"], "-c", config)["cycles"] == cycles[0]

import json

import pytest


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
    page.click("#layers th button:text-is('Cycles')")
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

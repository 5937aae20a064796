"""The run report outside its timeline."""

import json

import pytest
from run_page import column, costliest_layer, facts, wait_for_drawing

SMALL_LLM = "builtin:llm,layers=5,width=64,heads=2,kv_heads=2,ffn=64,extrapolate=always"


def report(tosim, show, *words, **options):
    stats = tosim.stats(*words, "--timing-only", "--report", "report.html")
    return stats, show("report.html", **options)


@pytest.mark.parametrize(
    ("setting", "key", "phrase"),
    [
        ("dram.bytes_per_cycle=0.5", "dram", "DRAM bandwidth"),
        ("mac_array.rows=2", "mac_array", "the MAC arrays"),
    ],
)
def test_it_leads_with_the_bottleneck(tosim, show, setting, key, phrase):
    stats, page = report(tosim, show, "builtin:kws", "--set", setting)
    share = f"{stats['critical_path'][key] / stats['cycles']:.1%}"
    assert page.inner_text("#bottleneck").startswith(f"The bottleneck is {phrase}, with {share}")
    assert page.inner_text("#critical-path li") == f"{phrase} {share}"
    assert page.is_hidden("#inferences")

    layer = costliest_layer(stats)
    page.click("#costliest button")
    assert page.inner_text("#layer-name") == layer["name"]
    share = f"{layer['critical_path'][key] / layer['cycles']:.1%}"
    assert f"{phrase} {share}" in page.locator("#layer-path li").all_inner_texts()


def test_it_tells_of_several_inferences(tosim, show):
    stats, page = report(tosim, show, "builtin:kws", "--inferences", 3)
    note = page.inner_text("#inferences")
    assert "--inferences 3" in note
    assert f"The first took {stats['first_inference_cycles']:,} cycles" in note
    assert "for 3 inferences" in page.inner_text("#cards")
    page.click("#costliest button")
    assert int(page.inner_text("#range").split()[-1].replace(",", "")) < stats["cycles"] / 2


def test_it_groups_the_blocks_of_a_language_model(tosim, show):
    stats, page = report(tosim, show, SMALL_LLM)
    assert "tokens a second" in page.inner_text("#cards")
    assert page.is_visible("#extrapolated")
    page.fill("#filter", "ffn.down")
    cycles = [layer["cycles"] for layer in stats["layers"] if "ffn.down" in layer["name"]]
    assert column(page, "layers", 4) == [f"{sum(cycles):,}"]
    page.click("#layers tbody td")
    assert "for 5 layers" in facts(page, "layer")["Cycles"]
    assert "ffn.down" in facts(page, "command")["Layer"]
    page.uncheck("#grouped")
    assert column(page, "layers", 4) == [f"{each:,}" for each in cycles]


def test_its_layers_sort_and_filter(tosim, show):
    stats, page = report(tosim, show, "builtin:mobilenet_v2")
    assert page.inner_text("#cards b") == f"{stats['cycles']:,}"
    page.click("#layers th button:text-is('Cycles')")
    cycles = sorted((layer["cycles"] for layer in stats["layers"]), reverse=True)
    assert column(page, "layers", 4) == [f"{each:,}" for each in cycles]
    page.fill("#filter", "depthwise_conv")
    assert len(column(page, "layers", 1)) == 17


def test_the_roofline_has_every_layer_and_leads_to_it(tosim, show):
    stats, page = report(tosim, show, SMALL_LLM)
    without_macs = [layer for layer in stats["layers"] if layer["macs"] == 0]
    only_moving = [layer for layer in without_macs if layer["vector_steps"] == 0]
    note = page.inner_text("#roofline-note")
    assert f"dashed roof: {len(without_macs) - len(only_moving)} layers" in note
    assert f"corner: {len(only_moving)} layers" in note
    places = "Chart.getChart('roofline').getDatasetMeta(0).data.map(({x, y}) => ({x, y}))"
    box = page.locator("#roofline").bounding_box()
    inside = [
        0 < at["x"] < box["width"] and 0 < at["y"] < box["height"] for at in page.evaluate(places)
    ]
    assert inside == [True] * len(stats["layers"])

    _, page = report(tosim, show, tosim.graph())
    page.click("#roofline", position=page.evaluate(places)[0])
    wait_for_drawing(page)
    assert page.inner_text("#layer-name") == "sum"


@pytest.mark.parametrize("name", ["</script>", "=1+1", "<img src=x><!--<script>"])
def test_a_tensors_name_stays_text(tosim, show, name):
    _, page = report(tosim, show, tosim.graph('"sum"', json.dumps(name)))
    assert column(page, "layers", 1) == [name]
    page.click("#costliest button")
    assert page.inner_text("#layer-name") == facts(page, "command")["Layer"] == name


def test_a_term_is_explained_by_pointer_and_by_keyboard(tosim, show):
    stats, page = report(
        tosim, show, "builtin:kws", "-c", "phone", "--set", "flash.bytes_per_cycle=4"
    )
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    assert "longest chain of dependencies" in page.inner_text("#explanation")
    page.keyboard.press("Escape")
    assert page.is_hidden("#explanation")
    page.hover("#energy >> text=leakage")
    assert "area" in page.inner_text("#explanation")

    def explained(glossary):
        return set(page.evaluate(f"Object.keys({glossary})"))

    assert explained("STALL_LOOKS") == set(stats["units"][0]["stall_cycles"])
    assert explained("RESOURCES") == set(stats["critical_path"])
    assert explained("PART_EXPLANATIONS") == {
        *stats["energy_breakdown_pj"],
        *stats["area_breakdown_mm2"],
    }


def test_it_follows_a_dark_system_and_fits_800_pixels(tosim, show):
    _, page = report(tosim, show, SMALL_LLM, width=800, color_scheme="dark")
    page.click("#costliest button")
    assert page.evaluate("document.documentElement.scrollWidth") <= 800

    def brightness():
        color = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(color.removeprefix("rgb(").split(",")[0])

    assert brightness() < 50
    page.click("text=Light theme")
    assert brightness() > 200

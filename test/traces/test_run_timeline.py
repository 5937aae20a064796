"""The run report's timeline. The Perfetto trace of the same run says what it should show."""

import re

import pytest
from perfetto_slices import read_slices
from run_page import (
    column,
    costliest_layer,
    explanation_at,
    facts,
    lane,
    numbers_in,
    pixel_at,
    place_of,
    shown_cycles,
    wait_for_drawing,
)

MAC_BLUE = (0x3B, 0x7D, 0xD0, 255)
DRAM_ORANGE = (0xE0, 0x8A, 0x1E, 255)


def report(tosim, show, *words):
    stats = tosim.stats(*words, "--timing-only", "--report", "report.html")
    return stats, show("report.html")


def traced_report(tosim, show, *words):
    stats, page = report(tosim, show, *words, "--trace", "trace", "--trace-detail", "commands")
    return stats, page, read_slices(tosim.folder / "trace")


def work_in(slices):
    return [each for each in slices if each.category == "busy" and "command" in each.arguments]


def name_of(work):
    return f"{work.name} {work.arguments['command']} on {work.track}"


def middle_of(each):
    return each.start + each.cycles / 2


def longest(slices):
    return max(slices, key=lambda each: each.cycles)


def test_one_click_marks_the_commands_of_the_costliest_layer(tosim, show):
    stats, page, slices = traced_report(tosim, show, "builtin:kws", "--set", "tiles=1")
    name = costliest_layer(stats)["name"]
    own = [work for work in work_in(slices) if work.arguments["layer"] == name]
    page.click("#costliest button")
    listed = zip(column(page, "commands", 2), column(page, "commands", 3), strict=True)
    assert sorted(listed) == sorted((work.track, f"{work.start:,}") for work in own)
    assert page.inner_text("#command-name") in map(name_of, own)
    assert len(shown_cycles(page)) < stats["cycles"] / 2
    assert 0 <= page.locator("#timeline").bounding_box()["y"] < 500

    page.click("#zoom-reset")
    macs = [work for work in work_in(slices) if work.name == "mac"]
    marked = longest(work for work in macs if work in own)
    other = longest(work for work in macs if work not in own)
    assert pixel_at(page, "tile0 mac", middle_of(marked), 3) == MAC_BLUE
    assert pixel_at(page, "tile0 mac", middle_of(other), 3) != MAC_BLUE
    page.click("#unmark")
    assert pixel_at(page, "tile0 mac", middle_of(other), 3) == MAC_BLUE


def test_a_command_tells_what_it_waited_for_and_leads_there(tosim, show):
    _, page, slices = traced_report(tosim, show, "builtin:gemm,m=256,n=32,k=32", "--set", "tiles=1")
    on_array = [each for each in slices if each.track == "tile0.mac"]
    work = work_in(on_array)[0]
    wait = longest(each for each in on_array if each.start < work.start)
    own = [each for each in on_array if each.arguments["command"] == work.arguments["command"]]
    lane(page, "tile0 mac").click(position=place_of(page, "tile0 mac", middle_of(work)))
    shown = facts(page, "command")
    assert shown["Layer"] == work.arguments["layer"]
    assert shown["Kind"] == "mac"
    assert shown["Start"] == f"cycle {work.start:,}"
    assert shown["Length"] == f"{sum(each.cycles for each in own):,} cycles"
    assert f"{wait.cycles:,} cycles before its start" in shown["Waited for"]
    assert "for the MAC arrays" in shown["Critical path"]

    page.locator("#command-facts button", has_text="load").last.click()
    loads = [each for each in work_in(slices) if each.name == "load" and each.start < work.start]
    assert page.inner_text("#command-name") in map(name_of, loads)
    assert facts(page, "command")["Kind"] == "load"


def test_the_critical_path_is_drawn_and_leads_to_its_commands(tosim, show):
    _, page, slices = traced_report(tosim, show, "builtin:kws")
    link = longest(each for each in slices if each.name == "mac_array")
    assert pixel_at(page, "critical path", middle_of(link), 1) == MAC_BLUE
    red, green, _, _ = pixel_at(page, link.arguments["unit"].replace(".", " "), middle_of(link), 15)
    assert red > 3 * green
    lane(page, "critical path").click(position=place_of(page, "critical path", middle_of(link)))
    assert (
        page.inner_text("#command-name")
        == f"mac {link.arguments['command']} on {link.arguments['unit']}"
    )


def test_a_pixel_names_only_the_layers_that_are_in_it(tosim, show):
    stats, page, slices = traced_report(tosim, show, "builtin:kws", "--inferences", 40)
    on_lane = [each for each in slices if each.track == "tile0.mac"]
    pixel_cycles = stats["cycles"] / lane(page, "tile0 mac").bounding_box()["width"]
    merged = 0
    for work in work_in(on_lane)[20:32]:
        text = explanation_at(page, "tile0 mac", work.start)
        near = {
            each.arguments["layer"]
            for each in on_lane
            if each.start - 2 * pixel_cycles
            < work.start
            < each.start + each.cycles + 2 * pixel_cycles
        }
        named = re.search(r"Layers? (.*?)( and others)?$", text).group(1).split(", ")
        assert set(named) <= near
        assert len(named) == 1 or "summarised" in text
        merged += len(named) > 1
    assert merged > 0


def test_the_pointer_zooms_and_pans(tosim, show):
    stats, page = report(tosim, show, "builtin:kws")
    array = lane(page, "tile0 mac")
    width = array.bounding_box()["width"]

    def drag(start, end):
        places = [{"x": share * width, "y": 5} for share in (start, end)]
        array.drag_to(array, source_position=places[0], target_position=places[1])
        shown = shown_cycles(page)
        return [shown.start / stats["cycles"], shown.stop / stats["cycles"]]

    assert drag(0.25, 0.5) == pytest.approx([0.25, 0.5], abs=0.01)
    assert drag(0.9, 0.1) == pytest.approx([0.45, 0.7], abs=0.01)
    before = shown_cycles(page)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -200)
    wait_for_drawing(page)
    assert len(shown_cycles(page)) < len(before) / 2
    page.keyboard.up("Control")
    page.click("#zoom-reset")
    page.click("#zoom-in")
    assert len(shown_cycles(page)) == pytest.approx(stats["cycles"] / 2, abs=2)
    for _ in range(3):
        page.click("#pan-right")
    assert shown_cycles(page).stop == stats["cycles"]


def test_the_keyboard_alone_goes_from_a_layer_to_its_commands(tosim, show):
    stats, page, slices = traced_report(tosim, show, "builtin:kws")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.locator("#costliest button:focus").count():
            break
    page.keyboard.press("Enter")
    chosen = page.inner_text("#command-name")
    assert facts(page, "command")["Layer"] == costliest_layer(stats)["name"]

    framed = shown_cycles(page)
    page.keyboard.press("+")
    zoomed = shown_cycles(page)
    assert len(zoomed) == pytest.approx(len(framed) / 2, abs=2)
    page.keyboard.press("ArrowRight")
    assert shown_cycles(page).start == pytest.approx(zoomed.start + len(zoomed) / 4, abs=2)

    _, number, _, track = chosen.split()
    numbers = {each.arguments["command"] for each in slices if each.track == track}
    page.keyboard.press("n")
    assert int(facts(page, "command")["Number"]) == min(n for n in numbers if n > int(number))
    page.keyboard.press("p")
    assert page.inner_text("#command-name") == chosen
    page.keyboard.press("ArrowDown")
    assert page.get_attribute("canvas:focus", "aria-label") != track.replace(".", " ")
    page.keyboard.press("Escape")
    page.keyboard.press("0")
    assert page.is_hidden("#chosen-command")
    assert shown_cycles(page) == range(stats["cycles"])


def test_at_the_closest_zoom_the_labels_differ_and_the_bandwidth_shows(tosim, show):
    words = ["builtin:gemm,m=1,n=2048,k=2048", "--set", "dram.bytes_per_cycle=1.5"]
    stats, page = report(tosim, show, *words)
    lane(page, "DRAM traffic").focus()
    for _ in range(stats["cycles"].bit_length()):
        page.keyboard.press("+")
    shown = shown_cycles(page)
    assert pixel_at(page, "DRAM traffic", shown.start + 5, 14)[3] == 255
    assert DRAM_ORANGE in [
        pixel_at(page, "DRAM traffic", shown.start + 5, y) for y in range(10, 14)
    ]
    labels = numbers_in(" ".join(page.locator("#time-axis span").all_inner_texts()))
    assert len(labels) == len(set(labels)) >= 5
    assert set(labels) <= set(shown)
    assert "0 to 1.5 bytes a cycle" in page.inner_text("#level-lanes")
    assert "Reads: 1.5 bytes a cycle" in explanation_at(page, "DRAM traffic", shown.start + 5)


def test_every_tile_is_in_a_group_that_opens(tosim, show):
    words = ["builtin:gemm,m=1600,n=512,k=512", "-c", "datacenter", "--set", "tiles=100"]
    _, page, slices = traced_report(tosim, show, *words)
    titles = page.locator("#unit-lanes button").all_inner_texts()
    groups = [range(first, last + 1) for first, last in map(numbers_in, titles)]
    assert [tile for group in groups for tile in group] == list(range(100))
    assert "mean of 16 tiles" in page.inner_text("#unit-lanes")

    work = max(
        (each for each in work_in(slices) if each.name == "mac"),
        key=lambda each: numbers_in(each.track),
    )
    [tile] = numbers_in(work.track)
    assert tile > 16
    while not lane(page, f"tile{tile} dma0").count():
        for button in page.locator("#unit-lanes [aria-expanded=false]").all():
            bounds = numbers_in(button.inner_text())
            if bounds[0] <= tile <= bounds[-1]:
                button.click()
                break
    assert name_of(work) in explanation_at(page, f"tile{tile} mac", middle_of(work))


def test_a_long_run_says_what_it_summarised_and_keeps_the_costliest_commands(tosim, show):
    stats, page = report(tosim, show, tosim.graph(), "--inferences", 25_000)
    assert page.is_visible("#summarised")
    assert "summarised" in page.inner_text("#unit-lanes")
    assert "summarised" in explanation_at(page, "tile0 dma0", 0.98 * stats["cycles"])
    page.click("#costliest button")
    shown = facts(page, "command")
    assert shown["Layer"] == costliest_layer(stats)["name"]
    assert numbers_in(shown["Start"])[0] in shown_cycles(page)
    assert re.search(
        r"[\d,]+ of its [\d,]+ commands\. The others are summarised", page.inner_text("#marked")
    )
    page.click("#zoom-in")
    wait_for_drawing(page)
    assert "summarised" not in page.inner_text("#unit-lanes")

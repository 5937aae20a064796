"""The sweep report, used as a person would use it, against the sweep's CSV files and real runs."""

import csv
import json
import math
import os
import subprocess
from pathlib import Path

import pytest

SMALL = "builtin:gemm,m=16,k=32,n=16"
WIDE = "builtin:gemm,m=8,k=128,n=64"
GRID = {
    "tiles": [1, 2],
    "mac_array.rows": [4, 8, 16],
    "sram.size": ["2 MiB", "64 KiB", "512 KiB"],
}


@pytest.fixture
def report(tosim, show):
    """Runs a sweep of the given keys and opens its report. `window` goes to the browser."""

    def run(window=None, **keys):
        sweep = {"models": [SMALL], "base": "micro", "vary": GRID, **keys}
        tosim("sweep", tosim.write("sweep.yaml", json.dumps(sweep)), "-o", "out")
        return show("out/report.html", **(window or {}))

    return run


def read_rows(tosim, name="results.csv"):
    """Each row also gets its number, which for one model is that of its design."""
    with (tosim.folder / "out" / name).open() as file:
        return [{**row, "number": number} for number, row in enumerate(csv.DictReader(file), 1)]


def column(page, title, table="designs"):
    place = page.locator(f"#{table} thead th").all_text_contents().index(title) + 1
    return page.locator(f"#{table} tbody tr > :nth-child({place})").all_text_contents()


def lines(page, table):
    """The cells of each line, by its heading."""
    texts = page.locator(f"#{table} tbody tr").all_inner_texts()
    return {name: cells for name, *cells in (text.split("\t") for text in texts)}


def number(text):
    return float(text.replace(",", "").replace("\N{MINUS SIGN}", "-").rstrip("%"))


def chosen(page):
    return int(page.inner_text("#design-title").split()[1])


def choose(page, design):
    page.click(f"#designs td:first-child:text-is('{design}')")


def ring_centre(page):
    page.locator("#plot").scroll_into_view_if_needed()
    box = page.locator("#chosen-ring").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def front_of(rows, **signs):
    costs = [[sign * float(row[name]) for name, sign in signs.items()] for row in rows]
    return {
        row["number"]
        for row, own in zip(rows, costs, strict=True)
        if not any(other != own and all(map(float.__le__, other, own)) for other in costs)
    }


def listed(page):
    return [int(design) for design in column(page, "Design")]


def test_it_opens_on_all_models_and_explains_the_best_design(tosim, report):
    page = report(models=[SMALL, WIDE], weights=[3, 1])
    designs = read_rows(tosim, "designs.csv")
    best = designs[chosen(page) - 1]
    assert page.inner_text("#headline").startswith(f"Over all models, design {best['number']} ")
    assert float(best["cycles"]) == min(float(design["cycles"]) for design in designs)
    config = tosim.write("chosen.yaml", page.inner_text("#config"))
    small, wide = (tosim.stats(model, "-c", config) for model in (SMALL, WIDE))
    mean = small["cycles"] ** 0.75 * wide["cycles"] ** 0.25
    assert number(lines(page, "facts")["Cycles"][0]) == pytest.approx(mean, abs=0.5)
    assert column(page, "Cycles", "runs") == [f"{small['cycles']:,}", f"{wide['cycles']:,}"]
    shares = [run["critical_path"]["mac_array"] / run["cycles"] for run in (small, wide)]
    shown_share = number(lines(page, "path-parts")["MAC arrays"][-1])
    assert shown_share == pytest.approx(75 * shares[0] + 25 * shares[1], abs=0.06)

    page.select_option("#model", label=WIDE)
    choose(page, best["number"])
    largest, (_, cycles, _) = next(iter(lines(page, "path-parts").items()))
    assert number(cycles) == wide["critical_path"][wide["bottleneck"]]
    assert lines(page, "facts")["Bottleneck"] == [largest]
    energy_share = wide["energy_breakdown_pj"]["dram"] / wide["energy_pj"]
    assert lines(page, "energy-parts")["DRAM"][-1] == f"{energy_share:.1%}"
    area = number(lines(page, "area-parts")["SRAM"][1])
    assert area == pytest.approx(wide["area_breakdown_mm2"]["sram"], rel=0.005)


def test_the_front_follows_the_axes_the_filters_and_the_objectives(tosim, report):
    page = report()
    rows = read_rows(tosim)
    page.select_option("#listed", label="Pareto front")
    assert set(listed(page)) == front_of(rows, cycles=1, area_mm2=1)
    page.select_option("#front-of", label="The objectives")
    assert set(listed(page)) == {row["number"] for row in rows if row["pareto"] == "true"}
    page.select_option("#front-of", label="These two axes")
    page.select_option("#across", "mac_utilization")
    assert set(listed(page)) == front_of(rows, cycles=1, mac_utilization=-1)
    page.select_option("select[name='mac_array.rows']", label="≥ 8")
    page.select_option("select[name='sram.size']", label="2 MiB")
    rows = [row for row in rows if row["mac_array.rows"] != "4" and row["sram.size"] == "2 MiB"]
    assert set(listed(page)) == front_of(rows, cycles=1, mac_utilization=-1)


def test_sizes_sort_by_size(report):
    page = report()
    options = page.locator("select[name='sram.size'] option").all_text_contents()
    assert options[1:4] == ["64 KiB", "512 KiB", "2 MiB"]
    page.click("#designs th button:text-is('sram.size')")
    assert column(page, "sram.size") == ["64 KiB"] * 6 + ["512 KiB"] * 6 + ["2 MiB"] * 6


def test_where_more_is_better_the_most_is_chosen(tosim, report):
    model = "builtin:llm,layers=1,width=32,heads=2,kv_heads=2,ffn=32,vocabulary=32,context=8"
    vary = {"dram.bytes_per_cycle": [2, 32, 8]}
    page = report(models=[model], vary=vary, objectives=["tokens_per_second", "area_mm2"])
    best = max(read_rows(tosim), key=lambda row: float(row["tokens_per_second"]))
    assert chosen(page) == listed(page)[0] == best["number"]
    assert f"{float(best['tokens_per_second']):,.0f} tokens a second" in page.inner_text(
        "#headline"
    )


def test_a_click_takes_the_nearest_point_and_then_those_beneath_it(report):
    # The first key moves a point by a few pixels, and the second not at all.
    prices = {"technology.control_um2": [600e3, 603e3, 606e3, 900e3]}
    page = report(vary={**prices, "technology.dram_pj_per_byte": [32, 64]})
    places = {}
    for design in listed(page):
        choose(page, design)
        places[design] = ring_centre(page)
    assert 1 < math.dist(places[1], places[3]) < 8
    for design in (3, 1, 5):
        taken = []
        for _ in range(2):
            page.mouse.click(*places[design])
            taken.append(chosen(page))
        assert sorted(taken) == [design, design + 1]
    page.mouse.move(*places[7])
    assert "1 more here" in page.inner_text("#explanation")

    x, y = places[3]
    page.mouse.move(x - 15, y - 30)
    page.mouse.down()
    page.mouse.move(x + 15, y + 30)
    page.mouse.up()
    choose(page, 1)
    first = ring_centre(page)
    choose(page, 3)
    assert math.dist(first, ring_centre(page)) > 30
    choose(page, 7)
    assert page.is_hidden("#chosen-ring")
    page.click("text=Show the whole chart")
    assert ring_centre(page)[0] == pytest.approx(places[7][0], abs=1)


def test_two_designs_are_compared_by_keyboard(tosim, report):
    page = report()
    rows = read_rows(tosim)
    first = rows[chosen(page) - 1]
    page.focus("#plot")
    while page.locator("#compare:focus").count() == 0:
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.press("#plot", "ArrowLeft")
    second = rows[chosen(page) - 1]
    front = [rows[design - 1] for design in front_of(rows, cycles=1, area_mm2=1)]
    assert second == sorted(front, key=lambda row: float(row["area_mm2"]))[-2]
    assert page.inner_text("#design-title").endswith(f"against design {first['number']}")
    facts = lines(page, "facts")
    assert all(facts[key][:2] == [second[key], first[key]] for key in GRID)
    change = float(second["area_mm2"]) / float(first["area_mm2"]) - 1
    assert number(facts["Area (mm²)"][2]) == pytest.approx(100 * change, abs=0.06)
    paths = lines(page, "path-parts").values()
    assert sum(number(cells[2]) for cells in paths) == int(first["cycles"])
    page.press("#compare", "Enter")
    assert "against" not in page.inner_text("#design-title")
    page.locator("#designs tbody tr").first.press("ArrowDown")
    page.keyboard.press("Enter")
    assert chosen(page) == listed(page)[1]


def test_back_restores_the_controls_with_what_they_show(report):
    page = report(models=[SMALL, WIDE])

    def state():
        values = [select.input_value() for select in page.locator("select").all()]
        texts = page.locator("#headline, #facts, #kinds, #effects, #designs").all_text_contents()
        return values, page.is_checked("#logarithmic"), texts

    states = [state()]
    for act in (
        lambda: page.select_option("#model", label=WIDE),
        lambda: page.select_option("#up", "power_mw"),
        lambda: page.select_option("select[name='tiles']", label="2"),
        lambda: page.uncheck("#logarithmic"),
        lambda: choose(page, listed(page)[-1]),
    ):
        act()
        assert state() not in states
        states.append(state())
    page.goto("about:blank")
    for earlier in reversed(states):
        page.go_back()
        assert state() == earlier
    page.goto(page.url + "#model=9&up=nothing&design=99&tiles=7-8&zoom=2_1")
    assert state() == states[0]


def test_a_refusal_is_told_from_a_broken_constraint_in_a_narrow_dark_window(tosim, report):
    vary = {**GRID, "l2.size": [0, 8], "dma.channels": [2], "command_processor.issue_cycles": [1]}
    window = {"width": 800, "color_scheme": "dark"}
    page = report(window, vary=vary, constraints={"cycles": {"max": 1}})
    rows = read_rows(tosim)
    nearest = min((row for row in rows if row["cycles"]), key=lambda row: int(row["cycles"]))
    assert f"The nearest is design {nearest['number']}:" in page.inner_text("#headline")
    assert "Refused: 18, not drawn" in page.inner_text("#kinds")
    page.select_option("#listed", label="Refused")
    assert all(status.startswith("Refused: l2.size is 8") for status in column(page, "Status"))
    cell = page.locator("#designs td.status").first
    cell.click()
    assert "must be 0, or at least" in page.inner_text("#verdict")
    box = cell.bounding_box()
    assert box["x"] + box["width"] < 800
    assert page.evaluate("document.documentElement.scrollWidth") <= 800

    def pixels():
        return page.eval_on_selector("#scatter", "canvas => canvas.toDataURL()")

    dark = pixels()
    page.click("text=Light theme")
    assert pixels() != dark
    page.focus("#kinds >> text=Refused")
    assert "It has no figures" in page.inner_text("#explanation")


def test_a_sweep_in_which_nothing_varies_or_runs_says_so(report):
    page = report(vary={})
    assert page.inner_text("#question").startswith("One design")
    assert page.is_visible("#chosen-ring")
    assert page.is_hidden("#effects-section")
    page = report(vary={"l2.size": [8, 16]})
    assert "every design was refused" in page.inner_text("#headline")
    assert page.is_visible("#plot-empty")
    page = report(search={"points": 4}, constraints={"area_mm2": {"max": 0.001}})
    assert "Ruled out: 18 designs by area" in page.inner_text("#question")
    assert "the constraints" in page.inner_text("#headline")


def test_the_table_reaches_the_last_of_thousands(report):
    page = report(vary={"command_processor.launch_cycles": {"from": 1, "to": 2100}})
    page.locator("#designs tbody tr").first.press("End")
    page.keyboard.press("Enter")
    assert lines(page, "facts")["command_processor.launch_cycles"] == ["2100"]


@pytest.mark.parametrize(
    ("base", "vary"),
    [
        ("lpddr4", {"clock_mhz": [300], "dram.bytes_per_cycle": [2, 3], "dram.latency_ns": [7.5]}),
        ("phone", {"mac_array.types": [["int8", "bf16"], "int8"], "mac_array.sparsity": ["2:4"]}),
        ("ethos-u55-256", {"dram.gb_per_s": [0.5], "sram.size": ["96 KiB"], "tiles": [1, 4]}),
    ],
)
def test_the_config_and_the_command_give_the_designs_cycles(tosim, report, base, vary):
    name = "-it's <b>$HOME `a`; b.tosa"
    tosim("save", WIDE, "-o", f"./{name}")
    page = report(models=[name], base=base, vary=vary)
    assert f" on {name}." in page.inner_text("#question")
    path = f"{Path(tosim.program).parent}:{os.environ['PATH']}"
    for row in read_rows(tosim):
        choose(page, row["number"])
        config = tosim.write("chosen.yaml", page.inner_text("#config"))
        by_config = tosim.stats(f"./{name}", "-c", config)
        command = page.inner_text("#command") + " --stats by_command.json"
        subprocess.run(command, shell=True, check=True, cwd=tosim.folder, env={"PATH": path})
        by_command = json.loads((tosim.folder / "by_command.json").read_text())
        for stats in (by_config, by_command):
            assert stats["cycles"] == int(row["cycles"])
            assert stats["energy_pj"] == pytest.approx(float(row["energy_pj"]))


def test_the_copy_button_gives_the_commands(report):
    page = report({"permissions": ["clipboard-read"]}, models=[SMALL, WIDE])
    page.click("text=Copy the commands")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == page.locator("#command div").all_text_contents()
    assert [line.split()[2] for line in copied.splitlines()] == [SMALL, WIDE]

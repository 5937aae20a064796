"""What the sweep report says of each key's effect, on sweeps where the truth is known."""

import csv
import json
from statistics import geometric_mean

import pytest

LAUNCH = "command_processor.launch_cycles"
LATENCY = "dram.latency_cycles"
# Prices, which cannot change the cycles. With them a space is too large for a sample to hold pairs.
IDLE_KEYS = {
    f"technology.{name}": [1, 2, 3, 4, 5]
    for name in ("mac_int8_pj", "mac_um2", "sram_pj_per_byte", "link_pj_per_byte", "mac_fp16_pj")
}
SPACE = {LAUNCH: [0, 1000, 8000], LATENCY: [50, 400], **IDLE_KEYS}


@pytest.fixture
def report(tosim, show):
    def run(**keys):
        sweep = {"models": ["builtin:gemm,m=16,k=32,n=16"], "base": "micro", **keys}
        tosim("sweep", tosim.write("sweep.yaml", json.dumps(sweep)), "-o", "out")
        return show("out/report.html")

    return run


def effects(page):
    """For each key and step, the change and the evidence."""
    keys = {}
    for group in page.locator("#effects tbody").all_inner_texts():
        key, *lines = (line.split("\t") for line in group.strip().replace("\t\n", "\t").split("\n"))
        keys[key[0]] = {cells[0]: cells[-2:] for cells in lines}
    return keys


def ratio(text):
    if text.startswith("\N{MULTIPLICATION SIGN}"):
        return float(text[1:])
    return 1 + float(text.replace("\N{MINUS SIGN}", "-").rstrip("%")) / 100


def cycles_by(tosim, *keys):
    with (tosim.folder / "out/results.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["cycles"]]
    return {tuple(int(row[key]) for key in keys): int(row["cycles"]) for row in rows}


def test_a_grid_compares_pairs_even_past_a_constraint(tosim, report):
    vary = {LAUNCH: [0, 1000], LATENCY: [400, 50], "technology.mac_um2": [1, 2]}
    together = [{"mac_array.rows": [4, 8], "mac_array.cols": [8, 16]}]
    page = report(vary=vary, together=together, constraints={"cycles": {"max": 1500}})
    shown = effects(page)
    assert shown["technology.mac_um2"] == {"1 → 2": ["none", "8 pairs"]}
    assert list(shown["mac_array.rows with mac_array.cols"]) == ["4, 8 → 8, 16"]
    page.select_option("select[name='mac_array.rows']", label="8")
    cycles = cycles_by(tosim, "mac_array.rows", LAUNCH, LATENCY)
    truth = geometric_mean(cycles[8, launch, 400] / cycles[8, launch, 50] for launch in (0, 1000))
    change, evidence = effects(page)[LATENCY]["50 → 400"]
    assert (ratio(change), evidence) == (pytest.approx(truth, rel=0.005), "4 pairs")
    assert "do not differ in mac_array.rows and mac_array.cols" in page.inner_text("#effects-note")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_sample_shows_the_effects_that_are_there_and_no_others(tosim, report, seed):
    shown = effects(report(vary=SPACE, samples=120, seed=seed))
    for key in IDLE_KEYS:
        assert len(shown[key]) >= 4
        assert {change for change, _ in shown[key].values()} <= {"none", "cannot tell"}
    cycles = cycles_by(tosim, LAUNCH, LATENCY)
    ratios = [cycles[8000, latency] / cycles[1000, latency] for latency in (50, 400)]
    change, evidence = shown[LAUNCH]["1000 → 8000"]
    assert evidence == "fit"
    assert ratio(change) == pytest.approx(geometric_mean(ratios), rel=0.15)


def test_a_sample_that_is_too_small_cannot_tell(report):
    page = report(vary=SPACE, samples=12, seed=1)
    verdicts = {tuple(step) for steps in effects(page).values() for step in steps.values()}
    assert verdicts == {("cannot tell", "no pair")}
    page.locator("#effects >> text=no pair").first.hover()
    assert "too few designs" in page.inner_text("#explanation")


def test_a_search_is_judged_by_pairs_alone(report):
    page = report(vary=SPACE, search={"points": 60}, seed=1, objectives=["cycles", "energy_pj"])
    assert page.inner_text("#question").startswith("A search")
    shown = effects(page)
    assert all("pair" in evidence for steps in shown.values() for _, evidence in steps.values())
    for key in IDLE_KEYS.keys() & shown.keys():
        assert {change for change, _ in shown[key].values()} <= {"none", "cannot tell"}

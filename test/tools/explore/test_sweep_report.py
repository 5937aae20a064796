import csv


def column(page, table, number):
    return page.locator(f"#{table} td:nth-child({number})").all_text_contents()


def test_the_sweep_report_filters_and_gives_a_points_config(tosim, show):
    tosim("sweep", tosim.samples / "sweep-v1.yaml", "-o", "out")
    with (tosim.folder / "out/results.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["tiles"] == "2"]
    page = show("out/report.html")
    page.select_option("#filters select", "2")
    page.click("#points th button:text-is('Cycles')")
    cycles = sorted((int(row["cycles"]) for row in rows), reverse=True)
    assert column(page, "points", 5) == [f"{each:,}" for each in cycles]
    page.select_option("#x", "energy_pj")
    plotted = page.evaluate("pareto.data.datasets.flatMap(set => set.data.map(point => point.x))")
    assert set(plotted) == {float(row["energy_pj"]) for row in rows}
    page.click("#points tbody tr")
    config = tosim.write("chosen.yaml", page.inner_text("#config"))
    assert tosim.stats(rows[0]["model"], "-c", config)["cycles"] == cycles[0]

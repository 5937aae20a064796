"""Reads a run report as its reader sees it: by its text, and by the pixels of its timeline."""

import re

PIXEL_AT = """(canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data]"""


def numbers_in(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def column(page, table, number):
    return page.locator(f"#{table} td:nth-child({number})").all_text_contents()


def facts(page, panel):
    names = page.locator(f"#{panel}-facts dt").all_inner_texts()
    return dict(zip(names, page.locator(f"#{panel}-facts dd").all_inner_texts(), strict=True))


def shown_cycles(page):
    start, end = numbers_in(page.inner_text("#range"))
    return range(start, end)


def lane(page, name):
    return page.get_by_role("application", name=name, exact=True)


def wait_for_drawing(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def place_of(page, name, cycle):
    """Where a cycle lies in a lane, as Playwright's `position`."""
    shown = shown_cycles(page)
    width = lane(page, name).bounding_box()["width"]
    return {"x": width * (cycle - shown.start) / len(shown), "y": 5}


def explanation_at(page, name, cycle):
    lane(page, name).hover(position=place_of(page, name, cycle))
    return page.inner_text("#explanation")


def pixel_at(page, name, cycle, y):
    """Its red, green, blue and opacity. `y` counts from the lane's top."""
    wait_for_drawing(page)
    return tuple(lane(page, name).evaluate(PIXEL_AT, [int(place_of(page, name, cycle)["x"]), y]))


def costliest_layer(stats):
    return max(stats["layers"], key=lambda layer: layer["cycles"])

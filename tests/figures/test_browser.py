"""The summary and the report in Chromium: wide, on a phone, and in print."""

import json
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import success_rates as sr
from success_rates.render import style

CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH"),
    pytest.mark.filterwarnings("ignore::success_rates.SummaryWarning"),
]

GEOMETRY = Path(__file__).with_name("table_geometry.js").read_text()
OVERLAPS = Path(__file__).with_name("table_overlaps.js").read_text()
WIDTHS = {"wide": 1280, "phone": 390, "print": 658}  # A4 within the page's margins
ALGORITHMS = [*(f"Variant {n}" for n in range(12)), "EA", "(1+(λ,λ)) GA with self-adjusting rates"]
# How many columns name a row. In the other tables it is one.
NAME_COLUMNS = {
    "few": {"comparisons": 3, "speed": 3, "overall": 2},
    "many": {"matrix": 2, "times": 2, "ert": 2, "overall": 2},
    "report": {"table3": 2, "table4": 2, "sensitivity": 3, "koza_effort": 2},
}


def written_summary(folder, algorithms, within):
    columns = ["problem", "dimension", "algorithm", "run"]
    runs = pd.DataFrame(product(["OneMax", "LeadingOnes"], ["low", "high"], algorithms, range(6)))
    runs, rng = runs.set_axis(columns, axis=1), np.random.default_rng(1)
    runs["solved"] = rng.random(len(runs)) < 0.7
    runs["evaluations"] = rng.integers(1000, 90_000, len(runs))
    runs["run"] = runs.index
    options = {"success": "solved", "evaluations": "evaluations", "baseline": "EA"}
    summary = sr.summarize(runs, by=[*within, "algorithm"], within=within, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(style._RC, "savefig.dpi", 30)
        patch.setattr("success_rates.summary.charts.MOST_GROUPS", 10)  # 56 take long to draw
        summary.write(folder)
    return folder / "summary.html"


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return written_summary(tmp_path_factory.mktemp("few"), ALGORITHMS[-3:], ["problem"])


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return written_summary(tmp_path_factory.mktemp("many"), ALGORITHMS, ["problem", "dimension"])


@pytest.fixture(scope="module")
def report(ordinary):
    return ordinary.results / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(offline=True, has_touch=True).new_page()


@pytest.fixture
def show(tab, request):
    def show(name, medium):
        tab.set_viewport_size({"width": WIDTHS[medium], "height": 800})
        tab.emulate_media(media="print" if medium == "print" else "screen")
        tab.goto(request.getfixturevalue(name).as_uri())
        return tab

    return show


def tables(page):
    """For each table's id, its rows of cells as they are seen at each stop of scrolling."""
    return {
        box.evaluate("box => box.closest('[id]').id"): json.loads(box.evaluate(GEOMETRY))
        for box in page.locator(".scrolls").all()
    }


def rows_that_lose_a_name(rows, name_columns):
    names = [""] * name_columns
    for row in rows:
        own = [cell["text"] for cell in row[:name_columns]]
        blanks = next((place for place, name in enumerate(own) if name), name_columns)
        if blanks == name_columns:  # a further line of the row above
            continue
        names = names[:blanks] + own[blanks:]
        seen = " ".join(cell["label"] + cell["text"] for cell in row if cell["seen"] == "whole")
        # A blank stands for the name above only while its column is in view.
        if not all(name in seen for name in (own if row[0]["seen"] == "whole" else names)):
            yield names


@pytest.mark.parametrize(("name", "medium"), [*product(NAME_COLUMNS, WIDTHS)])
def test_tables_keep_their_rows_names_and_show_every_number_whole(show, name, medium):
    page = show(name, medium)
    found = tables(page)
    assert set(found) >= set(NAME_COLUMNS[name])
    faults = set()
    for table, stops in found.items():
        named = NAME_COLUMNS[name].get(table, 1)
        if any(any(rows_that_lose_a_name(rows, named)) for rows in stops):
            faults.add(f"{table} loses a row's name")
        values = [[cell for row in rows for cell in row[named:] if cell["text"]] for rows in stops]
        for cell in zip(*values, strict=True):
            seen = {at_stop["seen"] for at_stop in cell}
            if "cut" in seen:
                faults.add(f"{table} cuts a value")
            if "whole" not in seen:
                faults.add(f"{table} never shows a value")
    assert not faults, sorted(faults)
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTHS[medium]


@pytest.mark.parametrize(("name", "medium"), [*product(NAME_COLUMNS, ["wide", "phone"])])
def test_a_scrolled_tables_headings_stay_in_view_and_apart(show, name, medium):
    boxes = show(name, medium).locator(".scrolls").all()
    faults = {box.get_attribute("aria-label"): box.evaluate(OVERLAPS) for box in boxes}
    assert faults
    assert not any(faults.values()), faults


def test_the_first_screen_has_the_four_rates_and_leads_to_the_number_of_runs(show):
    page = show("report", "wide")
    rows = page.locator(".rates tr.opens").all()
    assert len(rows) == 4
    for part in [*rows, page.locator('header a[href="#about-planning"]')]:
        box = part.bounding_box()
        assert box["y"] + box["height"] <= page.viewport_size["height"]


def test_in_print_each_of_14_algorithms_stands_by_its_numbers(show):
    [rows] = tables(show("many", "print"))["matrix"]
    for row in rows[:4]:
        assert {cell["label"] for cell in row if cell["seen"] == "whole"} >= set(ALGORITHMS)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH")
def test_the_pdf_of_a_scrolled_matrix_has_every_name_and_count(show):
    page = show("many", "wide")
    page.add_style_tag(content="main > :not(#matrix) { display: none }")
    tables(page)  # scrolls to the end
    page.emulate_media(media="null")
    command = ["pdftotext", "-", "-"]
    text = subprocess.check_output(command, input=page.pdf(format="A4")).decode()
    assert text.count("LeadingOnes") == 2
    assert len(re.findall(r"\b[0-6]/6\b", text)) == 4 * len(ALGORITHMS)


def test_in_print_a_tall_figure_fits_on_the_page_of_its_title(show):
    image = show("few", "print").locator("figure img").first
    image.evaluate("image => image.style.aspectRatio = '1 / 5'")
    assert 500 < image.bounding_box()["height"] < 900  # of the 986 px between A4's margins


@pytest.mark.parametrize("name", ["few", "report"])
def test_a_tap_opens_a_figure_at_full_size_and_another_closes_it(show, name):
    page = show(name, "phone")
    image = page.locator("figure img").first
    small = image.bounding_box()["width"]
    image.tap(position={"x": 50, "y": 20})
    assert small < WIDTHS["phone"] < 96 * style.PAGE_WIDTH <= image.bounding_box()["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTHS["phone"]
    image.evaluate("image => image.scrollIntoView({inline: 'end'})")
    box = image.bounding_box()
    assert box["x"] + box["width"] <= WIDTHS["phone"]
    image.tap(position={"x": box["width"] - 50, "y": 20})
    assert image.bounding_box()["width"] == small


def test_the_print_has_the_command_under_each_exhibit(show):
    commands = show("report", "print").locator("figure .files code")
    assert commands.count() > 20
    assert commands.locator("visible=true").count() == commands.count()


@pytest.mark.parametrize("medium", ["wide", "phone"])
def test_the_first_tab_stop_leads_to_the_contents(show, medium):
    page = show("report", medium)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator("#contents a:focus").count() == 1

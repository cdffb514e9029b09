"""The tables and figures as the report shows them: numbered, in sections, with their files."""

import re
from collections import Counter
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath

from PIL import Image

from figures.sources import Sources
from figures.targets import TARGETS, Target
from success_rates.render.markup import PrintedTable

# The report has a section for each group of targets, in this order.
SECTIONS = {
    "planning": "How many runs to do",
    "claims": "The claims, one by one",
    "paper": "The paper's tables and figures",
    "sensitivity": "Other readings of the settings",
    "parity_rate": "The parity rate",
    "power": "A test of binomiality that can fail",
    "intervals": "Intervals at their worst",
    "parameters": "The paper's closing question",
    "olson": "Olson's post, with real runs",
    "effort": "Computational effort",
}
FORMATS = {".csv": "CSV", ".pdf": "PDF", ".png": "PNG", ".tex": "LaTeX", ".md": "Markdown"}


@dataclass(frozen=True)
class Exhibit:
    """A table has a `grid`, and a figure a `png`."""

    target: Target
    number: str
    note: str
    grid: PrintedTable | None = None
    png: bytes | None = None

    @property
    def links(self) -> list[tuple[str, str]]:
        return [(FORMATS[PurePosixPath(file).suffix], file) for file in self.target.files]


def exhibits(sources: Sources) -> dict[str, Exhibit]:
    """Every target, in the page's order. The paper's keep its numbers, and ours are S1, S2..."""
    shown = {}
    added: Counter[str] = Counter()
    for target in sorted(TARGETS.values(), key=lambda target: list(SECTIONS).index(target.group)):
        if target.group == "paper":
            place = re.sub(r"\D", "", target.name)
        else:
            added[target.kind] += 1
            place = f"S{added[target.kind]}"
        shown[target.name] = _exhibit(target, f"{target.kind.capitalize()}\xa0{place}", sources)
    return shown


def _exhibit(target: Target, number: str, sources: Sources) -> Exhibit:
    if target.kind == "table":
        grid = import_module(target.module).layout(sources.numbers(target.name))
        return Exhibit(target, number, grid.note, grid=grid)
    png = sources.results / target.files[-1]
    with Image.open(png) as image:
        return Exhibit(target, number, image.info["Description"], png=png.read_bytes())

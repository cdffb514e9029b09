"""Write report.html from the finished targets and the banks."""

import base64
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from analysis.claims.verdicts import ALIKE, Verdict
from analysis.exact_grids import ALPHA
from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import RESOLUTION, agreement
from figures.report import summary
from figures.sources import Sources
from figures.targets import TARGETS, Target
from success_rates import wording

PACKAGES = ("success-rates", "numpy", "scipy", "pandas", "matplotlib", "snakemake")


def write_report(sources: Sources) -> None:
    """Write `sources.results / "report.html"`. Every target must have been written before."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rates = sources.numbers("table3").drop_duplicates("problem").set_index("problem")
    claims = sources.numbers("claims")
    page = environment.get_template("page.html").render(
        headlines=summary.headlines(claims, agreement(rates)),
        origins=summary.origins(sources.banks),
        rates=rates.assign(agreement=agreement(rates)).to_dict("index"),
        claims=claims.to_dict("records"),
        exhibits=[_exhibit(target, sources) for target in TARGETS.values()],
        banks=sources.banks,
        seed=sources.seed,
        versions={"python": platform.python_version()} | {name: version(name) for name in PACKAGES},
        thresholds={"alpha": ALPHA, "alike": ALIKE, "resolution": RESOLUTION},
        verdict_classes={verdict: verdict.name.lower() for verdict in Verdict},
        wording=wording,
        problem_names=PROBLEM_NAMES,
    )
    (sources.results / "report.html").write_text(page, encoding="utf-8")


def _exhibit(target: Target, sources: Sources) -> dict[str, Any]:
    if target.kind == "table":
        grid = import_module(target.module).layout(sources.numbers(target.name))
        return {"target": target, "grid": grid, "caption": grid.note}
    png = sources.results / target.files[-1]
    with Image.open(png) as image:
        size, caption = image.size, image.info["Description"]
    encoded = base64.b64encode(png.read_bytes()).decode()
    return {"target": target, "png": encoded, "size": size, "caption": caption}

"""Write report.html from the finished targets and the banks."""

from pathlib import Path

import pandas as pd

from analysis.claims.verdicts import Verdict
from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import RESOLUTION
from figures.report import parameters, parity, provenance, verdict
from figures.report.exhibits import SECTIONS, exhibits
from figures.sources import Sources
from figures.targets import ECJ_COUNTS
from success_rates.render.page import render_page
from success_rates.stats.intervals import interval
from success_rates.workflow import layout

EXAMPLE = {"successes": 12, "runs": 50}  # for the sentence that a reader can copy


def write_report(sources: Sources) -> None:
    """Write `sources.results / "report.html"`. Every target must have been written before."""
    page = render_page(
        Path(__file__).with_name("report.html"),
        sources=sources,
        sections=SECTIONS,
        exhibits=exhibits(sources),
        claims=sources.numbers("claims").to_dict("records"),
        verdict_classes={outcome: outcome.name.lower() for outcome in Verdict},
        resolution=RESOLUTION,
        ecj=pd.read_csv(layout.HOME / ECJ_COUNTS),
        example=EXAMPLE | interval(EXAMPLE["successes"], EXAMPLE["runs"])._asdict(),
        problem_names=PROBLEM_NAMES,
        # These modules write the sentences that depend on the results.
        verdict=verdict,
        parity=parity,
        parameters=parameters,
        provenance=provenance,
    )
    (sources.results / "report.html").write_text(page, encoding="utf-8")

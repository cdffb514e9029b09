"""Write report.html from the finished targets and the banks."""

from pathlib import Path

from analysis.claims.verdicts import Verdict
from analysis.exact_grids import ALPHA
from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import RESOLUTION
from figures.report import parameters, parity, provenance, verdict
from figures.report.exhibits import SECTIONS, exhibits
from figures.sources import Sources
from success_rates.render.page import render_page


def write_report(sources: Sources) -> None:
    """Write `sources.results / "report.html"`. Every target must have been written before."""
    parts, effects = sources.numbers("parity_rate"), sources.numbers("parameter_effects")
    page = render_page(
        Path(__file__).with_name("report.html"),
        sections=SECTIONS,
        exhibits=exhibits(sources),
        headlines=verdict.headlines(sources),
        rates=verdict.rate_rows(sources),
        thresholds={"alpha": ALPHA, "resolution": RESOLUTION},
        claims=sources.numbers("claims").to_dict("records"),
        verdict_classes={outcome: outcome.name.lower() for outcome in Verdict},
        parity_rate=parity.rate_in_full(parts, verdict.rates_by_problem(sources)),
        parity_spread=parity.spread_in_full(parts),
        parameter_overview=parameters.overview(effects),
        standings={
            PROBLEM_NAMES[row["problem"]]: parameters.standing(row)
            for row in effects.to_dict("records")
        },
        small_experiments=parameters.small_experiments(effects),
        parameter_caveats=parameters.caveats(effects, sources.numbers("parameter_map")),
        release=provenance.release(),
        origins=provenance.origins(sources.banks),
        bank_table=provenance.bank_table(sources),
        software=provenance.software(sources.banks),
        checksums=provenance.checksums(sources),
        resampling_seed=sources.seed,
    )
    (sources.results / "report.html").write_text(page, encoding="utf-8")

"""The catalogue of tables and figures, from which the workflow makes its rules.

It is read whenever Snakemake starts, so it imports no plotting or statistics.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

PAPER_BANKS = ("ant", "multiplexer", "parity", "regression")
VARIANT_BANKS = {"ant-progn4": "ant", "multiplexer-1024": "multiplexer"}  # and what each varies
LONG_PARITY_BANK = "parity-50000"
LONG_PARITY_ARCHIVE = f"data/banks/{LONG_PARITY_BANK}.parquet"
OLSON_BANKS = ("olson-a", "olson-b")
# Each name stands for a grid of banks, such as "parameters-ant+population=62+tournament_size=2".
PARAMETER_GRIDS = {f"parameters-{problem}": problem for problem in PAPER_BANKS}
ECJ_COUNTS = "data/ecj18.csv"  # what ECJ 18 itself gave at some cells of those grids

Kind = Literal["table", "figure"]


@dataclass(frozen=True)
class Target:
    """One table or figure, made from `Sources` by `function` in `module`.

    For a figure that returns a `Plot`. For a table it returns the numbers, and the module's
    `layout` turns those, or their CSV, into a `PrintedTable`.
    """

    name: str
    kind: Kind
    module: str
    title: str
    group: str = "paper"  # a workflow target that makes all of its members
    banks: tuple[str, ...] = ()  # experiments whose banks it reads
    needs: tuple["Target", ...] = ()  # targets whose numbers it reads
    data: tuple[str, ...] = ()  # files of ours that it reads, other than the paper's numbers
    reads_settings: bool = False
    short_title: str = ""  # for the report's contents
    function: str = "make"

    @property
    def files(self) -> tuple[str, ...]:
        """Its outputs, relative to the results folder. The numbers (CSV) come first."""
        suffixes = ("csv", "md", "tex") if self.kind == "table" else ("csv", "pdf", "png")
        return tuple(f"{self.kind}s/{self.name}.{suffix}" for suffix in suffixes)


def _paper(name: str, short_title: str, title: str, **inputs: Any) -> Target:
    kind: Kind = "table" if name.startswith("table") else "figure"
    return Target(name, kind, f"figures.paper.{name}", title, short_title=short_title, **inputs)


def _shared(module: str, name: str, short_title: str, title: str, **inputs: Any) -> Target:
    """A figure whose module draws several, each in a function that is named after it."""
    path = f"figures.{module}"
    return Target(name, "figure", path, title, short_title=short_title, function=name, **inputs)


_olson = partial(_shared, "olson.plots", group="olson", banks=OLSON_BANKS)


def _extra(
    name: str, kind: Kind, group: str, short_title: str, title: str, **inputs: Any
) -> Target:
    module = f"figures.extras.{name}"
    return Target(name, kind, module, title, group, short_title=short_title, **inputs)


# fmt: off
_PAPER = (  # in the order in which the paper shows them
    _paper("table1", "Coin tosses", "Five experiments of 1,000 tosses of a fair coin."),
    _paper("table2", "Settings", "The settings of the four GP problems, as printed and as run.",
           reads_settings=True),
    _paper("table3", "Success rates", "Success rates and their intervals, beside the paper's.",
           banks=PAPER_BANKS, data=(LONG_PARITY_ARCHIVE,)),
    _paper("fig1", "Histograms", "Bootstrapped numbers of successes, and the binomial.",
           banks=PAPER_BANKS),
    _paper("fig2", "Quantile plots", "Quantile plots of the successes in 1,000 runs.",
           banks=PAPER_BANKS),
    _paper("table4", "Tests of binomiality", "Three tests of whether the successes are binomial.",
           banks=PAPER_BANKS),
    _paper("fig3", "Wald's interval", "Simulated coverage and width of the 95% Wald interval."),
    _paper("fig4", "Coverage maps",
           "Exact coverage of four 95% intervals, by success rate and number of runs."),
    _paper("fig5", "Exact coverage",
           "Exact coverage against the success rate, at 20, 50, 100 and 500 runs."),
    _paper("fig6", "Simulated coverage",
           "Simulated coverage against the success rate, at 20 runs."),
    _shared("paper.averages", "fig7", "Mean coverage", "Mean coverage of the four intervals."),
    _shared("paper.averages", "fig8", "Mean width", "Mean expected width of the four intervals."),
    _shared("paper.banks_against_theory", "fig9", "Coverage in GP",
            "Coverage on the four GP problems, beside the binomial's.", banks=PAPER_BANKS),
    _shared("paper.banks_against_theory", "fig10", "Width in GP",
            "Width on the four GP problems, beside the binomial's.", banks=PAPER_BANKS),
    _paper("fig11", "Runs needed", "The runs needed for a 95% interval of a given half-width."),
)
_OLSON = (
    _olson("olson1", "Runs that favour A", "One run of each algorithm, picked to favour A."),
    _olson("olson2", "Runs that favour B", "One run of each algorithm, picked to favour B."),
    _olson("olson3", "Means", "The mean of a few runs of each algorithm."),
    _olson("olson4", "Means with bands", "The means of the same few runs, with 95% bands."),
    _olson("olson5", "All the runs", "All the runs: is the difference real, and does it matter?"),
    Target("olson_rules", "table", "figures.olson.olson_rules",
           "What Olson's rules of thumb deliver.", "olson", short_title="Rules of thumb"),
)
_POWER = _extra(
    "power", "figure", "power", "Power of the tests",
    "How often each test of binomiality rejects a bank whose runs are correlated.",
)
_PARITY_RATE = _extra(
    "parity_rate", "table", "parity_rate", "Further runs",
    "Parity's success rate over further runs, block by block.", banks=(LONG_PARITY_BANK,),
)
_MAP_BANKS = (*PARAMETER_GRIDS, *PAPER_BANKS, LONG_PARITY_BANK)
_EXTRAS = (
    _extra("runs_needed", "table", "planning", "Runs for a precision",
           "The runs that pin a success rate down."),
    _extra("rates_told_apart", "table", "planning", "What few runs show",
           "What 30, 50 and 100 runs of each of two algorithms can tell apart."),
    _POWER,
    _PARITY_RATE,
    _extra("claims", "table", "claims", "Verdicts",
           "The claims of the paper and of Olson's post, each with its verdict.",
           needs=(*(t for t in _PAPER if t.name in ("table3", "table4", "fig6")),
                  _POWER, _PARITY_RATE)),
    _extra("sensitivity", "table", "sensitivity", "Rates by reading",
           "The success rates under each reading of the paper's settings.",
           banks=(*PAPER_BANKS, *VARIANT_BANKS)),
    _extra("lowest_coverage", "table", "intervals", "Lowest coverage",
           "The lowest coverage of each 95% interval, over all success rates."),
    _extra("rare_successes", "table", "intervals", "Rare successes",
           "A Poisson interval beside two binomial ones, for rare successes."),
    _extra("parameter_map", "figure", "parameters", "Map of the settings",
           "The success rate by population and tournament size.", banks=_MAP_BANKS),
    _extra("parameter_effects", "table", "parameters", "Ranking the settings",
           "Where the paper's setting stands, and how well few runs would rank settings.",
           banks=_MAP_BANKS),
    _extra("success_by_generation", "figure", "effort", "Rate by generation",
           "The success rate by generation, with 95% bands.", banks=PAPER_BANKS),
    _extra("koza_effort", "table", "effort", "Koza's effort",
           "Koza's computational effort, and how often its interval covers.", banks=PAPER_BANKS),
)
# fmt: on
TARGETS: dict[str, Target] = {target.name: target for target in (*_PAPER, *_OLSON, *_EXTRAS)}

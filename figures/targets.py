"""The catalogue of tables and figures, from which the workflow makes its rules.

It is read whenever Snakemake starts, so it imports no plotting or statistics.
"""

from dataclasses import dataclass
from typing import Any, Literal

PAPER_BANKS = ("ant", "multiplexer", "parity", "regression")
VARIANT_BANKS = {"ant-progn4": "ant", "multiplexer-1024": "multiplexer"}  # and what each varies
OLSON_BANKS = ("olson-a", "olson-b")


@dataclass(frozen=True)
class Target:
    """One table or figure. Its `module` has a function `make(Sources) -> Table | Plot`."""

    name: str
    kind: Literal["table", "figure"]
    module: str
    title: str
    group: str = "paper"  # a workflow target that makes all of its members
    banks: tuple[str, ...] = ()  # experiments whose banks it reads
    needs: tuple["Target", ...] = ()  # targets whose numbers it reads
    reads_settings: bool = False

    @property
    def files(self) -> tuple[str, ...]:
        """Its outputs, relative to the results folder. The numbers (CSV) come first."""
        suffixes = ("csv", "md", "tex") if self.kind == "table" else ("csv", "pdf", "png")
        return tuple(f"{self.kind}s/{self.name}.{suffix}" for suffix in suffixes)


def _paper(name: str, title: str, **inputs: Any) -> Target:
    kind: Literal["table", "figure"] = "table" if name.startswith("table") else "figure"
    return Target(name, kind, f"figures.paper.{name}", title, **inputs)


def _olson(name: str, title: str) -> Target:
    return Target(name, "figure", f"figures.olson.{name}", title, "olson", OLSON_BANKS)


# In the order in which the paper shows them.
_PAPER = (
    _paper("table1", "Five experiments of 1,000 tosses of a fair coin."),
    _paper("table2", "The settings of the four GP problems.", reads_settings=True),
    _paper("table3", "Success rates and their intervals, beside the paper's.", banks=PAPER_BANKS),
    _paper("fig1", "Bootstrapped numbers of successes, and the binomial.", banks=PAPER_BANKS),
    _paper("fig2", "Quantile plots of the successes in 1,000 runs.", banks=PAPER_BANKS),
    _paper("table4", "Three tests of whether the successes are binomial.", banks=PAPER_BANKS),
    _paper("fig3", "Simulated coverage and width of the 95% Wald interval."),
    _paper("fig4", "Exact coverage of four 95% intervals, by success rate and number of runs."),
    _paper("fig5", "Exact coverage against the success rate, at 20, 50, 100 and 500 runs."),
    _paper("fig6", "Simulated coverage against the success rate, at 20 runs."),
    _paper("fig7", "Mean coverage of the four intervals."),
    _paper("fig8", "Mean expected width of the four intervals."),
    _paper("fig9", "Coverage on the four GP problems, beside the binomial's.", banks=PAPER_BANKS),
    _paper("fig10", "Width on the four GP problems, beside the binomial's.", banks=PAPER_BANKS),
    _paper("fig11", "The runs needed for a 95% interval of a given half-width."),
)
_OLSON = (
    _olson("olson1", "One run of each algorithm, picked to favour A."),
    _olson("olson2", "One run of each algorithm, picked to favour B."),
    _olson("olson3", "The mean of a few runs of each algorithm."),
    _olson("olson4", "The means of the same few runs, with 95% bands."),
    _olson("olson5", "All the runs: is the difference real, and does it matter?"),
)
_POWER = Target(
    "power",
    "figure",
    "figures.extras.power",
    "How often each test of binomiality rejects a bank whose runs are correlated.",
    group="power",
)
_EXTRAS = (
    _POWER,
    Target(
        "claims",
        "table",
        "figures.extras.claims",
        "The claims of the paper and of Olson's post, each with its verdict.",
        group="claims",
        needs=(*(t for t in _PAPER if t.name in ("table3", "table4", "fig6")), _POWER),
    ),
    Target(
        "sensitivity",
        "table",
        "figures.extras.sensitivity",
        "The success rates under other readings of the paper's settings.",
        group="sensitivity",
        banks=(*PAPER_BANKS, *VARIANT_BANKS),
    ),
    Target(
        "success_by_generation",
        "figure",
        "figures.extras.success_by_generation",
        "The success rate by generation, with 95% bands.",
        group="effort",
        banks=PAPER_BANKS,
    ),
    Target(
        "koza_effort",
        "table",
        "figures.extras.koza_effort",
        "Koza's computational effort, and how often its interval covers.",
        group="effort",
        banks=PAPER_BANKS,
    ),
)
TARGETS: dict[str, Target] = {target.name: target for target in (*_PAPER, *_OLSON, *_EXTRAS)}

"""The catalogue of tables and figures, from which the workflow makes its rules.

It is read whenever Snakemake starts, so it imports no plotting or statistics.
"""

from dataclasses import dataclass
from typing import Any, Literal

PAPER_BANKS = ("ant", "multiplexer", "parity", "regression")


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
TARGETS: dict[str, Target] = {target.name: target for target in _PAPER}

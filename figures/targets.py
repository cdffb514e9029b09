"""The catalogue of tables and figures, from which the workflow makes its rules.

It is read whenever Snakemake starts, so it imports no plotting or statistics.
"""

from dataclasses import dataclass
from typing import Literal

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


def _paper(name: str, title: str, banks: tuple[str, ...] = ()) -> Target:
    kind: Literal["table", "figure"] = "table" if name.startswith("table") else "figure"
    return Target(name, kind, f"figures.paper.{name}", title, banks=banks)


_CATALOGUE = (
    _paper("table3", "Success rates and their intervals, beside the paper's.", PAPER_BANKS),
    _paper("fig4", "Exact coverage of four 95% intervals, by success rate and number of runs."),
)
TARGETS: dict[str, Target] = {target.name: target for target in _CATALOGUE}

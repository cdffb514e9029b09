"""The rule `decided`: run cells in step, and drop each as soon as another has clearly beaten it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from success_rates.stats.anytime import anytime_p, log_wealth
from success_rates.stats.arguments import fraction, whole_number
from success_rates.stats.paired import compare_paired_many

FIRST_LOOK = 10


class Status(StrEnum):
    BEST = "best"
    LEVEL = "level"
    BEATEN = "beaten"
    UNDECIDED = "undecided"


class Look(NamedTuple):
    """The race after `runs` runs. Cells are numbered as their labels were given."""

    runs: int
    leader: int
    cells: list[int]  # those that made these runs
    survivors: list[int]  # those of them that are not beaten
    # For each cell but the leader: its rival, and the pairs that only it and only the rival solved.
    duels: dict[int, tuple[int, int, int]]


class Standing(NamedTuple):
    """A cell's rate minus its rival's, over their first `runs` runs.

    The rival is that look's leader, unless only another cell beat this one. The leader has none.
    """

    cell: int
    runs: int
    rival: int | None = None
    difference: float = math.nan
    lower: float = math.nan
    upper: float = math.nan


class Decision(NamedTuple):
    """How a race stands. `runs` is what each cell needs: in all, or else for the next look."""

    looks: list[Look]
    status: list[Status]
    runs: list[int]
    ended: bool
    interval_alpha: float

    @property
    def leader(self) -> int:
        return self.looks[-1].leader if self.looks else 0

    def history(self) -> list[Standing]:
        """Every cell at each of its looks."""
        rows = [(cell, look) for look in self.looks for cell in look.cells]
        duels = [(*look.duels.get(cell, (0, 0, 0)), look.runs) for cell, look in rows]
        rivals, won, lost, runs = np.reshape(duels, (-1, 4)).T.tolist()
        leads = compare_paired_many(won, lost, runs, self.interval_alpha, anytime=True)
        return [
            Standing(cell, look.runs, *((rival, *lead) if cell in look.duels else ()))
            for (cell, look), rival, *lead in zip(rows, rivals, *leads[:3], strict=True)
        ]


@dataclass(frozen=True)
class Race:
    """Stop when one cell is left, when the rest are within `margin` of the leader, or at the most.

    Run i of a cell is paired with run i of the others. The best cell has K − 1 rivals, so with
    intervals at alpha / (K − 1) it is dropped in at most alpha of all races.
    """

    most_runs: int | None
    margin: float | None = None
    alpha: float = 0.05

    def __post_init__(self) -> None:
        if self.most_runs is None and self.margin is None:
            raise ValueError("a race needs runs or a margin, since equal cells would never stop")
        if self.most_runs is not None:
            object.__setattr__(self, "most_runs", whole_number(self.most_runs, "runs", 1))
        if self.margin is not None:
            object.__setattr__(self, "margin", fraction(self.margin, "the margin"))
        object.__setattr__(self, "alpha", fraction(self.alpha, "alpha"))

    @property
    def stated(self) -> dict[str, Any]:
        """The rule as a bank's metadata states it."""
        return asdict(self)

    def needed(self, labels: Sequence[NDArray[np.bool_]]) -> list[int]:
        return self.decide(labels).runs

    def decide(self, labels: Sequence[NDArray[np.bool_]]) -> Decision:
        """Replay the looks as far as each cell's outcomes allow. Surplus runs are never read."""
        if len(labels) < 2:
            raise ValueError(f"a race needs at least two cells, not {len(labels)}")
        alpha, most = self.alpha / (len(labels) - 1), self.most_runs or math.inf
        cells, looks = np.arange(len(labels)), []
        runs, status = np.zeros_like(cells), np.array([Status.UNDECIDED] * len(cells), object)
        wins = np.zeros((len(cells), len(cells)))  # the pairs that only the row's cell solved
        seen, look, ended = 0, int(min(FIRST_LOOK, most)), False
        while not ended:
            runs[cells] = look
            added = [labels[cell][seen:look] for cell in cells.tolist()]
            if min(map(len, added)) < look - seen:
                break
            solved = np.array(added, np.float64)
            wins += solved @ (1 - solved).T
            leader = (wins - wins.T)[:, 0].argmax()  # the most successes, which nothing can beat
            p_values = np.where(wins > wins.T, anytime_p(wins, wins.T), 1)
            beats = p_values <= alpha
            stays = ~beats.any(axis=0)
            rivals = np.where(stays | beats[leader], leader, p_values.argmin(axis=0))
            duels = {
                int(cells[row]): (int(cells[rival]), int(wins[row, rival]), int(wins[rival, row]))
                for row, rival in enumerate(rivals)
                if row != leader
            }
            looks.append(
                Look(look, int(cells[leader]), cells.tolist(), cells[stays].tolist(), duels)
            )
            status[cells[~stays]] = Status.BEATEN
            rest = stays & (cells != cells[leader])
            if not rest.any():
                status[cells[leader]], ended = Status.BEST, True
            elif self._are_level(wins[leader, rest], wins[rest, leader], look, alpha):
                status[cells[stays]], ended = Status.LEVEL, True
            ended = ended or look == most
            cells, wins = cells[stays], wins[stays][:, stays]
            seen, look = look, int(min(-(-6 * look // 5), most))
        return Decision(looks, status.tolist(), runs.tolist(), ended, alpha)

    def _are_level(self, won: np.ndarray, lost: np.ndarray, pairs: int, alpha: float) -> bool:
        """Whether all of the leader's intervals lie within the margin."""
        if self.margin is None or (won - lost).max() >= self.margin * pairs:
            return False
        return log_wealth([[-self.margin], [self.margin]], won, lost, pairs).min() >= -np.log(alpha)

"""How the population and the tournament's size affect the success rate, over a grid of settings.

A cell is one setting of the grid, with its own bank.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.exact_grids import ALPHA
from analysis.replication import PAPER_SETTINGS, UNALTERED, departures, in_words
from success_rates.banks.format import Bank
from success_rates.stats.comparison import Family, compare, fisher_p
from success_rates.stats.coverage import binomial_pmf
from success_rates.stats.intervals import interval

FEW_RUNS = 50  # a usual size for an experiment
FACTORS = ("population", "tournament_size")
MOST_NAMED = 4  # of the settings that are level with the best
SEPARATOR = " | "  # between the settings in one field of a CSV
_COUNTS = ("successes", "runs")
Cell = dict[Any, Any]


def cell_rates(problem: str, banks: Iterable[Bank]) -> pd.DataFrame:
    """A row for each cell: its settings, its rate with its interval, and how it stopped."""
    rows = []
    for bank in banks:
        settings, stopping = bank.metadata["settings"], bank.metadata.get("stopping", {})
        others = {name: settings[name] for name in settings.keys() - {*FACTORS, "generations"}}
        lower, upper = interval(bank.successes, bank.runs)
        rows.append(
            {"problem": problem}
            | {name: settings[name] for name in (*FACTORS, "generations")}
            | {
                "other_settings": departures(problem, dict(sorted(others.items()))),
                "evaluations": evaluations(settings),
                "is_papers_setting": departures(problem, settings) == UNALTERED,
                "successes": bank.successes,
                "runs": bank.runs,
                "rate": bank.rate,
                "lower": float(lower),
                "upper": float(upper),
                "half_width_sought": stopping.get("half_width", np.nan),
                "ran_out": not stopping.get("reached", True),
                "fewest_runs_sought": stopping.get("at_least", np.nan),
            }
        )
    return pd.DataFrame(rows).sort_values([*FACTORS, "generations"], ignore_index=True)


def with_large_bank(cells: pd.DataFrame, banks: Iterable[Bank]) -> pd.DataFrame:
    """`cells`, with the paper's setting measured by the largest bank that has that setting."""
    if not cells["is_papers_setting"].any():
        return cells
    both = pd.concat([cells, cell_rates(cells["problem"].iloc[0], banks)], ignore_index=True)
    largest = both[both["is_papers_setting"]].nlargest(1, "runs")
    kept = pd.concat([cells[~cells["is_papers_setting"]], largest])
    return kept.sort_values([*FACTORS, "generations"], ignore_index=True)


def evaluations(settings: dict[str, Any]) -> int:
    return settings["population"] * (settings["generations"] + 1)


def effects(cells: pd.DataFrame) -> dict[str, Any]:
    """What one problem's `cell_rates` show. docs/results.md explains each key."""
    records = cells.sort_values("rate", ascending=False, kind="stable").to_dict("records")
    best, worst = records[0], records[-1]
    # Any cell could have come out best, so the level is shared among all that it might be.
    stopped_at_width = bool(cells["half_width_sought"].notna().any())
    family = Family(ALPHA, max(1, len(records) - 1), stopped_at_width)
    contenders = [cell for cell in records if not _beats(records, [cell], family).any()]
    lines = {varied: _line(cells, varied, fixed) for varied, fixed in (FACTORS, FACTORS[::-1])}
    return (
        {
            "problem": best["problem"],
            "cells": len(records),
            "cells_that_ran_out": int(cells["ran_out"].sum()),
            "widest_half_width": (cells["upper"] - cells["lower"]).max() / 2,
            "fewest_evaluations": cells["evaluations"].min(),
            "most_evaluations": cells["evaluations"].max(),
            "paper_evaluations": evaluations(PAPER_SETTINGS[best["problem"]]),
            "best_setting": describe(best),
            "best_rate": best["rate"],
            "contenders": len(contenders),
            "worst_setting": describe(worst),
            "worst_rate": worst["rate"],
        }
        | _against_baseline(records, family)
        | {f"{varied}_range": _range(lines[varied]) for varied in FACTORS}
        | _misranking(neighbours(cells), stopped_at_width)
        | {"level_settings": SEPARATOR.join(map(describe, contenders[1:]))}
        | {f"{varied}_trend": _trend(lines[varied], varied, family) for varied in FACTORS}
    )


def describe(cell: Cell) -> str:
    text = f"population {cell['population']:,}, tournament {cell['tournament_size']}"
    others = cell.get("other_settings", UNALTERED)
    return text if others == UNALTERED else f"{text}, {in_words(others)}"


def abbreviated(described: str) -> str:
    """What `describe` gives, as "500 / 7"."""
    return described.removeprefix("population ").replace(", tournament ", " / ")


def neighbours(cells: pd.DataFrame) -> list[tuple[Cell, Cell]]:
    """The pairs of cells that are one step apart in one factor, and otherwise alike."""
    pairs = []
    for varied, fixed in (FACTORS, FACTORS[::-1]):
        for _, line in cells.sort_values(varied).groupby([fixed, "other_settings"]):
            steps = pairwise(line.to_dict("records"))
            pairs += [(first, second) for first, second in steps if first[varied] != second[varied]]
    return pairs


def wrong_or_tied(first: float, second: float, runs: int = FEW_RUNS) -> tuple[float, float]:
    """The chances that `runs` runs at each of two rates put the lower ahead, and that they tie."""
    low, high = (binomial_pmf(np.arange(runs + 1.0), runs, p) for p in sorted([first, second]))
    joint = np.outer(low, high)
    return float(np.tril(joint, -1).sum()), float(joint.trace())


def _against_baseline(best_first: list[Cell], family: Family) -> dict[str, float]:
    """The baseline is the cell with the paper's setting. A grid without one gives NaN."""
    baseline = next((cell for cell in best_first if cell["is_papers_setting"]), best_first[0])
    others = [cell for cell in best_first if cell is not baseline]
    gain = [np.nan] * 3
    if others:
        k1, n1, k2, n2 = (cell[key] for cell in (others[0], baseline) for key in _COUNTS)
        gain[:] = compare(k1, n1, k2, n2, family.level)[:3]
    found = {
        "baseline_rate": baseline["rate"],
        "baseline_rank": 1 + sum(cell["rate"] > baseline["rate"] for cell in others),
        "better": _beats(best_first, [baseline], family).sum(),
        "worse": _beats([baseline], best_first, family).sum(),
        **dict(zip(("gain", "gain_lower", "gain_upper"), gain, strict=True)),
        "baseline_runs": baseline["runs"],
    }
    return found if baseline["is_papers_setting"] else dict.fromkeys(found, np.nan)


def _line(cells: pd.DataFrame, varied: str, fixed: str) -> list[Cell]:
    """The cells in which only `varied` departs from the paper's setting, in its order."""
    papers = PAPER_SETTINGS[cells["problem"].iloc[0]][fixed]
    line = cells[(cells[fixed] == papers) & (cells["other_settings"] == UNALTERED)]
    return line.sort_values(varied).to_dict("records")


def _range(line: list[Cell]) -> float:
    return float(np.ptp([cell["rate"] for cell in line])) if len(line) > 1 else np.nan


def _trend(line: list[Cell], varied: str, family: Family) -> str:
    """What the rate does as `varied` grows: is any cell before or after the top clearly lower?"""
    if len(line) < 2:
        return ""
    top = max(range(len(line)), key=lambda place: line[place]["rate"])
    is_lower = _beats([line[top]], line, family)
    rises, falls, peak = is_lower[:top].any(), is_lower[top:].any(), f"{line[top][varied]:,}"
    if rises and falls:
        return f"peaks near {peak}"
    if rises:
        return "rises" if top == len(line) - 1 else f"rises up to {peak}"
    if falls:
        last_level = top + int(is_lower[top:].argmax()) - 1
        return "falls" if top == 0 else f"falls after {line[last_level][varied]:,}"
    return "shows no trend"


def _misranking(pairs: list[tuple[Cell, Cell]], stopped_at_width: bool) -> dict[str, float]:
    """Over the pairs whose measured rates differ, and over those that differ beyond doubt."""
    unequal = [(first, second) for first, second in pairs if first["rate"] != second["rate"]]
    family = Family(ALPHA, max(1, len(pairs)), stopped_at_width)
    is_clear = np.array([_beats(pair, pair[::-1], family).any() for pair in unequal], bool)
    chances = pd.DataFrame(
        [wrong_or_tied(first["rate"], second["rate"]) for first, second in unequal],
        columns=["wrong", "tied"],
        dtype=float,
    )
    row: dict[str, float] = {}
    for prefix, chosen in (("", chances), ("clear_", chances[is_clear])):
        row[f"{prefix}pairs"] = len(chosen)
        row |= {f"{prefix}{outcome}": chosen[outcome].mean() for outcome in chosen.columns}
    return row


def _beats(first: Sequence[Cell], second: Sequence[Cell], family: Family) -> NDArray[np.bool_]:
    """Whether each of the first is clearly better than its rival, who may be one for all."""
    counts = ([cell[key] for cell in side] for side in (first, second) for key in _COUNTS)
    k1, n1, k2, n2 = np.broadcast_arrays(*counts)
    return (k1 / n1 > k2 / n2) & family.significant(fisher_p(k1, n1, k2, n2))

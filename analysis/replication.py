"""Set a bank's success rate against the one that the paper prints."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import pandas as pd
import pyarrow as pa

from analysis.exact_grids import ALPHA
from success_rates.banks.format import Bank
from success_rates.stats.comparison import Family, compare

UNALTERED = "none"
RESOLUTION = 0.02  # two rates agree only if their difference is known to be smaller than this

_SHARED_SETTINGS = {
    "population": 500,
    "generations": 50,
    "tournament_size": 7,
    "crossover_rate": 0.9,
    "max_depth": 17,
}
# What we take the paper to have run, which is not always what it prints: see docs/protocol.md.
# A bank records any further setting only if it is not at its default.
PAPER_SETTINGS: dict[str, dict[str, Any]] = {
    "ant": _SHARED_SETTINGS | {"steps": 600, "progn4": False},
    "multiplexer": _SHARED_SETTINGS,
    "parity": _SHARED_SETTINGS | {"population": 4000},
    "regression": _SHARED_SETTINGS | {"points": 20, "tolerance": 0.001},
}
FOUR_RATES = Family(ALPHA, len(PAPER_SETTINGS))  # the comparisons with the paper


class Agreement(StrEnum):
    AGREES = "agrees"
    DIFFERS = "differs"
    TOO_FEW = "too few runs"
    ALTERED = "other settings"


def departures(problem: str, settings: Mapping[str, Any]) -> str:
    """The settings that are not the paper's, as "population = 20; steps = 400", or "none"."""
    papers = PAPER_SETTINGS[problem]
    altered = [
        f"{name} = {_text(settings[name])}"
        for name in dict.fromkeys([*papers, *settings])
        if name in settings and settings[name] != papers.get(name)
    ]
    return "; ".join(altered) or UNALTERED


def in_words(altered: str) -> str:
    """What `departures` gives, for a reader who does not know the names of our settings."""
    settings = (setting.partition(" = ") for setting in altered.split("; "))
    phrases = (f"{name.replace('_', ' ')} {value}" for name, _, value in settings)
    return "; ".join(phrases).replace("progn4 true", "with Progn4")


def stopped_after(generation: int, bank: Bank) -> Bank:
    """The labels that the runs would have had if `generation` had been their last."""
    succeeded = bank.table["success_generation"].to_numpy() <= generation
    return Bank(pa.table({"success": succeeded}), bank.metadata)


def against_paper(bank: Bank, problem: str, printed: pd.DataFrame) -> dict[str, Any]:
    """Both rates, ours minus the paper's with its interval, and a two-sample p-value.

    The interval and `p_adjusted` allow for there being four problems.
    `printed` is the paper's Table 3. Its rates are estimates too, hence two samples and not one.
    """
    successes, runs = map(int, printed.loc[printed["problem"] == problem, ["k", "n"]].iloc[0])
    comparison = compare(bank.successes, bank.runs, successes, runs, FOUR_RATES.level)
    return {
        "successes": bank.successes,
        "runs": bank.runs,
        "rate": bank.rate,
        "paper_successes": successes,
        "paper_runs": runs,
        "paper_rate": successes / runs,
        "difference": float(comparison.difference),
        "difference_lower": float(comparison.lower),
        "difference_upper": float(comparison.upper),
        "p_value": float(comparison.p_value),
        "p_adjusted": float(FOUR_RATES.adjusted(comparison.p_value)),
        "altered_settings": departures(problem, bank.metadata["settings"]),
    }


def agreement(rates: pd.DataFrame) -> "pd.Series[str]":
    """The `Agreement` of each row of `against_paper`.

    A test that finds nothing does not show agreement, so that also takes a narrow interval.
    """
    bound = rates[["difference_lower", "difference_upper"]].abs().max(axis=1)
    outcomes = pd.Series(Agreement.TOO_FEW, index=rates.index, dtype=str)
    outcomes[bound <= RESOLUTION] = Agreement.AGREES
    outcomes[FOUR_RATES.significant(rates["p_value"])] = Agreement.DIFFERS
    outcomes[rates["altered_settings"] != UNALTERED] = Agreement.ALTERED
    return outcomes


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

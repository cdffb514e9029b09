"""Parity's rate over ten times the runs of Table 3, and whether it holds steady along them.

Both tests were fixed before the second half of the runs was evolved, each at α = 0.05: Fisher's
test of all the runs against the paper's, and the χ² test of the last five blocks against each
other. The first five had been seen to vary widely, so they cannot test that suspicion.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from analysis.binomiality import MIN_EXPECTED
from analysis.replication import Agreement, against_paper, agreement, stopped_after
from success_rates.banks.format import Bank
from success_rates.stats.intervals import interval
from success_rates.wording import p_equals

BLOCKS = 10


def spread_test(successes: ArrayLike, runs: ArrayLike) -> float:
    """The p-value of Pearson's test that blocks share one rate, or NaN if they are too small."""
    k, n = np.asarray(successes, float), np.asarray(runs, float)
    rate = k.sum() / n.sum()
    if len(n) < 2 or n.min() * min(rate, 1 - rate) < MIN_EXPECTED:
        return np.nan
    return float(chdtrc(len(n) - 1, np.sum((k - n * rate) ** 2 / (n * rate * (1 - rate)))))


def rates_by_part(bank: Bank, problem: str, printed: pd.DataFrame) -> pd.DataFrame:
    """A row of `against_paper` for each block, each half, all the runs, and all of them cut short.

    `printed` is the paper's Table 3. A bank of fewer than ten runs has fewer blocks.
    """
    last = bank.metadata["settings"]["generations"]
    edges = np.arange(BLOCKS + 1) * bank.runs // BLOCKS

    def row(part: str, edges: ArrayLike, generation: int = last) -> dict[str, Any]:
        bounds = np.unique(edges)
        first, stop = int(bounds[0]), int(bounds[-1])
        runs = stopped_after(generation, Bank(bank.table[first:stop], bank.metadata))
        lower, upper = interval(runs.successes, runs.runs, "wilson")
        by_block = np.add.reduceat(runs.labels.astype(int), bounds[:-1] - first)
        return (
            {"part": part, "first_run": first, "last_run": stop - 1, "generation": generation}
            | {"lower": float(lower), "upper": float(upper)}
            | against_paper(runs, problem, printed)
            | {"spread_p_value": spread_test(by_block, np.diff(bounds))}
        )

    parts = {f"block {place + 1}": edges[place : place + 2] for place in range(BLOCKS)}
    parts |= {"first half": edges[: BLOCKS // 2 + 1], "second half": edges[BLOCKS // 2 :]}
    rows = [row(part, ends) for part, ends in parts.items() if ends[0] < ends[-1]]
    rows.append(row("all", edges))
    if last:
        rows.append(row("all, one generation fewer", edges, last - 1))
    return pd.DataFrame(rows)


def rates_on_all_runs(table3: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """A row of `against_paper` for each problem, with parity's from the larger of its two banks.

    `parts` is `rates_by_part`. The column `first_runs` says what Table 3's runs alone would show.
    """
    first = table3.drop_duplicates("problem").set_index("problem")
    rows = first.assign(first_runs="").to_dict("index")
    parity, whole = rows["parity"], parts.set_index("part").to_dict("index")["all"]
    if whole["runs"] > parity["runs"]:
        outcome = {
            Agreement.AGREES: "agree",
            Agreement.DIFFERS: "differ",
            Agreement.TOO_FEW: "be too few",
            Agreement.ALTERED: "not be comparable",
        }[Agreement(agreement(first)["parity"])]
        parity["first_runs"] = (
            f"Table 3 keeps the first {parity['runs']:,} of parity's {whole['runs']:,} runs. They "
            f"give {parity['rate']:.4f}, and by themselves would {outcome} "
            f"({p_equals(parity['p_value'])}). The further runs were not planned: we added them "
            "when our own first 5,000 differed from the paper's."
        )
        parity |= whole
    return pd.DataFrame.from_dict(rows, orient="index")[[*first.columns, "first_runs"]]

"""Table 3: each problem's success rate and intervals, beside the paper's."""

from typing import Any

import pandas as pd

from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import FOUR_RATES, UNALTERED, against_paper, in_words
from figures.sources import Sources
from figures.targets import LONG_PARITY_ARCHIVE
from success_rates.banks.format import read_bank
from success_rates.render.markup import PrintedTable
from success_rates.stats.intervals import interval
from success_rates.wording import METHOD_NAMES, limits, number, p_value
from success_rates.workflow.layout import HOME


def make(sources: Sources) -> pd.DataFrame:
    printed = sources.printed("table3")
    rows = []
    for paper in printed.to_dict("records"):
        bank = sources.banks[paper["problem"]]
        lower, upper = interval(bank.successes, bank.runs, paper["method"], paper["alpha"])
        rows.append(
            {key: paper[key] for key in ("problem", "method", "alpha")}
            | {"lower": float(lower), "upper": float(upper)}
            | {"paper_lower": paper["lower"], "paper_upper": paper["upper"]}
            | against_paper(bank, paper["problem"], printed)
        )
    return pd.DataFrame(rows).merge(_further_runs(sources, printed), on="problem", how="left")


def _further_runs(sources: Sources, printed: pd.DataFrame) -> pd.DataFrame:
    """Parity's longer bank, if it continues this table's.

    It comes from the archive, or else evolving the paper's runs would take twice as long.
    """
    bank, longer = sources.banks["parity"], read_bank(HOME / LONG_PARITY_ARCHIVE)
    further = pd.DataFrame([against_paper(longer, "parity", printed)], index=["parity"])
    further = further[["runs", "rate", "p_adjusted"]].add_prefix("further_")
    continues = longer.identity == bank.identity and longer.runs > bank.runs
    return further.loc[[continues]].reset_index(names="problem")


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = []
    note = (
        "The difference is our rate minus the paper's. Its interval (the melded one) and its "
        "p-value (Fisher's) treat both rates as estimates. The interval and the adjusted p-value "
        f"allow for there being {FOUR_RATES.size} problems."
    )
    for problem, intervals in numbers.groupby("problem", sort=False):
        name, bank = PROBLEM_NAMES[str(problem)], intervals.iloc[0]
        ours = f"{bank.successes:,} / {bank.runs:,}"
        papers = f"{bank.paper_successes:,} / {bank.paper_runs:,}"
        rows.append([name, "Successes / runs", ours, papers])
        rows.append(["", "p̂", f"{bank.rate:.5f}", f"{bank.paper_rate:.5f}"])
        for row in intervals.to_dict("records"):
            ours = limits(row["lower"], row["upper"], ".6f")
            papers = limits(row["paper_lower"], row["paper_upper"], ".6f")
            method = f"{METHOD_NAMES[row['method']]}, {1 - row['alpha']:.0%}"
            rows.append(["", method, ours, papers])
        its_limits = limits(bank.difference_lower, bank.difference_upper, "+.5f")
        rows += [
            ["", "Difference", number(bank.difference, "+.5f"), ""],
            ["", "Difference, 95%", its_limits, ""],
            ["", "p-value; adjusted", f"{p_value(bank.p_value)}; {p_value(bank.p_adjusted)}", ""],
        ]
        if problem == "parity":
            note += f" {_on_further_runs(bank)}"
        if bank.altered_settings != UNALTERED:
            note += (
                f" {name} was not run at the paper's settings: {in_words(bank.altered_settings)}."
            )
    return PrintedTable(["Problem", "Quantity", "Here", "Paper"], rows, text_columns=2, note=note)


def _on_further_runs(parity: Any) -> str:
    if pd.isna(parity.further_runs):
        return "We judge parity by a longer bank, which the target parity_rate shows."
    differs = parity.further_p_adjusted < FOUR_RATES.alpha
    outcome = "differs" if differs else "is not shown to differ"
    return (
        f"For parity these are the first {parity.runs:,} of the {parity.further_runs:,.0f} runs in "
        "our archive, where we added the rest after seeing the first 5,000 differ. At the default "
        f"sizes we judge parity by all of them: their rate is {parity.further_rate:.4f}, which "
        f"{outcome} from the paper's (adjusted p = {p_value(parity.further_p_adjusted)})."
    )

"""What the further runs of parity show, in words. `parts` is the CSV of `parity_rate`."""

import math
from typing import Any

import pandas as pd

from analysis.exact_grids import ALPHA
from analysis.replication import UNALTERED, in_words
from success_rates.stats.comparison import holm
from success_rates.wording import count, limits, number, p_equals


def rate_in_brief(parts: pd.DataFrame, table3: pd.DataFrame) -> str:
    """`table3` has a row for each problem, and is indexed by problem."""
    whole = _part(parts, "all")
    if whole["altered_settings"] != UNALTERED:
        return f"The further runs have other settings: {in_words(whole['altered_settings'])}."
    text = (
        f"Over {count(whole['runs'], 'run')} the rate is {whole['rate']:.4f}, which "
        f"{_against_paper(whole)}"
    )
    others = table3[table3["altered_settings"] == UNALTERED].drop("parity", errors="ignore")
    if whole["p_value"] < ALPHA <= holm([whole["p_value"], *others["p_value"]])[0]:
        text += ", though not after Holm's adjustment for the other problems"
    return text + "."


def rate_in_full(parts: pd.DataFrame, table3: pd.DataFrame) -> str:
    whole, text = _part(parts, "all"), rate_in_brief(parts, table3)
    if whole["altered_settings"] != UNALTERED:
        return text
    sooner = _part(parts, "all, one generation fewer")
    return (
        f"{text} The difference is {number(whole['difference'], '+.4f')}, with the 95% interval "
        f"{limits(whole['difference_lower'], whole['difference_upper'], '+.4f')}. If the paper "
        "counted the initial population among its generations, the rate to compare is "
        f"{sooner['rate']:.4f}, which {_against_paper(sooner)}. All these comparisons are with the "
        f"paper's same {whole['paper_runs']:,} runs. No number of further runs can remove "
        "the chance variation in those."
    )


def spread_in_brief(parts: pd.DataFrame) -> str:
    """Nothing, unless the blocks of either half vary more than a binomial allows."""
    spread = parts.set_index("part")["spread_p_value"]
    first, second = spread.get("first half", math.nan), spread["second half"]
    if second < ALPHA:
        return f"But long blocks of parity's runs vary more than it allows ({p_equals(second)})."
    if first < ALPHA <= second:
        return (
            f"Five long blocks of parity's runs varied suspiciously ({p_equals(first)}), but the "
            f"next five did not ({p_equals(second)})."
        )
    return ""


def spread_in_full(parts: pd.DataFrame) -> str:
    p, overall = (_part(parts, name)["spread_p_value"] for name in ("second half", "all"))
    if math.isnan(p):
        return "Here the blocks are too small, or their runs too alike, to test their spread."
    outcome = "more than" if p < ALPHA else "no more than"
    text = f"The last five blocks vary {outcome} chance would explain ({p_equals(p)})."
    if not math.isnan(overall):
        text += f" All ten give {p_equals(overall)}, but they include the five that were suspected."
    return text


def _part(parts: pd.DataFrame, name: str) -> Any:
    return parts.set_index("part").loc[name]


def _against_paper(row: Any) -> str:
    side = "above" if row["difference"] > 0 else "below"
    relation = (
        f"is significantly {side}" if row["p_value"] < ALPHA else "is not shown to differ from"
    )
    return f"{relation} the paper's ({p_equals(row['p_value'])})"

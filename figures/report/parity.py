"""What the further runs of parity show, in words. `parts` is the CSV of `parity_rate`."""

import math

import pandas as pd

from analysis.exact_grids import ALPHA
from analysis.replication import FOUR_RATES, RESOLUTION, UNALTERED, Agreement, agreement, in_words
from success_rates.wording import count, limits, number, p_equals

_ANSWERS = {
    Agreement.AGREES: f"agrees with the paper's, to within ±{RESOLUTION}",
    Agreement.DIFFERS: "differs from the paper's",
    Agreement.TOO_FEW: f"cannot be placed within ±{RESOLUTION} of the paper's by so few runs",
}


def conclusion(rates: pd.DataFrame) -> str:
    """`rates` is `rates_on_all_runs`."""
    row, outcome = rates.to_dict("index")["parity"], Agreement(agreement(rates)["parity"])
    if outcome == Agreement.ALTERED:
        return f"Parity was not run as in the paper: {in_words(row['altered_settings'])}."
    return (
        f"Parity's rate {_ANSWERS[outcome]}: over {count(row['runs'], 'run')} it is "
        f"{row['rate']:.4f} against {row['paper_rate']:.4f}, a difference of "
        f"{number(row['difference'], '+.4f')} with the interval "
        f"{limits(row['difference_lower'], row['difference_upper'], '+.4f')}."
    )


def lean(rates: pd.DataFrame) -> str:
    """Which way ours departs from the paper's, if a test of parity alone is significant."""
    row = rates.to_dict("index")["parity"]
    if row["altered_settings"] != UNALTERED or row["p_value"] >= ALPHA:
        return ""
    verb = "is" if FOUR_RATES.significant(row["p_value"]) else "may still be a little"
    side = "higher" if row["difference"] > 0 else "lower"
    return f"Ours {verb} {side}: tested alone, parity has {p_equals(row['p_value'])}."


def remaining_doubt(rates: pd.DataFrame, parts: pd.DataFrame) -> str:
    """`lean`, with its possible causes."""
    if not (text := lean(rates)):
        return ""
    row = rates.to_dict("index")["parity"]
    differs = FOUR_RATES.significant(row["p_value"])
    causes = [] if differs else [f"chance in the paper's {row['paper_runs']:,} runs"]
    sooner = parts[parts["generation"] < parts["generation"].max()]
    causes += [
        f"one generation fewer in the paper, at which ours is {rate:.4f}"
        for rate in sooner["rate"][sooner["p_value"] >= ALPHA]
    ]
    return f"{text} That could be due to {', or to '.join(causes)}." if causes else text


def first_block(parts: pd.DataFrame) -> str:
    blocks = parts[parts["part"].str.startswith("block")]["rate"]
    is_highest = len(blocks) > 1 and blocks.iloc[0] > blocks.iloc[1:].max()
    return f"Of the {len(blocks)} blocks below, the first has the highest rate." * bool(is_highest)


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
    p, overall = parts.set_index("part")["spread_p_value"][["second half", "all"]]
    if math.isnan(p):
        return "Here the blocks are too small, or their runs too alike, to test their spread."
    outcome = "more than" if p < ALPHA else "no more than"
    text = f"The last five blocks vary {outcome} chance would explain ({p_equals(p)})."
    if not math.isnan(overall):
        text += f" All ten give {p_equals(overall)}, but they include the five that were suspected."
    return text

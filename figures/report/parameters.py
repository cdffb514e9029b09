"""What the grids of settings show, in words, from the CSVs of the target `parameters`."""

import math
from typing import Any

import pandas as pd

from analysis.parameters import FEW_RUNS
from analysis.problem_names import PROBLEMS_IN_PROSE
from success_rates.wording import count, limits, listing, number


def overview(effects: pd.DataFrame) -> str:
    """For which problems some setting is clearly better than the paper's."""
    compared = effects.dropna(subset="gain")
    beaten = compared["better"] > 0
    return " ".join(
        sentence.format(listing(compared["problem"][chosen].map(PROBLEMS_IN_PROSE)))
        for chosen, sentence in (
            (beaten, "Another setting is clearly better than the paper's for {}."),
            (~beaten, "These runs find no setting clearly better than the paper's for {}."),
        )
        if chosen.any()
    )


def standing(row: dict[Any, Any]) -> str:
    """How large one problem's differences are, and where the paper's setting stands."""
    if row["best_rate"] == row["worst_rate"]:
        return (
            f"Every setting has a measured rate of {row['best_rate']:.3f}, so none can be ranked."
        )
    text = (
        f"The measured rate runs from {row['worst_rate']:.3f} to {row['best_rate']:.3f}, and is "
        f"highest at {row['best_setting']}. "
    )
    if row["contenders"] == 1:
        text += "That is clearly the best of the grid."
    else:
        text += f"Any of {row['contenders']} settings could be the best."
    if not math.isnan(row["population_range"] + row["tournament_size_range"]):
        text += (
            " With all else as in the paper, the population moves the rate by up to "
            f"{row['population_range']:.3f}, and the tournament by up to "
            f"{row['tournament_size_range']:.3f}."
        )
    if math.isnan(row["baseline_rate"]):
        return f"{text} The paper's setting is not in the grid."
    return (
        f"{text} The paper's setting has {row['baseline_rate']:.3f} and ranks "
        f"{row['baseline_rank']:.0f} of {row['cells']}, with {_amount(row['better'])} clearly "
        f"better and {_amount(row['worse'])} clearly worse. The best of the others differs from it "
        f"by {number(row['gain'], '+.3f')}, with the 95% interval "
        f"{limits(row['gain_lower'], row['gain_upper'], '+.3f')}."
    )


def small_experiments(effects: pd.DataFrame) -> str:
    """How often few runs would rank two neighbouring settings wrongly, over all the problems."""
    if not effects["pairs"].sum():
        return "No two neighbouring settings have different rates, so none can be ranked wrongly."
    text = (
        f"Suppose that two neighbouring settings were compared on {FEW_RUNS} runs each. Over the "
        f"{count(effects['pairs'].sum(), 'pair')} whose measured rates differ, "
        f"{_chances(effects, '')}. That takes the measured rates as true, although noise tends to "
        "make close settings seem further apart than they are, and can even reverse them."
    )
    if clear := effects["clear_pairs"].sum():
        text += (
            f" Over the {count(clear, 'pair')} whose order is clear, {_chances(effects, 'clear_')}."
        )
    return text


def caveats(effects: pd.DataFrame, cells: pd.DataFrame) -> list[str]:
    runs = _span(cells["runs"], ",")
    precision = f"Each setting has {runs} runs."
    if sought := sorted(cells["half_width_sought"].dropna().unique()):
        precision = (
            "Each setting was run until its 95% interval was within "
            f"{listing(f'±{half_width:g}' for half_width in sought)}, or its runs were used up, "
            f"which took {runs} runs. Stopping by precision biases a rate slightly towards 0 or "
            "1, and makes the confidence levels approximate. Rates near 0 or 1 get the fewest "
            "runs, so a difference of a few points there can fail to be clear."
        )
    if ran_out := effects["cells_that_ran_out"].sum():
        precision += (
            f" The runs were used up first for {count(ran_out, 'setting')}, and the widest "
            f"interval is ±{effects['widest_half_width'].max():.3f}."
        )
    budgets = cells["problem"].map(effects.set_index("problem")["paper_evaluations"])
    return [
        precision,
        "The evaluations are rounded down to whole generations, which costs the large populations "
        f"most. The settings get {_span(cells['evaluations'] / budgets, '.0%')} of the paper's "
        "evaluations, counting every individual of every generation, copies included.",
        "The findings are for this number of evaluations and for this grid. The paper's setting "
        "has new runs here, so its rate is not exactly that of Table 3.",
    ]


def _chances(effects: pd.DataFrame, prefix: str) -> str:
    pairs = effects[f"{prefix}pairs"]
    wrong, tied = (
        (effects[prefix + name] * pairs).sum() / pairs.sum() for name in ("wrong", "tied")
    )
    return f"the worse one would win {wrong:.1%} of the comparisons, and {tied:.1%} would be ties"


def _span(values: "pd.Series[Any]", spec: str) -> str:
    return " to ".join(dict.fromkeys(format(end, spec) for end in (values.min(), values.max())))


def _amount(settings: float) -> str:
    return f"{settings:.0f}" if settings else "none"

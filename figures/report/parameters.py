"""What the grids of settings show, in words, from the CSVs of the target `parameters`."""

import math
from typing import Any

import pandas as pd

from analysis.exact_grids import ALPHA
from analysis.parameters import FACTORS, FEW_RUNS, MOST_NAMED, SEPARATOR, describe
from analysis.problem_names import PROBLEMS_IN_PROSE
from analysis.replication import PAPER_SETTINGS, UNALTERED
from success_rates.stats.comparison import compare
from success_rates.wording import count, limits, listing, p_equals


def overview(effects: pd.DataFrame) -> str:
    """For which problems some setting is clearly better than the paper's."""
    compared = effects.dropna(subset="gain")
    beaten = compared["better"] > 0
    if beaten.sum() == len(effects):
        return "For every problem, another setting is clearly better than the paper's."
    if compared.empty:
        return "The grids do not compare other settings with the paper's."
    return " ".join(
        sentence.format(listing(compared["problem"][chosen].map(PROBLEMS_IN_PROSE)))
        for chosen, sentence in (
            (beaten, "Another setting is clearly better than the paper's for {}."),
            (~beaten, "These runs find no setting clearly better than the paper's for {}."),
        )
        if chosen.any()
    )


def standing(row: dict[Any, Any]) -> str:
    """One problem's best settings beside the paper's, and which way its rate moves."""
    if row["best_rate"] == row["worst_rate"]:
        return (
            f"Every setting has a measured rate of {row['best_rate']:.3f}, so none can be ranked."
        )
    text = f"The best setting is {row['best_setting']}, with a rate of {row['best_rate']:.3f}. "
    if (level := row["contenders"] - 1) > MOST_NAMED:
        text += f"Another {level} are level with it. "
    elif level:
        text += f"Level with it: {row['level_settings'].replace(SEPARATOR, '; ')}. "
    else:
        text += "It is clearly better than every other. "
    if math.isnan(row["baseline_rate"]):
        return f"{text}The paper's setting is not in the grid."
    text += (
        f"The paper's, {describe(PAPER_SETTINGS[row['problem']])}, has {row['baseline_rate']:.3f}, "
        f"with {_amount(row['better'])} clearly better and {_amount(row['worse'])} clearly worse."
    )
    if row["baseline_rank"] > 1:
        text += (
            f" Changing to the best setting raises the rate by {row['gain']:.3f} (95% interval "
            f"{limits(row['gain_lower'], row['gain_upper'], '+.3f')})."
        )
    trends = [
        f"as the {name} grows, the rate {row[column]}"
        for name, column in (
            ("population", "population_trend"),
            ("tournament", "tournament_size_trend"),
        )
        if pd.notna(row[column])
    ]
    return f"{text} With all else as in the paper: {'; '.join(trends)}." if trends else text


def against_ecj(ecj: pd.DataFrame, cells: pd.DataFrame, printed: pd.DataFrame) -> list[str]:
    """A sentence for each cell that ECJ 18 itself was run at. `printed` is the paper's Table 3."""
    cells = cells[cells["other_settings"] == UNALTERED]
    both = ecj.merge(cells, on=["problem", *FACTORS, "generations"], suffixes=("_ecj", ""))
    sentences = []
    for row in both.merge(printed.drop_duplicates("problem"), on="problem").to_dict("records"):
        k, n = row["successes_ecj"], row["runs_ecj"]
        gain, gap = compare(k, n, row["k"], row["n"]), compare(k, n, row["successes"], row["runs"])
        confirms = gain.lower > 0 and gap.p_value >= ALPHA
        sentences.append(
            f"ECJ 18 itself {'confirms' if confirms else 'does not confirm'} the gain for "
            f"{PROBLEMS_IN_PROSE[row['problem']]} at {describe(row)}: it solved {k:,} of {n:,} "
            f"runs ({k / n:.3f}), against our {row['rate']:.3f} ({p_equals(gap.p_value)}) and the "
            f"{row['k'] / row['n']:.3f} that the paper got with its own setting "
            f"({p_equals(gain.p_value)})."
        )
    return sentences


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
            f"which took {runs} runs. The comparisons allow for that way of stopping."
        )
    if len(least := cells["fewest_runs_sought"].dropna()):
        precision += (
            f" The minimum of {_span(least, ',.0f')} runs was added after we had seen the grid: "
            "by precision alone, rates near 0 or 1 stopped too soon to be told apart."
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
        "has runs of its own in the figure, but the text and the table use its largest bank.",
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

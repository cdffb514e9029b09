"""Table 4: three χ² tests of binomiality, beside the values that the paper prints."""

import math

import pandas as pd

from analysis.binomiality import repeated_tests
from analysis.exact_grids import ALPHA
from analysis.problem_names import PROBLEM_NAMES
from analysis.resampling import RESAMPLES, rms_difference
from figures.sources import Sources
from success_rates.render.markup import PrintedTable
from success_rates.wording import number, p_value

REPETITIONS = 100
_RENAMED = {"n": "runs", "mean_p": "paper_mean", "sd": "paper_sd", "diff": "paper_mean_minus_sd"}


def make(sources: Sources) -> pd.DataFrame:
    printed = sources.printed("table4").rename(columns=_RENAMED)
    ours = []
    for problem, sizes in printed.groupby("problem", sort=False)["runs"]:
        labels, rng = sources.banks[str(problem)].labels, sources.generator(f"table4 {problem}")
        ours += repeated_tests(labels, list(sizes), REPETITIONS, rng)
    return printed.join(pd.DataFrame(ours))


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = []
    for row, repeats in zip(numbers.to_dict("records"), numbers.duplicated("problem"), strict=True):
        cells = ["" if repeats else PROBLEM_NAMES[row["problem"]], f"{row['runs']:,}"]
        for test in ("paper", "reconstruction", "pearson"):
            mean, sd, rule = (row[f"{test}_{part}"] for part in ("mean", "sd", "mean_minus_sd"))
            cells += [number(mean), number(sd), _star(rule) + number(rule)]
        p = row["block_p_value"]
        rows.append(
            [*cells, f"{row['blocks']:,}", "too few" if math.isnan(p) else _star(p) + p_value(p)]
        )
    return PrintedTable(
        ["Problem", "n", *["mean", "sd", "diff."] * 3, "blocks", "p-value"],
        rows,
        name_columns=2,
        groups=[
            ("", 2),
            ("Paper", 3),
            ("Reconstruction", 3),
            ("Pearson, bootstrap", 3),
            ("Pearson, blocks", 2),
        ],
        note=_note(numbers),
    )


def _star(value: float) -> str:
    return "*" if value < ALPHA else ""


def _note(numbers: pd.DataFrame) -> str:
    note = (
        f"Mean and sd are those of {REPETITIONS} p-values, each from {RESAMPLES:,} bootstrapped "
        f"counts of successes in n runs, and diff. is mean − sd. A star marks a value below "
        f"{ALPHA}, the paper's rule for rejection. The reconstruction is our guess at the paper's "
        "procedure, and no valid test: it cross-tabulates the bar heights of two histograms, one "
        "bootstrapped and one binomial, which gives p near 0.23 even against a wrong rate. It was "
        "the closest of about 100 guesses, so its fit to the printed means"
    )
    compared = numbers.dropna(subset="reconstruction_mean")
    if len(compared):
        error = rms_difference(compared["reconstruction_mean"], compared["paper_mean"])
        note += f" (root mean square error {error:.3f})"
    note += (
        " does not show that the authors used it. Pearson's test on the bootstrap is valid, but "
        "what it tests is true of any bank. Only the test on disjoint blocks of n consecutive "
        "runs can detect dependence; one in twenty of its p-values earns a star by chance."
    )
    if numbers["block_p_value"].isna().any():
        note += " Too few: the test needs three bins that each expect five blocks."
    if numbers[["reconstruction_mean", "pearson_mean"]].isna().any(axis=None):
        note += " A dash means that the counts vary too little to test."
    return note

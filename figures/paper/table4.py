"""Table 4: three χ² tests of binomiality, beside the values that the paper prints."""

import math

import pandas as pd

from analysis.binomiality import repeated_tests
from analysis.exact_grids import ALPHA
from analysis.problem_names import PROBLEM_NAMES
from analysis.resampling import RESAMPLES, rms_difference
from figures.products import Table
from figures.sources import Sources
from success_rates.render.markup import Grid
from success_rates.wording import MISSING, number, p_value

REPETITIONS = 100
_PRINTED_COLUMNS = {
    "n": "runs",
    "mean_p": "paper_mean",
    "sd": "paper_sd",
    "diff": "paper_mean_minus_sd",
}


def make(sources: Sources) -> Table:
    printed = sources.printed("table4").rename(columns=_PRINTED_COLUMNS)
    ours = [
        repeated_tests(
            sources.banks[problem].labels,
            runs,
            REPETITIONS,
            sources.generator(f"table4 {problem} {runs}"),
        )
        for problem, runs in zip(printed["problem"], printed["runs"], strict=True)
    ]
    numbers = printed.join(pd.DataFrame(ours))
    return Table(numbers, layout(numbers))


def layout(numbers: pd.DataFrame) -> Grid:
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
    return Grid(
        ["Problem", "n", *["mean", "sd", "diff."] * 3, "blocks", "p-value"],
        rows,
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
        f"counts; diff. is mean − sd. A star marks a value below {ALPHA}, the paper's rule for "
        "rejection. The reconstruction imitates the paper's procedure and is not a valid test"
    )
    compared = numbers.dropna(subset="reconstruction_mean")
    if len(compared):
        error = rms_difference(compared["reconstruction_mean"], compared["paper_mean"])
        note += f"; its {len(compared)} means differ from the paper's by {error:.3f} (RMS)"
    note += (
        ". Pearson's test on the bootstrap is valid, but what it tests is true of any bank. Only "
        "the test on disjoint blocks of n consecutive runs can detect dependence; of its "
        "p-values, one in twenty earns a star by chance."
    )
    if numbers["block_p_value"].isna().any():
        note += " Too few: the blocks cannot fill three bins that each expect five."
    if numbers[["reconstruction_mean", "pearson_mean"]].isna().any(axis=None):
        note += f" {MISSING}: the counts vary too little to test."
    return note

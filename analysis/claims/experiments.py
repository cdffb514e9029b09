"""The paper's claims that rest on random experiments: coins, GP runs and simulations."""

import numpy as np
import pandas as pd

from analysis.claims.verdicts import Finding, Verdict, graded, strict
from analysis.exact_grids import ALPHA
from analysis.problem_names import PROBLEMS_IN_PROSE
from analysis.replication import RESOLUTION, Agreement, agreement
from analysis.resampling import rms_difference
from success_rates.stats.comparison import Family
from success_rates.wording import count, listing, p_equals, p_value

ENOUGH_BLOCKS = 100  # with fewer, passing the block test says little
NOISE_TOLERANCE = 1.15  # over 2,000 rates the ratio of two RMS errors varies by about 0.02


def rates_reproduce(rates: pd.DataFrame) -> Finding:
    """`rates` has a row of `against_paper` for each problem, and is indexed by problem."""
    outcomes = agreement(rates)
    phrases = {
        Agreement.AGREES: "Our rate agrees with the paper's for {}.",
        Agreement.DIFFERS: "Our rate differs from the paper's for {}.",
        Agreement.TOO_FEW: f"The runs are too few to place the difference within ±{RESOLUTION} "
        "for {}.",
        Agreement.ALTERED: "The settings are not the paper's for {}.",
    }
    sentences = [
        phrase.format(_names(outcomes == outcome))
        for outcome, phrase in phrases.items()
        if (outcomes == outcome).any()
    ]
    if (compared := rates[outcomes != Agreement.ALTERED]).size:
        least, adjusted = compared[["p_value", "p_adjusted"]].min()
        sentences.append(
            f"The largest difference is {compared['difference'].abs().max():.4f}. The smallest "
            f"p-value is {p_value(least)}, or {p_value(adjusted)} when adjusted "
            "for the four problems."
        )
    sentences += filter(None, rates.get("first_runs", ()))
    sentences.append(
        "The runs are from a reimplementation. Two readings of the paper's settings were chosen by "
        "its rates: the ant has no Progn4, and the population is not ECJ's default."
    )
    verdict = _across_banks(outcomes == Agreement.AGREES, outcomes == Agreement.DIFFERS)
    return Finding(verdict, " ".join(sentences))


def successes_are_binomial(table4: pd.DataFrame) -> Finding:
    tests = table4.dropna(subset="block_p_value")
    adjusted = Family(ALPHA, max(1, len(tests))).adjusted(tests["block_p_value"])
    problems = pd.Series(table4["problem"].unique(), index=table4["problem"].unique())
    rejected = problems.isin(tests["problem"][adjusted < ALPHA])
    passed = problems.isin(tests["problem"][tests["blocks"] >= ENOUGH_BLOCKS]) & ~rejected

    sentences = []
    if len(tests):
        sentences.append(
            f"Over {count(len(tests), 'test')} on disjoint blocks of runs, the worst fit has "
            f"{p_equals(tests['block_p_value'].min())}, or {p_equals(adjusted.min())} when "
            "adjusted for their number."
        )
    for banks, phrase in (
        (passed, "The binomial fits {}."),
        (rejected, "The binomial is rejected for {}."),
        (~passed & ~rejected, "The bank is too small, or its runs too alike, to tell for {}."),
    ):
        if banks.any():
            sentences.append(phrase.format(_names(banks)))
    sentences.append(
        "The test is of our runs, not the paper's. It can find dependence between nearby runs, but "
        "not a fault that all runs share."
    )
    return Finding(_across_banks(passed, rejected), " ".join(sentences))


def bootstrap_tests_binomiality(rejections: pd.DataFrame) -> Finding:
    """`rejections` is `rejection_rates`. A test is evidence if it usually fails a bad bank."""
    correlation = rejections["correlation"].max()
    power = rejections[rejections["correlation"] == correlation].set_index("test")["rejection_rate"]
    return Finding(
        graded(power[["reconstruction", "pearson"]] > 0.5),
        f"Of banks with a planted correlation of {correlation:g} between neighbouring runs, our "
        f"reconstruction of the paper's test rejects {power['reconstruction']:.1%}, Pearson's test "
        f"on the bootstrap {power['pearson']:.1%}, and the test on blocks {power['blocks']:.1%}. "
        f"Chance alone gives {ALPHA:.0%}. The reconstruction is a guess at the authors' procedure, "
        "but no test of bootstrapped counts could do better.",
    )


def coin_is_fair(experiments: pd.DataFrame) -> Finding:
    """`experiments` is `coin_experiments`."""
    oddest = experiments.sort_values("p_value").to_dict("records")[0]
    return Finding(
        strict(~Family(ALPHA, len(experiments)).significant(experiments["p_value"])),
        f"The paper's least likely row, {oddest['heads']:,} heads in {oddest['tosses']:,} tosses, "
        f"has {p_equals(oddest['p_value'])}. The table is an illustration: no conclusion rests on "
        "it.",
    )


def simulation_is_exact_plus_noise(fig6: pd.DataFrame) -> Finding:
    error = rms_difference(fig6["coverage"], fig6["exact"])
    noise = float(np.sqrt(np.mean(fig6["standard_error"] ** 2)))
    return Finding(
        strict(error <= NOISE_TOLERANCE * noise),
        f"Over {len(fig6):,} points the two differ by {error:.4f} (root mean square), and chance "
        f"alone would give {noise:.4f}.",
    )


def _across_banks(passed: "pd.Series[bool]", failed: "pd.Series[bool]") -> Verdict:
    """A failure counts in any bank, but a claim holds only if every bank could tell."""
    return graded(passed) if passed.all() or failed.any() else Verdict.UNDECIDED


def _names(chosen: "pd.Series[bool]") -> str:
    return listing(PROBLEMS_IN_PROSE[problem] for problem in chosen.index[chosen])

"""The two algorithms that all five figures compare, and how they are drawn and described."""

import math
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from analysis.exact_grids import ALPHA
from analysis.fitness import compare_means, error_histories
from figures.sources import Sources
from figures.targets import OLSON_BANKS
from success_rates.render import style
from success_rates.stats.curves import fitness_curve
from success_rates.stats.intervals import Floats
from success_rates.wording import count, p_equals

LINES: dict[str, dict[str, Any]] = {
    "A": {"color": style.BLUE, "linestyle": "solid"},
    "B": {"color": style.VERMILION, "linestyle": (0, (4, 1.5))},
}


class Algorithm(NamedTuple):
    letter: str
    label: str
    errors: Floats  # runs × generations

    @property
    def final(self) -> Floats:
        return self.errors[:, -1]


def algorithms(sources: Sources, runs: int | None = None) -> tuple[Algorithm, Algorithm]:
    """The first `runs` runs of A and B, each labelled with the settings that set it apart."""
    banks = [sources.banks[name] for name in OLSON_BANKS]
    first, second = (bank.metadata["settings"] for bank in banks)
    differing = [name for name in first | second if first.get(name) != second.get(name)]
    pair = []
    for letter, bank, settings in zip(LINES, banks, (first, second), strict=True):
        words = [f"{key.replace('_', ' ')} {settings[key]}" for key in differing if key in settings]
        pair.append(Algorithm(letter, ", ".join([letter, *words]), error_histories(bank, runs)))
    return pair[0], pair[1]


def draw_means(panel: Axes, pair: tuple[Algorithm, Algorithm], bands: bool) -> pd.DataFrame:
    """Draw each algorithm's mean error by generation, and return what was drawn."""
    frames = []
    for letter, label, errors in pair:
        curve = fitness_curve(errors, mean=True)
        panel.plot(curve.generation, curve.estimate, label=label, **LINES[letter])
        frame = pd.DataFrame({"algorithm": letter, "runs": len(errors)} | curve._asdict())
        if bands:
            colour = LINES[letter]["color"]
            panel.fill_between(curve.generation, curve.lower, curve.upper, fc=colour, alpha=0.2)
        frames.append(frame if bands else frame.drop(columns=["lower", "upper"]))
    panel.set(xlabel="Generation", ylabel="Mean best error (lower is better)")
    panel.set_ylim(bottom=0)
    panel.margins(x=0)
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return pd.concat(frames, ignore_index=True).rename(columns={"estimate": "error"})


def describe_means(a: Algorithm, b: Algorithm) -> str:
    return (
        f"The final mean error is {a.final.mean():.1f} over {count(len(a.final), 'run')} of A and "
        f"{b.final.mean():.1f} over {count(len(b.final), 'run')} of B."
    )


def describe_test(a: Algorithm, b: Algorithm) -> str:
    p = compare_means(a.final, b.final).p_value
    if math.isnan(p):
        return "The runs are too few, or too alike, to test the difference."
    outcome = "is significant" if p < ALPHA else "could be chance"
    return f"By Welch's t-test the final difference {outcome} ({p_equals(p)})."

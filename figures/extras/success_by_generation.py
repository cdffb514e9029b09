"""The share of runs that have succeeded by each generation."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from analysis.problem_names import PROBLEM_NAMES
from figures.output import Plot
from figures.sources import Sources
from figures.targets import PAPER_BANKS
from success_rates.render import style
from success_rates.stats.curves import success_curve
from success_rates.wording import count


def make(sources: Sources) -> Plot:
    figure, axes = style.panels(2, 2, 4.2)
    frames, widest = {}, 0.0
    for panel, problem in zip(axes.flat, PAPER_BANKS, strict=True):
        bank = sources.banks[problem]
        last = bank.metadata["settings"]["generations"]
        curve = success_curve(bank.records["success_generation"], last)
        frames[problem] = pd.DataFrame(curve._asdict()).set_index("generation")
        widest = max(widest, (curve.upper - curve.lower).max())
        panel.fill_between(curve.generation, curve.lower, curve.upper, fc=style.SKY, alpha=0.55)
        panel.plot(curve.generation, curve.estimate, color=style.INK, linewidth=0.7)
        panel.set(title=f"{PROBLEM_NAMES[problem]}, {count(bank.runs, 'run')}", ylim=0)
        panel.margins(x=0)
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    figure.supxlabel("Generation")
    figure.supylabel("Share of runs that have succeeded")

    caption = (
        "The bands are 95% modified Wilson intervals for each generation by itself, not for the "
        f"whole curve; the widest spans {widest:.3f}. Each panel has its own vertical scale."
    )
    numbers = pd.concat(frames, names=["problem"]).reset_index()
    return Plot(numbers.rename(columns={"estimate": "rate"}), figure, caption)

"""One run of each algorithm, picked to flatter one of them."""

from figures.olson.algorithms import FEW_RUNS, algorithms, draw_means
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style
from success_rates.wording import count


def flattering_pair(sources: Sources, favourite: str) -> Plot:
    a, b = algorithms(sources, FEW_RUNS)
    pairs = min(len(a.final), len(b.final))
    lead = (b.final[:pairs] - a.final[:pairs]) * (1 if favourite == "A" else -1)
    run = int(lead.argmax())

    figure, axes = style.panels(1, 1, 2.7)
    panel = axes.item()
    chosen = a._replace(errors=a.errors[[run]]), b._replace(errors=b.errors[[run]])
    numbers = draw_means(panel, chosen, bands=False).drop(columns="runs")
    numbers.insert(1, "run", run)
    top = 1.05 * max(a.errors.max(), b.errors.max(), 1)  # the same in both figures
    panel.set(ylabel="Best error (lower is better)", ylim=(-0.02 * top, top))
    style.legend_above(figure)

    caption = (
        f"Runs with the same number form a pair. Of the first {count(pairs, 'pair')}, {favourite} "
        f"ends ahead in {(lead > 0).sum()}, behind in {(lead < 0).sum()} and level in "
        f"{(lead == 0).sum()}. This is the pair that ends best for {favourite}: run {run}, with "
        f"final errors of {a.final[run]:g} for A and {b.final[run]:g} for B."
    )
    return Plot(numbers, figure, caption)

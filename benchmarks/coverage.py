"""How often each 95% interval holds the truth, and each test errs, where that is hardest.

`python -m benchmarks.coverage` prints every design, and then the worst of each method, which is
the table of docs/statistics.md. It fails if a method misses its limits by more than chance.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from scipy.stats import binom, multinomial

from analysis.exact_grids import lowest_coverage
from benchmarks.coverage_designs import DESIGNS
from success_rates.render.markup import PrintedTable, markdown
from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison, Family, compare_many, is_significant
from success_rates.stats.intervals import DEFAULT_METHOD
from success_rates.stats.paired import compare_paired_many, sign_p
from success_rates.stats.stopping import StoppingRule, endings

ALPHA, SAMPLES = 0.05, 2000
MOST_ERRORS = 0.06
SLOW = ("Tasks like these", "These very tasks", "ERT")  # these get a quarter of the samples
RATES = np.array([0.002, 0.005, *np.arange(1, 100) / 100, 0.995, 0.998])


class Row(NamedTuple):
    method: str
    design: str
    coverage: float = np.nan
    false_positives: float = np.nan
    samples: float = np.inf

    @property
    def is_poor(self) -> bool:
        noise = 2 * np.sqrt(MOST_ERRORS * (1 - MOST_ERRORS) / self.samples)
        errors = np.fmax(1 - self.coverage, self.false_positives)
        # The intervals of one rate are right on average, and dip at some rates.
        return errors > MOST_ERRORS + noise and not self.method.startswith("One rate")


def worst(
    results: Comparison, truths: Iterable[tuple[float, Floats]], level: float = ALPHA
) -> tuple[float, float]:
    """The lowest coverage and most false positives, over (true difference, results' chances)."""
    coverage, errors = 1.0, 0.0
    for truth, chances in truths:
        coverage = min(coverage, chances @ ((results.lower <= truth) & (truth <= results.upper)))
        if truth == 0:
            errors = max(errors, chances @ is_significant(results.p_value, level))
    return coverage, errors


def enumerated() -> Iterator[Row]:
    """Every outcome, weighted by its probability, at each of a grid of true rates."""
    for method, (fewest, most) in product((DEFAULT_METHOD, "wilson"), ((1, 7), (8, 200))):
        lowest = min(lowest_coverage(runs, method).coverage for runs in range(fewest, most + 1))
        yield Row(f"One rate, {method}, {fewest} to {most} runs", "All rates", lowest)
    for n1, n2 in ((5, 5), (30, 30), (10, 300), (2, 1000), (100, 100)):
        k1, k2 = np.indices((n1 + 1, n2 + 1)).reshape(2, -1)
        sides = ([(p, binom.pmf(range(n + 1), n, p)) for p in RATES] for n in (n1, n2))
        truths = ((p - q, np.outer(a, b).ravel()) for (p, a), (q, b) in product(*sides))
        yield Row("Two rates", f"{n1} and {n2} runs", *worst(compare_many(k1, n1, k2, n2), truths))
    yield from (after_stopping(half_width) for half_width in (0.2, 0.1, 0.05))
    for n, anytime in ((10, False), (30, False), (60, False), (30, True)):
        tables = np.array([(w, k, n - w - k) for w in range(n + 1) for k in range(n + 1 - w)])
        results = compare_paired_many(tables[:, 0], tables[:, 1], n, anytime=anytime)
        leads = [(p, q) for p, q in product(RATES[::2], repeat=2) if p + q < 0.9999]
        truths = ((p - q, multinomial.pmf(tables, n, [p, q, 1 - p - q])) for p, q in leads)
        yield Row("Pairs, at any time" if anytime else "Pairs", f"{n}", *worst(results, truths))
    outcomes = (np.arange(n + 1) for n in range(1, 101))
    errors = max(binom.pmf(k, k[-1], 0.5) @ (sign_p(k, k[::-1]) < ALPHA) for k in outcomes)
    yield Row("Over problems as a sample", "1 to 100 problems", false_positives=errors)


def after_stopping(half_width: float) -> Row:
    """Two experiments, each of which stops once its own rate is known to ±`half_width`."""
    rule, level = StoppingRule(half_width, 10_000), Family(ALPHA, 1, stopped_at_width=True).level
    rates = [0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.13, 0.16, 0.2, 0.3, 0.5, 0.9]
    ends = [{(k, n): w for k, n, w in np.transpose(endings(rule, p)) if w > 1e-6} for p in rates]
    counts = sorted(set().union(*ends))
    chances = [np.array([end.get(count, 0) for count in counts]) for end in ends]
    k1, n1, k2, n2 = np.reshape(list(product(counts, counts)), (-1, 4)).T
    sides = product(zip(rates, chances, strict=True), repeat=2)
    truths = ((p - q, np.outer(a, b).ravel()) for (p, a), (q, b) in sides)
    numbers = worst(compare_many(k1, n1, k2, n2, level), truths, level)
    return Row("Two rates, stopped at a width", f"±{half_width}", *numbers)


def simulated(samples: int = SAMPLES) -> Iterator[Row]:
    for method, designs in DESIGNS.items():
        size = samples // 4 if method in SLOW else samples
        for design, (simulate, *arguments) in designs.items():
            truth, (_, lower, upper, *p) = simulate(*arguments, np.random.default_rng(0), size)
            coverage = np.mean((lower <= truth + 1e-12) & (truth - 1e-12 <= upper))
            errors = is_significant(p[0], ALPHA).mean() if p and abs(truth) < 1e-12 else np.nan
            yield Row(method, design, coverage, errors, size)


def table(rows: Iterable[Row], header: list[str]) -> str:
    cells = [[*row[:2], *("" if np.isnan(x) else f"{x:.1%}" for x in row[2:4])] for row in rows]
    return markdown(PrintedTable(header, cells, text_columns=2))


def worst_of_each_method(rows: list[Row]) -> Iterator[Row]:
    for method, group in groupby(rows, lambda row: row.method):
        coverages, errors, samples = np.transpose([row[2:] for row in group])
        how = "exact" if np.isinf(samples[0]) else f"of {samples[0]:,.0f} samples"
        yield Row(method, f"{samples.size}, {how}", coverages.min(), np.fmax.reduce(errors))


if __name__ == "__main__":
    rows = [*enumerated(), *simulated()]
    print(table(rows, ["Method", "Design", "Coverage", "False positives"]))
    header = ["Method", "Designs", "Lowest coverage", "Most false positives"]
    print(table(worst_of_each_method(rows), header), end="")
    if poor := [f"{row.method}: {row.design}" for row in rows if row.is_poor]:
        raise SystemExit(f"These err in over {MOST_ERRORS:.0%}: {'; '.join(poor)}")

"""Rules for how many runs to make, and what stopping at a half-width costs and covers."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from success_rates.stats.arguments import checked_rates, fraction, whole_number
from success_rates.stats.coverage import binomial_pmf, plausible_counts
from success_rates.stats.intervals import Floats, interval
from success_rates.stats.planning import MOST_RUNS, checked_half_width, wilson_half_width

MAX_RUNS = 10_000_000  # of one bank
_NEGLIGIBLE = 1e-18  # a probability that cannot change a result in double precision
_REACH = 5  # Hoeffding: a count strays 5√n from its mean with a probability below 1e-21

# For each experiment, whether each of its first runs succeeded.
Labels = Sequence[NDArray[np.bool_]]


class Rule(Protocol):
    """Says how many runs each of some experiments gets, by nothing but their outcomes."""

    def needed(self, labels: Labels) -> list[int]:
        """How many first runs each is sure to need. The rule has ended if none lacks any."""

    def facts(self, labels: Labels) -> list[dict[str, Any]]:
        """Once it has ended with just these runs: what each bank's metadata gains."""


@dataclass(frozen=True)
class FixedRuns:
    runs: int

    def needed(self, labels: Labels) -> list[int]:
        return [self.runs for _ in labels]

    def facts(self, labels: Labels) -> list[dict[str, Any]]:
        return [{} for _ in labels]


@dataclass(frozen=True)
class StoppingRule:
    """Stop at the first look where Wilson's half-width is at most `half_width`, or at `most_runs`.

    A look is a number of runs at which the interval is computed. The looks are fixed beforehand,
    so where an experiment stops does not depend on how its runs were shared out.
    """

    half_width: float
    most_runs: int
    alpha: float = 0.05
    at_least: int | None = None  # the first look, unless `most_runs` is less

    def __post_init__(self) -> None:
        # A user's arguments may be NumPy's numbers, or no numbers at all.
        object.__setattr__(self, "half_width", checked_half_width(self.half_width))
        object.__setattr__(self, "most_runs", whole_number(self.most_runs, "runs", 1))
        object.__setattr__(self, "alpha", fraction(self.alpha, "alpha"))
        if self.at_least is not None:
            object.__setattr__(self, "at_least", whole_number(self.at_least, "at_least", 1))

    @property
    def stated(self) -> dict[str, Any]:
        """The rule as a bank's metadata states it."""
        return {key: value for key, value in asdict(self).items() if value is not None}

    @cached_property
    def looks(self) -> tuple[int, ...]:
        """From the fewest runs at which 0 successes would do, a fifth more each time."""
        first = bisect_left(range(self.most_runs), True, 1, key=lambda n: bool(self.is_met(0, n)))
        looks = [first]
        while looks[-1] < self.most_runs and not self.is_met(looks[-1] // 2, looks[-1]):
            looks.append(min(-(-6 * looks[-1] // 5), self.most_runs))
        if self.at_least is None:
            return tuple(looks)
        least = min(self.at_least, self.most_runs)
        return (least, *(look for look in looks if look > least))

    def is_met(self, successes: ArrayLike, runs: ArrayLike) -> NDArray[np.bool_]:
        """Whether these counts give an interval that is narrow enough."""
        return wilson_half_width(np.asarray(successes, float), runs, self.alpha) <= self.half_width

    def needed(self, labels: Labels) -> list[int]:
        return [self.earliest_stop(outcomes) for outcomes in labels]

    def facts(self, labels: Labels) -> list[dict[str, Any]]:
        reached = (bool(self.is_met(outcomes.sum(), len(outcomes))) for outcomes in labels)
        return [{"stopping": self.stated | {"reached": is_met}} for is_met in reached]

    def earliest_stop(self, labels: NDArray[np.bool_]) -> int:
        """The first look that can end an experiment whose first runs have these outcomes.

        If that is at most `len(labels)`, the experiment has ended there. If not, every run up to
        it is needed, whatever the outcomes will be.
        """
        looks = np.array(self.looks)
        seen = np.minimum(looks, len(labels))
        successes = np.concatenate([[0], np.cumsum(labels)])[seen]
        # The interval is narrowest if the runs to come all go the way of the majority.
        can_stop = self.is_met(np.minimum(successes, seen - successes), looks)
        can_stop[-1] = True
        return int(looks[can_stop.argmax()])


class SequentialPlan(NamedTuple):
    """What running until a half-width is reached will do. Arrays have the shape of the rates.

    Attributes
    ----------
    looks : tuple of int
        The numbers of runs at which the interval is computed. The last is the most that are made.
    expected_runs : float or ndarray
        The mean number of runs.
    coverage : float or ndarray
        The probability that the final Wilson interval holds the true rate.
    reached : float or ndarray
        The probability of reaching the half-width. Below 1 only if the runs are limited.
    bias : float or ndarray
        The mean of the observed rate, less the true one.
    """

    looks: tuple[int, ...]
    expected_runs: Floats
    coverage: Floats
    reached: Floats
    bias: Floats


def plan_sequential(
    half_width: float,
    rate: ArrayLike = 0.5,
    alpha: float = 0.05,
    *,
    runs: int | None = None,
    at_least: int | None = None,
) -> SequentialPlan:
    """The looks, expected runs and exact coverage of running until a half-width is reached.

    Parameters
    ----------
    half_width : float
        The precision wanted: the rate ± `half_width`.
    rate : float or array_like
        The true success rate. No rate needs more runs than 0.5.
    alpha : float
        1 minus the confidence level.
    runs : int, optional
        The most runs that will be made.
    at_least : int, optional
        The fewest runs that will be made.

    Returns
    -------
    SequentialPlan
        With `looks`, `expected_runs`, `coverage`, `reached` and `bias`.

    Notes
    -----
    Nothing is simulated. From look to look, the probabilities of all the paths that reach each
    count of successes without having stopped are summed. docs/stopping.md discusses the results.

    Examples
    --------
    >>> plan = sr.plan_sequential(0.05, rate=0.13)
    >>> plan.looks[:3], plan.looks[-1]
    ((35, 42, 51), 393)
    >>> print(f"{plan.expected_runs:.1f} runs, coverage {plan.coverage:.3f}")
    188.2 runs, coverage 0.933
    """
    rule = StoppingRule(half_width, MOST_RUNS if runs is None else runs, alpha, at_least)
    if rule.most_runs > MOST_RUNS or (runs is None and rule.looks[-1] == MOST_RUNS):
        raise ValueError(f"a plan covers at most {MOST_RUNS:,} runs: limit them, or ask for less")
    rates = checked_rates(rate)
    results = np.empty((4, *rates.shape))
    for place, p in np.ndenumerate(rates):
        successes, made, probability = endings(rule, p)
        lower, upper = interval(successes, made, "wilson", rule.alpha)
        covered, met = (lower <= p) & (p <= upper), rule.is_met(successes, made)
        values = np.array([made, covered, met, successes / made - p])
        results[:, *place] = np.average(values, axis=1, weights=probability)
    return SequentialPlan(rule.looks, *results)


def endings(rule: StoppingRule, rate: float) -> tuple[Floats, Floats, Floats]:
    """The successes and runs with which an experiment can end, and the probability of each pair."""
    ends = []
    # The experiments still going after `made` runs: the probabilities of `fewest` successes and up.
    made, fewest, going = 0, 0.0, np.ones(1)
    # A look at which no plausible count stops changes nothing, and is passed over.
    looks = np.array(rule.looks)
    fewer = np.maximum(0, looks * min(rate, 1 - rate) - _REACH * np.sqrt(looks))
    for look in looks[rule.is_met(fewer, looks) | (looks == looks[-1])]:
        added = plausible_counts(look - made, rate)
        going = np.convolve(going, binomial_pmf(added, look - made, rate))
        successes = fewest + added[0] + np.arange(len(going))
        stops = rule.is_met(successes, look) | (look == rule.looks[-1])
        ends.append([successes[stops], np.full(stops.sum(), look), going[stops]])
        left = np.flatnonzero(~stops & (going > _NEGLIGIBLE))
        if not len(left):
            break
        made, fewest, going = look, successes[left[0]], going[left[0] : left[-1] + 1]
    successes, runs, probability = np.concatenate(ends, axis=1)
    return successes, runs, probability

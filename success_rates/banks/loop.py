"""The one loop that makes runs: ask rules which are needed, store them as shards, ask again."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from itertools import chain
from time import monotonic

import numpy as np

from success_rates.banks.check import Check
from success_rates.banks.evolving import Gap, ShardWriter
from success_rates.banks.format import Bank
from success_rates.banks.shards import Shards
from success_rates.experiments.races import RaceRule
from success_rates.experiments.workers import Workers
from success_rates.interrupts import postponing_signals
from success_rates.stats.stopping import Rule

# Passes the run numbers through, and can show progress as it does so.
Watch = Callable[[range], Iterable[int]]


class RunLoop:
    """Some experiments, each given by its shards, under one rule."""

    def __init__(self, experiments: Sequence[Shards], rule: Rule) -> None:
        self.experiments, self._rule = experiments, rule
        self._labels = [np.zeros(0, bool) for _ in experiments]

    def missing(self) -> list[Gap]:
        """The runs that the rule needs next and no shard holds: none, once it has ended."""
        while True:
            needs = self._needs()
            if all(runs <= len(seen) for (_, runs), seen in zip(needs, self._labels, strict=True)):
                return []
            if gaps := [(shards, gap) for shards, runs in needs for gap in shards.cover(runs)[1]]:
                return gaps
            self._labels = [shards.labels(runs) for shards, runs in needs]

    def show_look(self) -> None:
        if isinstance(self._rule, RaceRule):
            self._rule.show_look([shards.experiment for shards in self.experiments], self._labels)

    def banks(self) -> list[Bank]:
        """Each experiment's runs up to where the rule ends, with the rule in the metadata."""
        self.missing()
        for shards in self.experiments:
            shards.refuse_if_unrepeatable()
        banks = [shards.merge(runs) for shards, runs in self._needs()]
        facts = self._rule.facts([bank.labels for bank in banks])
        return [bank.noting(**gained) for bank, gained in zip(banks, facts, strict=True)]

    def _needs(self) -> list[tuple[Shards, int]]:
        return list(zip(self.experiments, self._rule.needed(self._labels), strict=True))


def evolve(
    loops: Sequence[RunLoop],
    workers: Workers,
    *,
    beside: Iterable[Shards] = (),
    watch: Watch = iter,
    shard_size: int | None = None,
    deadline: float | None = None,
) -> bool:
    """Make what the loops lack until their rules end, and not one run more.

    Their stored runs, and those `beside` them that they will be compared with, are checked first.
    Returns False if `monotonic()` reached the deadline first. The finished runs are always stored.
    """
    check = Check(chain(*(loop.experiments for loop in loops), beside), workers)
    missing = {loop: gaps for loop in loops if (gaps := loop.missing())}
    growing = {shards for gaps in missing.values() for shards, _ in gaps}
    check.before(growing)
    started, deadline = monotonic(), deadline or math.inf
    while missing:
        if monotonic() >= deadline:
            return False
        gaps = [*chain(*missing.values())]
        growing.update(shards for shards, _ in gaps)
        is_filled = _fill(gaps, workers, check, watch, shard_size, deadline)
        advanced = list(missing) if is_filled else []
        missing = {loop: gaps for loop in missing if (gaps := loop.missing())}
        for loop in advanced:
            loop.show_look()
    if growing:
        check.after(growing, monotonic() - started)
    return True


def _fill(
    gaps: Sequence[Gap],
    workers: Workers,
    check: Check,
    watch: Watch,
    shard_size: int | None,
    deadline: float,
) -> bool:
    """Make and store the runs of the gaps. False if the deadline or a signal cut that short."""
    ticks = chain.from_iterable(watch(gap) for _, gap in gaps)
    # A built-in problem's runs may be made in this process, where a signal must interrupt them.
    is_users = any(shards.experiment.user_code for shards, _ in gaps)
    with (
        postponing_signals() if is_users else nullcontext({}) as signals,
        ShardWriter(gaps, workers.engine, shard_size) as writer,
    ):
        next(ticks, None)
        for made in workers.make([(shards.experiment, gap) for shards, gap in gaps]):
            # A scheduler signals the runs too, and one that heeds this may have given up early.
            if signals and (not made or made[1].ended > min(signals.values())):
                break
            if made:
                place, finished = made
                if finished.loaded:
                    check.admit(gaps[place][0].experiment, finished.loaded)
                writer.add(place, finished)
                next(ticks, None)
            writer.keep_time()
            if monotonic() >= deadline:
                break
        else:
            return True
    workers.close()
    return False

"""The one loop that makes runs: ask a rule which are needed, store them as shards, ask again."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import chain

import numpy as np

from success_rates.banks.evolving import ShardWriter
from success_rates.banks.format import Bank
from success_rates.banks.repeats import warn_if_unrepeatable
from success_rates.banks.shards import Shards
from success_rates.experiments.races import RaceRule
from success_rates.experiments.workers import Workers
from success_rates.stats.stopping import Rule

# Passes the run numbers through, and can show progress as it does so.
Watch = Callable[[range], Iterable[int]]


class RunLoop:
    """Some experiments, each given by its shards, under one rule."""

    def __init__(self, experiments: Sequence[Shards], rule: Rule) -> None:
        self._experiments, self._rule = experiments, rule
        self._labels = [np.zeros(0, bool) for _ in experiments]

    def missing(self) -> list[tuple[Shards, range]]:
        """The runs that the rule needs next and no shard holds: none, once it has ended."""
        while True:
            needs = self._needs()
            if all(runs <= len(seen) for (_, runs), seen in zip(needs, self._labels, strict=True)):
                return []
            if gaps := [(shards, gap) for shards, runs in needs for gap in shards.cover(runs)[1]]:
                return gaps
            self._labels = [shards.labels(runs) for shards, runs in needs]

    def evolve(self, workers: Workers, watch: Watch = iter, shard_size: int | None = None) -> None:
        """Make what is missing until the rule ends, and not one run more."""
        # A workflow's job that starts further on leaves this check to the one that starts at 0.
        unchecked = {s for s in self._experiments if s.experiment.user_function and not s.first}
        missing = self.missing()
        while missing:
            with ExitStack() as stack:
                new = (ShardWriter(*gap, workers.engine, shard_size) for gap in missing)
                writers = list(map(stack.enter_context, new))
                ticks = chain.from_iterable(watch(gap) for _, gap in missing)
                runs = filter(
                    None, workers.make([(shards.experiment, gap) for shards, gap in missing])
                )
                for _, (place, finished) in zip(ticks, runs, strict=True):
                    writers[place].add(finished)
            stops = {shards: gap.stop for shards, gap in missing if shards in unchecked}
            unchecked -= stops.keys()
            warn_if_unrepeatable([(s.experiment, s.merge(n)) for s, n in stops.items()], workers)
            missing = self.missing()
            if isinstance(self._rule, RaceRule):
                self._rule.show_look([s.experiment for s in self._experiments], self._labels)

    def banks(self) -> list[Bank]:
        """Each experiment's runs up to where the rule ends, with the rule in the metadata."""
        self.missing()
        banks = [shards.merge(runs) for shards, runs in self._needs()]
        facts = self._rule.facts([bank.labels for bank in banks])
        return [bank.noting(**own) for bank, own in zip(banks, facts, strict=True)]

    def _needs(self) -> list[tuple[Shards, int]]:
        return list(zip(self._experiments, self._rule.needed(self._labels), strict=True))

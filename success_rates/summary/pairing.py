"""Which runs of two groups meet in a comparison, and whether their number was fixed beforehand."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.arguments import Floats


class Pairing:
    """`column` names what pairs the runs, and is None if they are independent.

    Banks of a race, or with the same seeds, are paired unasked, over the runs that both have.
    `anytime` says that the runs were stopped for what they showed, as a race's are.
    `design` is "independent", "paired", "anytime", or "tasks" if the task is the unit.
    """

    def __init__(self, table: RunTable, column: str | None = None, anytime: bool = False) -> None:
        banks = table.groups["banks"]
        self.is_raced = any("race" in bank for few in banks for bank in few)
        is_designed = self.is_raced or _share_seeds(table)
        self._by_number = bool(is_designed and column in (None, "run") and banks.all())
        self._table, self.anytime = table, anytime or self.is_raced
        self.column = "run" if self._by_number else column
        self.design = "anytime" if self.anytime else "paired" if self.column else "independent"
        if self.is_raced and self.column is None:
            raise ValueError("a race's banks are compared with banks only: summarize them apart")
        if table.tasks is not None:
            self.design = "tasks"
            if self.anytime:
                raise ValueError(
                    "no interval over tasks allows for stopping at will, as in a race or under "
                    f"--anytime: compare on each by itself, with --by {table.task_column} --within "
                    f"{table.task_column}"
                )

    def sides(self, first: int, second: int) -> tuple[np.ndarray, np.ndarray]:
        """Two groups' rows of `RunTable.runs`. Partners are in the same places."""
        if self.design in ("independent", "tasks"):
            return self.rows[first], self.rows[second]
        (keys, rows), (other_keys, other_rows) = self._keyed[first], self._keyed[second]
        if np.array_equal(keys, other_keys):
            return rows, other_rows
        met, other_met = np.isin(keys, other_keys), np.isin(other_keys, keys)
        if self._by_number and met.any():
            return rows[met], other_rows[other_met]
        if met.all():
            first, second, rows, met = second, first, other_rows, other_met
        run, names = rows[~met][0], self._table.groups["name"]
        value = self._table.runs["name" if self._by_number else "pair"].iloc[run]
        raise ValueError(
            f"{self._table.source(run)}: the run of {names[first]!r} with {self.column} {value} "
            f"has no partner in {names[second]!r}; "
            + ("add --within" if self._by_number else "add that run, or leave out --paired")
        )

    def counts(self, first: int, second: int, most: int | None = None) -> tuple[int, int, int, int]:
        """Of the first `most` pairs: solved by the first alone, the second alone, both, and all."""
        a, b = (self._success[rows[:most]] for rows in self.sides(first, second))
        solved, other_solved, both = (int(np.count_nonzero(runs)) for runs in (a, b, a & b))
        return solved - both, other_solved - both, both, a.size

    def rates_by_seed(self, algorithm: pd.Series, problem: pd.Series) -> Floats | None:
        """Each group's success under each seed, or None unless a seed serves several problems.

        Outside banks, whatever pairs or names the runs may be their seed.
        """
        runs, banks = self._table.runs, self._table.groups["banks"]
        if banks.all():
            streams = banks.map(lambda few: [*map(_stream, few)]).explode()
            if problem[streams.index].groupby(streams.to_numpy()).nunique().max() < 2:
                return None
        names = runs["pair" if self.column and not self._by_number else "name"]
        seed, distinct = pd.factorize(names, use_na_sentinel=False)
        group = runs["group"].to_numpy(np.int64)
        if len(distinct) < 2 or runs["group"].nunique() < len(banks):
            return None
        where = pd.Series(pd.factorize(problem)[0][group])
        if (where == where.groupby(seed).transform("first")).all():
            return None
        if self.column is None:  # two algorithms need not have the same seeds
            owner = pd.factorize(algorithm)[0][group]
            seed = pd.Series(seed).groupby(owner).rank(method="dense").to_numpy(int) - 1
        return self._rates_in_cells(seed)

    def rates_by_seed_over_tasks(self) -> Floats | None:
        """The same, or None unless banks' seeds or the values of `--paired` serve several tasks."""
        runs, banks = self._table.runs, self._table.groups["banks"]
        is_repeated = any(len({*map(_stream, few)}) < len(few) for few in banks)
        if not (is_repeated if self._by_number else self.column and len(runs)):
            return None
        seed = pd.factorize(runs["name" if self._by_number else "pair"], use_na_sentinel=False)[0]
        if not seed.any() or pd.Series(self.task_of_run).groupby(seed).nunique().max() < 2:
            return None
        return self._rates_in_cells(seed)

    def _rates_in_cells(self, seed: np.ndarray) -> Floats:
        shape = len(self._table.groups), seed.max() + 1
        cell = np.ravel_multi_index((self._table.runs["group"].to_numpy(), seed), shape)
        solved, runs = (np.bincount(cell, w, shape[0] * shape[1]) for w in (self._success, None))
        return (solved / np.where(runs > 0, runs, np.nan)).reshape(shape)

    @cached_property
    def task_of_run(self) -> np.ndarray:
        return pd.factorize(self._table.runs["task"])[0]

    @cached_property
    def rows(self) -> dict[Any, Any]:
        """Each group's rows of `RunTable.runs`."""
        return self._table.runs.groupby("group").indices

    @cached_property
    def _success(self) -> np.ndarray:
        return self._table.runs["success"].to_numpy(bool)

    @cached_property
    def _keyed(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each group, a rising number for each pair, and the row of its own run in it."""
        runs, keyed = self._table.runs, []
        for group, (name, size, banks) in enumerate(
            self._table.groups[["name", "runs", "banks"]].to_numpy()
        ):
            rows = self.rows.get(group, np.zeros(0, int))
            if self._by_number:
                # Banks that are pooled meet their partners in the order of their seeds' names.
                seeds = [(bank.get("shared_seeds", ""), bank["seed"]) for bank in banks]
                places = np.array([sorted(seeds).index(seed) for seed in seeds])
                bank_places = places[pd.factorize(runs["origin"].iloc[rows])[0]]
                keys = (bank_places << 32) + runs["name"].iloc[rows].to_numpy(int)
            else:
                keys = runs["pair"].iloc[rows].cat.codes.to_numpy()
            if np.unique(keys[keys >= 0]).size != size:
                raise ValueError(
                    f"pairing needs each run of {name!r} to have its own {self.column}"
                )
            keyed.append((np.sort(keys), rows[keys.argsort()]))
        return keyed


def _share_seeds(table: RunTable) -> bool:
    """Whether some runs of two banks start from the same random numbers."""
    spans, groups = defaultdict(list), table.groups
    for banks in groups["banks"][:: max(1, len(table.targets))]:
        for bank in banks:
            spans[_stream(bank)].append((bank.get("first_run", 0), bank["labels"].size))
    neighbours = (two for few in spans.values() for two in pairwise(sorted(few)))
    return any(later < start + runs for (start, runs), (later, _) in neighbours)


def _stream(bank: dict[str, Any]) -> str:
    """Banks that agree in this draw the same random numbers."""
    return f"{bank.get('shared_seeds', bank['experiment'])} {bank['seed']}"

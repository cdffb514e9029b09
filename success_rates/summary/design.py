"""What all of a summary's questions share: which groups meet, and how a family is judged."""

from collections.abc import Mapping
from functools import cached_property
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from success_rates.logs import RunTable, SummaryOptions
from success_rates.stats.comparison import Family
from success_rates.summary import races
from success_rates.summary.pairing import Pairing
from success_rates.summary.roles import GroupRoles

MOST_PAIRS = 500_000
MOST_INTERVALS = 20_000  # of differences in success; more pairs get only their verdicts
MOST_RANKED_PAIRS, MOST_RANKED_RUNS = 3000, 50_000_000  # the runs are of all pairs together


class Design:
    """A group is a row of `table.groups`, and a table of pairs is indexed by its two groups."""

    def __init__(self, table: RunTable, options: SummaryOptions) -> None:
        self.table, self.options, self.alpha = table, options, options.alpha
        self.races, self.fragments = races.replays(table)
        within = table.within or races.columns_of_races(table)
        self.roles = GroupRoles.of(table, within, options.baseline)
        self.pairing = Pairing(table, options.paired, options.anytime)
        self.banks = [bank for banks in table.groups["banks"] for bank in banks]

    @cached_property
    def wanted_pairs(self) -> int:
        sizes = self.roles.problem.value_counts().tolist()
        return sum(comb(size, 2) if self.roles.baseline is None else size - 1 for size in sizes)

    @property
    def most_pairs(self) -> int:
        return MOST_PAIRS if self.table.tasks is None else MOST_RANKED_PAIRS

    @cached_property
    def pairs(self) -> np.ndarray:
        """A row for each two groups of one problem, or for each group and its baseline."""
        roles, found = self.roles, [np.zeros((0, 2), int)]
        if self.wanted_pairs > self.most_pairs:
            return found[0]
        is_base = (roles.algorithm == roles.baseline).to_numpy()
        for _, members in roles.algorithm.groupby(roles.problem, sort=False):
            groups = members.index.to_numpy()
            if roles.baseline is None:
                found.append(groups[np.transpose(np.triu_indices(groups.size, 1))])
            else:
                base = groups[is_base[groups]][0]
                found.append(np.insert(groups[~is_base[groups], None], 1, base, axis=1))
        return np.concatenate(found)

    @cached_property
    def has_too_many_to_rank(self) -> bool:
        ranked = self.table.groups["runs"].to_numpy()[self.pairs].sum()
        return len(self.pairs) > MOST_RANKED_PAIRS or ranked > MOST_RANKED_RUNS

    @cached_property
    def at_hardest_target(self) -> np.ndarray:
        """The groups that stand for all targets, in whatever does not depend on the target."""
        table = self.table
        if not table.targets:
            return np.ones(len(table.groups), bool)
        return table.groups["target"].to_numpy() == (max if table.maximize else min)(table.targets)

    @cached_property
    def task_of_run(self) -> np.ndarray:
        return pd.factorize(self.table.runs["task"])[0]

    def family(self, size: int) -> Family:
        """A race's cells may have been picked for their results, so its missing pairs count too."""
        missing = sum(comb(race.cells, 2) - comb(race.present, 2) for race in self.fragments)
        size += missing * max(1, len(self.table.targets))
        return Family(self.alpha, size, any("stopping" in bank for bank in self.banks))

    def judged(
        self,
        pairs: np.ndarray,
        numbers: Mapping[str, ArrayLike],
        family: Family,
        names: pd.Series | None = None,
    ) -> pd.DataFrame:
        """The table of a family: both names, the `numbers`, and the verdict on their `p_value`."""
        names = self.table.groups["name"] if names is None else names
        sides = {"first": names.array.take(pairs[:, 0]), "second": names.array.take(pairs[:, 1])}
        p = np.asarray(numbers["p_value"], float)
        verdicts = {"p_adjusted": family.adjusted(p), "significant": family.significant(p)}
        return pd.DataFrame({**sides, **numbers, **verdicts}, pd.MultiIndex.from_arrays([*pairs.T]))


def outcomes(tests: pd.DataFrame) -> np.ndarray:
    """1 where the first is clearly ahead, −1 where it is clearly behind, and otherwise 0."""
    if tests.empty:
        return np.zeros(0, int)
    lead = tests["superiority"] - 0.5 if "superiority" in tests else tests["difference"]
    return np.sign(lead.to_numpy(float)).astype(int) * tests["significant"].to_numpy(bool)


def sides_of(tests: pd.DataFrame) -> np.ndarray:
    """The two groups of each row."""
    if tests.empty:
        return np.zeros((0, 2), int)
    return np.transpose([tests.index.get_level_values(side) for side in (0, 1)])


def win_counts(tests: pd.DataFrame, groups: int) -> pd.DataFrame:
    """For each group, how many of its comparisons it wins, ties and loses."""
    tally = np.zeros((groups, 3), int)
    np.add.at(tally, (sides_of(tests), 1 - np.outer(outcomes(tests), [1, -1])), 1)
    return pd.DataFrame(tally, columns=["wins", "ties", "losses"])

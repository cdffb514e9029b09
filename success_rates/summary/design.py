"""What a summary's questions share: which groups meet, and the shape of what each finds."""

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

MOST_PAIRS = 250_000
# Of the pairs that are compared run by run or task by task, and of all their runs together.
MOST_RANKED_PAIRS, MOST_RANKED_RUNS = 3000, 50_000_000


class Design:
    """A group is a row of `table.groups`, and `pairs` has a row for each two that are compared.

    `at_hardest_target` marks the groups that stand for all targets, where the target is no matter.
    """

    def __init__(self, table: RunTable, options: SummaryOptions) -> None:
        self.table, self.options, self.alpha = table, options, options.alpha
        self.races, self.fragments = races.replays(table)
        within = table.within or races.columns_of_races(table)
        self.roles = roles = GroupRoles(table, within, options.baseline)
        self.pairing = Pairing(table, options.paired, options.anytime)
        self.banks = [bank for banks in table.groups["banks"] for bank in banks]
        targets = table.groups["target"].to_numpy(float) if table.targets else np.zeros(1)
        self.hardness = np.broadcast_to(targets if table.maximize else -targets, len(table.groups))
        self.at_hardest_target = self.hardness == self.hardness.max()
        sizes = roles.problem.value_counts().tolist()
        self.wanted_pairs = sum(comb(n, 2) if roles.baseline is None else n - 1 for n in sizes)
        self.most_pairs = MOST_PAIRS if table.tasks is None else MOST_RANKED_PAIRS

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each two groups of one problem, or each group and its baseline."""
        roles, found = self.roles, [np.zeros((0, 2), int)]
        if self.wanted_pairs > self.most_pairs:
            return found[0]
        for _, members in roles.algorithm.groupby(roles.problem, sort=False):
            groups, is_base = members.index.to_numpy(), (members == roles.baseline).to_numpy()
            if roles.baseline is None:
                found.append(groups[np.transpose(np.triu_indices(groups.size, 1))])
            else:
                found.append(np.insert(groups[~is_base, None], 1, groups[is_base][0], axis=1))
        return np.concatenate(found)

    @cached_property
    def has_too_many_to_rank(self) -> bool:
        ranked = self.table.groups["runs"].to_numpy()[self.pairs].sum()
        return len(self.pairs) > MOST_RANKED_PAIRS or ranked > MOST_RANKED_RUNS

    def family(self, size: int) -> Family:
        """A race's cells may have been picked for their results, so its missing pairs count too."""
        missing = sum(comb(race.cells, 2) - comb(race.present, 2) for race in self.fragments)
        size += missing * max(1, len(self.table.targets))
        return Family(self.alpha, size, any("stopping" in bank for bank in self.banks))

    def with_valid_limits(self, rows: pd.DataFrame, of_runs: bool = True) -> pd.DataFrame:
        """Blank the limits that need a fixed number of runs or, `of_runs`, independent runs."""
        if self.pairing.anytime or (of_runs and self.table.tasks is not None):
            limits = [name for name in rows.columns if name.endswith(("lower", "upper"))]
            return rows.assign(**dict.fromkeys(limits, np.nan))
        return rows


class Question:
    """One thing that is asked of all groups, whose comparisons share one alpha.

    `kind` is "success", "overall", "pass_at", "speed", "fitness" or "measure".
    `estimates` is indexed by group, and has the `statistic` with its `lower` and `upper` limit.
    `tests` is indexed by two groups. It has the `effect`, which is `null` if they do not differ,
    its limits, the verdict, and both sides' `statistic` after the prefixes first_ and second_.
    """

    design: Design
    kind: str
    name: str
    statistic, effect, null = "rate", "difference", 0.0

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return pd.DataFrame()

    @cached_property
    def tests(self) -> pd.DataFrame:
        return pd.DataFrame()

    @cached_property
    def outcomes(self) -> np.ndarray:
        """For each test: 1 if the first is clearly ahead, −1 if the second is, and otherwise 0."""
        if self.tests.empty:
            return np.zeros(0, int)
        ahead = np.where(self.tests[self.effect] > self.null, 1, -1)
        return ahead * self.tests["significant"].to_numpy(bool)

    @cached_property
    def tally(self) -> pd.DataFrame:
        """Each group's wins, ties and losses. It `leads` if it has only wins."""
        counts = np.zeros((len(self.design.table.groups), 3), int)
        np.add.at(counts, (sides_of(self.tests), 1 - np.outer(self.outcomes, [1, -1])), 1)
        leads = (counts[:, 0] > 0) & ~counts[:, 1:].any(axis=1)
        return pd.DataFrame(counts, columns=["wins", "ties", "losses"]).assign(leads=leads)


def judged(
    pairs: np.ndarray, names: pd.Series, numbers: Mapping[str, ArrayLike], family: Family
) -> pd.DataFrame:
    """A table of tests: both names, the `numbers`, and the verdict on their `p_value`."""
    sides = {"first": names.array.take(pairs[:, 0]), "second": names.array.take(pairs[:, 1])}
    p = numbers["p_value"]
    verdicts = {"p_adjusted": family.adjusted(p), "significant": family.significant(p)}
    return pd.DataFrame({**sides, **numbers, **verdicts}, pd.MultiIndex.from_arrays([*pairs.T]))


def sides_of(tests: pd.DataFrame) -> np.ndarray:
    """The two groups of each row."""
    return tests.index.to_frame().to_numpy(int).reshape(-1, 2)

"""The part that each grouping column plays: which names a problem, and which an algorithm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.wording import MISSING, count, listing

# Names of columns that will do as nouns: "3 populations".
_PROBLEMS = {"problem", "function", "task", "dataset", "benchmark"}
_NOUNS = _PROBLEMS | {"instance", "dimension", "population", "target", "algorithm", "variant"}
_NOUNS |= {"method", "model", "solver", "agent", "optimizer", "selection", "crossover", "mutation"}
# A level such as "lexicase" speaks for itself, where 7 or True needs its column's name.
_BARE_LEVEL = re.compile(r"(?i)[\W\d]*(\de[\W\d]+)?|true|false|none|yes|no|on|off")


@dataclass(frozen=True)
class GroupRoles:
    """Groups that agree in the `within` columns and the target are algorithms on one problem.

    `keys` has a row of text for each group and a column for each grouping column. If targets make
    groups, `target` names theirs. `settings` are the columns of numbers or of banks' settings.
    """

    keys: pd.DataFrame
    within: list[str]
    target: list[str]
    settings: list[str]
    asked_baseline: str | None

    @classmethod
    def of(cls, table: RunTable, within: Sequence[str], baseline: str | None) -> "GroupRoles":
        keys = pd.DataFrame(table.groups["key"].tolist(), columns=table.by or ["group"])
        numbers = keys.mask(keys == MISSING, "0").apply(pd.to_numeric, errors="coerce")
        target = ["target"] if table.targets else []
        columns = {name.casefold(): name for name in table.by}
        for name in within:
            if name.casefold() not in columns:
                grouped = f": the groups are by {listing(table.by)}" if table.by else ""
                raise ValueError(f"--within {name} needs --by {name}{grouped}")
        chosen = list(dict.fromkeys(columns[name.casefold()] for name in within))
        if chosen and set(table.by) <= {*chosen, *target}:
            raise ValueError(f"--within {listing(chosen)} needs at least one more --by, to compare")
        settings = [
            name
            for name in table.by
            if name not in target and (name in table.settings or np.isfinite(numbers[name]).all())
        ]
        return cls(keys, chosen, target, settings, baseline)

    @cached_property
    def varying(self) -> list[str]:
        """The columns that tell groups apart. The others would only lengthen every label."""
        return [name for name in self.keys.columns if self.keys[name].nunique() > 1]

    @cached_property
    def problem_columns(self) -> list[str]:
        return [*self.within, *(set(self.target) & set(self.varying) - set(self.within))]

    @cached_property
    def compared_columns(self) -> list[str]:
        return [name for name in self.keys.columns if name not in (*self.within, *self.target)]

    @cached_property
    def problem(self) -> pd.Series:
        return self.joined(self.problem_columns)

    @cached_property
    def algorithm(self) -> pd.Series:
        varying = [name for name in self.compared_columns if name in self.varying]
        return self.joined(varying if self.within and varying else self.compared_columns)

    @cached_property
    def untargeted_columns(self) -> list[str]:
        return [name for name in self.keys.columns if name not in self.target]

    @cached_property
    def name_without_target(self) -> pd.Series:
        return self.joined(self.untargeted_columns)

    @cached_property
    def label(self) -> pd.Series:
        """An algorithm's name in a sentence."""
        columns = self._telling(self.compared_columns)
        return self.captions(columns) if len(columns) == 1 else self.joined(columns)

    @cached_property
    def problem_label(self) -> pd.Series:
        """A problem's name in a sentence, which is empty if there is only one."""
        return self.captions(
            [name for name in self.within if name in self.varying and name not in self.target]
        )

    @cached_property
    def problem_noun(self) -> str:
        """What a level of `within` is called, which need not be a problem."""
        columns = self._telling([n for n in self.within if n not in self.target] or ["problem"])
        if len(columns) > 1:
            return f"{'/'.join(columns)} combination"
        return columns[0].lower() if columns[0].lower() in _NOUNS else f"{columns[0]} value"

    @cached_property
    def has_named_problems(self) -> bool:
        """Levels of a setting, such as population sizes, are no sample of problems."""
        numbers = self.keys[self.within].apply(pd.to_numeric, errors="coerce")
        return any(name.lower() in _PROBLEMS or numbers[name].isna().all() for name in self.within)

    @cached_property
    def undeclared_problems(self) -> list[str]:
        """The compared columns whose names say that they hold problems."""
        return [n for n in self.compared_columns if n in self.varying and n.lower() in _PROBLEMS]

    @cached_property
    def algorithms_in_words(self) -> str:
        """As "4 algorithms", or "9 settings of population / tournament_size"."""
        columns, amount = self._telling(self.compared_columns), self.label.nunique()
        if len(columns) == 1 and columns[0].lower() in _NOUNS:
            return count(amount, columns[0].lower())
        if set(columns) <= set(self.settings):
            return f"{count(amount, 'setting')} of {' / '.join(columns)}"
        return count(amount, "group") + f" by {' / '.join(columns)}" * (columns != ["group"])

    def _telling(self, columns: list[str]) -> list[str]:
        return [name for name in columns if name in self.varying] or columns[:1]

    def with_keys(self, rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
        """A table with these grouping columns added last, which leaves its own in their places.

        Its index has rows of `keys`. Where it has two, what tells the sides apart comes twice.
        """
        added = {}
        for name in columns if len(rows) and [*columns] != ["group"] else ():
            is_sided = rows.index.nlevels == 2 and name in self.compared_columns
            for side, prefix in enumerate(("first_", "second_") if is_sided else ("",)):
                heading = prefix + name
                while heading in rows or heading in added:
                    heading = f"by_{heading}"
                added[heading] = self.keys[name].array.take(rows.index.get_level_values(side))
        return pd.concat([rows.reset_index(drop=True), pd.DataFrame(added)], axis=1)

    @cached_property
    def baseline(self) -> str | None:
        """The baseline as `algorithm` names it. It may be given with the constant columns too."""
        if self.asked_baseline is None:
            return None
        in_full = dict(zip(self.joined(self.compared_columns), self.algorithm, strict=True))
        baseline = in_full.get(self.asked_baseline, self.asked_baseline)
        for problem, algorithms in self.algorithm.groupby(self.problem, sort=False):
            if not (algorithms == baseline).any():
                where = f" within {problem!r}" if problem else ""
                names = ", ".join(map(repr, algorithms[:30])) + ", ..." * (len(algorithms) > 30)
                raise ValueError(
                    f"there is no baseline {baseline!r}{where}: the groups are {names}"
                )
        return baseline

    @cached_property
    def series_columns(self) -> list[str]:
        """The columns that tell apart the curves of one panel."""
        varying = [name for name in self.compared_columns if name in self.varying]
        if self.within or not varying:
            return varying or self.compared_columns
        usual = [name for name in varying if name.casefold() in ("algorithm", "population")]
        return sorted(usual, key=str.casefold)[:1] or varying[-1:]

    def panel_columns(self, with_target: bool) -> list[str]:
        left_out = self.series_columns if with_target else [*self.series_columns, *self.target]
        return [name for name in self.varying if name not in left_out]

    def levels(self, column: str) -> list[str]:
        """A column's values: a setting's numbers rising, and otherwise as they first appear."""
        levels = self.keys[column].drop_duplicates()
        if column in self.settings:
            levels = levels[pd.to_numeric(levels, errors="coerce").sort_values(kind="stable").index]
        return levels.tolist()

    def order(self, outer: Sequence[str], inner: Sequence[str]) -> pd.Index:
        """The groups, sorted by the levels of `outer`, then baseline first, then by `inner`."""

        def ranks(columns: Sequence[str]) -> list[np.ndarray]:
            return [
                pd.Index(self.levels(name)).get_indexer(pd.Index(self.keys[name]))
                for name in columns
            ]

        after_baseline = (self.algorithm != self.baseline).to_numpy()
        return pd.Index(np.lexsort([*ranks(outer), after_baseline, *ranks(inner)][::-1]))

    def joined(self, columns: Sequence[str]) -> pd.Series:
        return pd.Series([" / ".join(key) for key in self.keys[list(columns)].to_numpy()])

    def captions(self, columns: Sequence[str]) -> pd.Series:
        """Like `joined`, for a plot or a sentence. Settings that a group lacks are left out."""
        return pd.Series(
            [
                ", ".join(
                    f"{name} = {level}" if _BARE_LEVEL.fullmatch(level) else level
                    for name, level in zip(columns, key, strict=True)
                    if level != MISSING or len(columns) == 1
                )
                for key in self.keys[list(columns)].to_numpy()
            ]
        )

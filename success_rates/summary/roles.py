"""The part that each grouping column plays: which names a problem, and which an algorithm."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.wording import MISSING, count, listing

# Names of columns that will do as nouns: "3 populations".
_PROBLEMS = {"problem", "function", "task", "dataset", "benchmark"}
_NOUNS = _PROBLEMS | {"instance", "dimension", "population", "target", "algorithm", "variant"}
_NOUNS |= {"method", "model", "solver", "agent", "optimizer", "selection", "crossover", "mutation"}
_NOUNS |= {"experiment"}
# A level such as "lexicase" speaks for itself, where 7 or True needs its column's name.
_BARE_LEVEL = re.compile(r"(?i)[\W\d]*(\de[\W\d]+)?|true|false|none|yes|no|on|off")


class GroupRoles:
    """Groups that agree in the `within` columns and the target are algorithms on one problem.

    `keys` has a row of text for each group, and a column for each grouping column. Of those,
    `target` holds the one of several targets, `settings` the ones of numbers or of banks' settings,
    and `varying` the ones that tell groups apart.
    For each group, `name` (without its target), `problem` and `algorithm` are as tables have them,
    and `label` and `problem_label` as sentences do. The last is empty if there is one problem.
    """

    def __init__(self, table: RunTable, within: Sequence[str], baseline: str | None) -> None:
        self.keys = keys = pd.DataFrame(table.groups["key"].tolist(), columns=table.by or ["group"])
        self.target = ["target"] if table.targets else []
        self.within = _checked_within(within, table.by, self.target)
        self.varying = [name for name in keys.columns if keys[name].nunique() > 1]
        self.untargeted = [name for name in keys.columns if name not in self.target]
        self.compared = [name for name in self.untargeted if name not in self.within]
        numbers = keys.mask(keys == MISSING, "0").apply(pd.to_numeric, errors="coerce")
        self.settings = [
            name
            for name in self.untargeted
            if name in table.settings or np.isfinite(numbers[name]).all()
        ]
        # Levels of a setting, such as population sizes, are no sample of problems.
        self.has_named_problems = any(
            name.lower() in _PROBLEMS or numbers[name].isna().all() for name in self.within
        )
        self._places = [name for name in self.within if name not in self.target]
        self._telling = telling = self._varying(self.compared) or self.compared[:1]
        self.undeclared_problems = [n for n in self._varying(telling) if n.lower() in _PROBLEMS]
        self.problem_columns = list(dict.fromkeys([*self.within, *self._varying(self.target)]))

        self.name, self.problem = self.joined(self.untargeted), self.joined(self.problem_columns)
        self.algorithm = self.joined(telling if self.within else self.compared)
        self.label = self.captions(telling) if len(telling) == 1 else self.joined(telling)
        brief = self.label.str.replace(f" / {MISSING}(?= / |$)", "", regex=True)  # lacking settings
        self.label = brief if brief.nunique() == self.label.nunique() else self.label
        self.problem_label = self.captions(self._varying(self._places))
        self.baseline = None if baseline is None else self._checked_baseline(baseline)

    @property
    def problem_noun(self) -> str:
        """What a level of `within` is called, which need not be a problem."""
        columns = self._varying(self._places) or self._places[:1] or ["problem"]
        if len(columns) > 1:
            return f"{'/'.join(columns)} combination"
        noun = "experiment" if columns == ["grid"] else columns[0].lower()
        return noun if noun in _NOUNS else f"{columns[0]} value"

    @property
    def legend(self) -> str:
        """The columns behind a label such as "500 / True". Empty if labels speak for themselves."""
        is_bare = self.keys[self._telling].map(_BARE_LEVEL.fullmatch).notna().to_numpy().any()
        return " / ".join(self._telling) if is_bare and len(self._telling) > 1 else ""

    @property
    def algorithms_in_words(self) -> str:
        """As "4 algorithms", or "9 settings of population / tournament_size"."""
        columns, amount = " / ".join(self._telling), self.label.nunique()
        if columns.lower() in _NOUNS:
            return count(amount, columns.lower())
        if set(self._telling) <= set(self.settings):
            return f"{count(amount, 'setting')} of {columns}"
        return count(amount, "group") + ("" if columns == "group" else f" by {columns}")

    @property
    def series_columns(self) -> list[str]:
        """The columns that tell apart the curves of one panel."""
        usual = [name for name in self._telling if name.casefold() in ("algorithm", "population")]
        if self.within:
            return self._telling
        return sorted(usual, key=str.casefold)[:1] or self._telling[-1:]

    def with_keys(self, rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
        """A table with these grouping columns added last, which leaves its own in their places.

        Its index has rows of `keys`. Where it has two, what tells the sides apart comes twice.
        """
        added = {}
        for name in columns if len(rows) and [*columns] != ["group"] else ():
            is_sided = rows.index.nlevels == 2 and name in self.compared
            for side, prefix in enumerate(("first_", "second_") if is_sided else ("",)):
                heading = prefix + name
                while heading in rows or heading in added:
                    heading = f"by_{heading}"
                added[heading] = self.keys[name].array.take(rows.index.get_level_values(side))
        return pd.concat([rows.reset_index(drop=True), pd.DataFrame(added)], axis=1)

    def levels(self, column: str) -> pd.Index:
        """A column's values: a setting's numbers rising, and otherwise as they first appear."""
        levels = self.keys[column].drop_duplicates()
        if column in self.settings:
            levels = levels[pd.to_numeric(levels, errors="coerce").sort_values(kind="stable").index]
        return pd.Index(levels)

    def order(self, outer: Sequence[str], inner: Sequence[str]) -> pd.Index:
        """The groups, sorted by the levels of `outer`, then baseline first, then by `inner`."""
        ranks = [self.levels(n).get_indexer(pd.Index(self.keys[n])) for n in (*outer, *inner)]
        ranks.insert(len(outer), np.array(self.algorithm != self.baseline, np.intp))
        return pd.Index(np.lexsort(ranks[::-1]))

    def joined(self, columns: Sequence[str]) -> pd.Series:
        return pd.Series([" / ".join(key) for key in self.keys[list(columns)].to_numpy()])

    def captions(self, columns: Sequence[str]) -> pd.Series:
        """Like `joined`, for a plot or a sentence. Settings that a group lacks are left out."""

        def caption(key: Sequence[str]) -> str:
            return ", ".join(
                f"{name} = {level}" if _BARE_LEVEL.fullmatch(level) else level
                for name, level in zip(columns, key, strict=True)
                if level != MISSING or len(columns) == 1
            )

        return pd.Series([caption(key) for key in self.keys[list(columns)].to_numpy().tolist()])

    def _varying(self, columns: Sequence[str]) -> list[str]:
        return [name for name in columns if name in self.varying]

    def _checked_baseline(self, asked: str) -> str:
        """The baseline as `algorithm` names it. It may be given with the constant columns too."""
        in_full = dict(zip(self.joined(self.compared), self.algorithm, strict=True))
        baseline = in_full.get(asked, asked)
        for problem, algorithms in self.algorithm.groupby(self.problem, sort=False):
            if not (algorithms == baseline).any():
                where = f" within {problem!r}" if problem else ""
                names = ", ".join(map(repr, algorithms[:30])) + ", ..." * (len(algorithms) > 30)
                raise ValueError(f"there is no baseline {asked!r}{where}: the groups are {names}")
        return baseline


def _checked_within(within: Sequence[str], by: Sequence[str], target: list[str]) -> list[str]:
    columns = {name.casefold(): name for name in by}
    for name in within:
        if name.casefold() not in columns:
            grouped = f": the groups are by {listing(by)}" if by else ""
            raise ValueError(f"--within {name} needs --by {name}{grouped}")
    chosen = list(dict.fromkeys(columns[name.casefold()] for name in within))
    if chosen and set(by) <= {*chosen, *target}:
        raise ValueError(f"--within {listing(chosen)} needs at least one more --by, to compare")
    return chosen

"""The races that made some of the banks, replayed from the banks' own labels."""

from collections import defaultdict
from typing import Any, NamedTuple

import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.race import Race


class Replay(NamedTuple):
    """`looks` has each cell at each of its looks, with its final `status`.

    It is indexed by the rows of `RunTable.groups`, and `rival` is such a row too, or −1.
    Of several targets, these are the groups of the one that gives the race's own successes.
    """

    name: str
    rule: Race
    looks: pd.DataFrame

    @property
    def last(self) -> pd.DataFrame:
        """Each cell at its last look: the leader first, and then those that stayed longest."""
        last = self.looks.groupby(level=0).tail(1)
        last = last.sort_values("difference", ascending=False, na_position="first", kind="stable")
        return last.sort_values("runs", ascending=False, kind="stable")


class Fragment(NamedTuple):
    """A race that lacks some cells or runs, or whose runs are judged by another success."""

    name: str
    cells: int
    present: int


def replays(table: RunTable) -> tuple[list[Replay], list[Fragment]]:
    races: dict[str, dict[Any, list[tuple[int, Any]]]] = defaultdict(lambda: defaultdict(list))
    groups = table.groups.sort_values("target", ascending=not table.maximize, kind="stable")
    for group, name, target, banks in groups[["name", "target", "banks"]].itertuples():
        for bank in (bank for bank in banks if "race" in bank):
            if len(banks) > 1:
                raise ValueError(
                    f"{name!r} would pool {len(banks)} banks, which a race has given unequal "
                    "weights: add --by for each setting in which they differ"
                )
            races[bank["race"]["id"]][str(target)].append((group, bank))
    counts = table.groups[["successes", "runs"]].to_numpy().tolist()
    found, fragments = [], []
    for by_target in races.values():
        for members in by_target.values():
            race = members[0][1]["race"]
            cells = {
                bank["race"]["place"]: (group, bank)
                for group, bank in members
                if counts[group] == [bank["labels"].sum(), bank["labels"].size]
            }
            if len(cells) == race["cells"]:
                break
        else:
            present = len({bank["race"]["place"] for _, bank in members})
            fragments.append(Fragment(race["name"], race["cells"], present))
            continue
        places, banks = zip(*(cells[place] for place in sorted(cells)), strict=True)
        rule = Race(race["most_runs"], race["margin"], race["alpha"])
        decision = rule.decide([bank["labels"] for bank in banks])
        looks = pd.DataFrame(decision.history())
        looks = looks.assign(
            status=[str(decision.status[cell]) for cell in looks["cell"]],
            rival=[-1 if pd.isna(cell) else places[int(cell)] for cell in looks["rival"]],
        )
        found.append(Replay(race["name"], rule, looks.set_axis([places[c] for c in looks["cell"]])))
    return found, fragments


def columns_of_races(table: RunTable) -> list[str]:
    """The grouping columns that tell races apart, and so do what `--within` would."""
    ids = table.groups["banks"].map(lambda few: few[0].get("race", {}).get("id") if few else None)
    if not table.by or ids.isna().any():
        return []
    keys = pd.DataFrame(table.groups["key"].tolist(), columns=table.by)
    keys = keys.drop(columns=["target"] if table.targets else [])
    is_fixed = keys.groupby(ids).nunique().max() == 1
    return [] if is_fixed.all() else list(keys.columns[is_fixed & (keys.nunique() > 1)])

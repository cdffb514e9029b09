"""A race among particular experiments: the rule that their banks record, and its progress."""

import hashlib
import json
import logging
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from success_rates.experiments.experiment import Experiment
from success_rates.stats.race import Race
from success_rates.stats.stopping import MAX_RUNS, Labels

log = logging.getLogger("success_rates")
MOST_NAMED = 5  # cells, in a line of progress


@dataclass(frozen=True)
class RaceRule(Race):
    name: str = ""
    id: str = ""  # a digest of the rule and the rivals, by which their banks find one another

    @classmethod
    def among(
        cls, rivals: Sequence[Experiment], name: str, runs: Any, margin: Any, alpha: Any
    ) -> Self:
        race, keys = Race(runs, margin, alpha), [rival.key for rival in rivals]
        if len(keys) < 2 or len(set(keys)) < len(keys):
            raise ValueError("a race needs two or more experiments or cells, all different")
        digest = hashlib.sha256(json.dumps([asdict(race), keys]).encode()).hexdigest()
        return cls(race.most_runs or MAX_RUNS, race.margin, race.alpha, name, digest[:12])

    def facts(self, labels: Labels) -> list[dict[str, Any]]:
        race = asdict(self) | {"cells": len(labels)}
        statuses = enumerate(self.decide(labels).status)
        return [{"race": race | {"place": place, "status": str(said)}} for place, said in statuses]

    def show_look(self, rivals: Sequence[Experiment], labels: Labels) -> None:
        """Tell the log of the latest look, and the terminal if there is one."""
        look, names = self.decide(labels).looks[-1], _short_names(rivals)
        others = [names[cell] for cell in look.survivors if cell != look.leader]
        if len(others) > MOST_NAMED:
            others[MOST_NAMED:] = [f"and {len(others) - MOST_NAMED:,} more"]
        rate = labels[look.leader][: look.runs].mean()
        line = f"{self.name}, {look.runs:,} runs: {names[look.leader]} leads with {rate:.0%}"
        line += f"; still in: {', '.join(others)}" if others else ", and has beaten the rest"
        log.debug(line)
        if sys.stderr.isatty():
            print(line, file=sys.stderr)


def _short_names(rivals: Sequence[Experiment]) -> list[str]:
    """The parts of their names in which they differ. Namesakes are numbered from 1."""
    names = [rival.name for rival in rivals]
    if len(set(names)) < len(names):
        return [f"{name} #{place}" for place, name in enumerate(names, 1)]
    parts = [name.split("+") for name in names]
    common = set(parts[0]).intersection(*parts)
    return ["+".join([part for part in name if part not in common] or name) for name in parts]

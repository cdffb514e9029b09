"""A summary's notes and warnings. Which tables are read does not change them."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from success_rates.summary import design
from success_rates.summary.results import Results
from success_rates.summary.success import SuccessOnTasks
from success_rates.wording import count, some

MOST_WARNINGS = 20  # about the files
_FEWER_PAIRS = "choose among them with --baseline or --within"


class SummaryWarning(UserWarning):
    """A doubt about the runs that were summarized, or a part of the summary that is left out."""


class Remarks:
    def __init__(self, results: Results) -> None:
        self._results = results
        self.warnings: list[str] = []
        for warning in _warnings(results):
            self.warn(warning)

    @cached_property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*self._results.table.notes, *_notes(self._results)]))

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            warnings.warn(message, SummaryWarning, stacklevel=_levels_to_the_caller())


def _warnings(results: Results) -> Iterator[str]:
    table, options, pairs = results.table, results.options, results.wanted_pairs
    yield from table.warnings[:MOST_WARNINGS]
    if len(table.warnings) > MOST_WARNINGS:
        yield f"and {len(table.warnings) - MOST_WARNINGS:,} more warnings"
    if "method" in options.given and results.success.method != options.method:
        yield "--method is not used, as its interval is for a fixed number of independent runs"
    if pairs > results.most_pairs:
        yield f"{pairs:,} pairs are over the limit of {results.most_pairs:,}; {_FEWER_PAIRS}"
    elif results.has_too_many_to_rank and results.rankings:
        yield (
            f"only success is compared, as the limit for the rest is {design.MOST_RANKED_PAIRS:,} "
            f"pairs, with {design.MOST_RANKED_RUNS:,} runs between them; {_FEWER_PAIRS}"
        )
    if options.margin and results.races:
        yield "--margin is not used for the cells of a race, which its own margin has decided"
    if options.population:
        timed = table.groups[table.groups["last_generation"].notna()]
        if timed.empty:
            yield "there is no effort table, as no file has the generations of success"
        elif (timed["population"] != options.population).any():
            yield "a bank's own population size is used in place of --population"


def _notes(results: Results) -> Iterator[str]:
    """What is left out of the tables, and why."""
    table, roles = results.table, results.roles
    if roles.undeclared_problems and len(roles.varying) > len(roles.target) + 1:
        column = roles.undeclared_problems[0]
        yield f"to compare groups only on the same {column}, add --within {column}"
    for race in results.fragments:
        cause = f"only {race.present} of its {race.cells} banks are here"
        cause = cause if race.present < race.cells else "other runs or successes are counted here"
        yield f"the decision of the race {race.name} is left out, as {cause}"
    if isinstance(success := results.success, SuccessOnTasks):
        has_task = pd.DataFrame(success.tried > 0).groupby(roles.problem)
        if (has_task.any() != has_task.all()).any(axis=None):
            yield "not every group has every task, so two are compared on the tasks that both have"
    is_counted = results.at_hardest_target[table.runs["group"]]
    for ranking in results.rankings:
        what = "times of success" if ranking.kind == "speed" else ranking.name
        if (absent := roles.name[~roles.name.isin(roles.name[ranking.known])].unique()).size:
            yield f"the tables and plots of {what} leave out {some(list(absent))}, for lack of any"
        elif missing := int((np.isnan(ranking.values) & is_counted).sum()):
            yield f"{what} is missing in {count(missing, 'run')}, and compared among the others"
        if len(ranking.pairs) < len(results.pairs):
            yield "fitness is compared only where both have one for the same problem and budget"
    has_fitness = table.runs["best_fitness"].notna().any()
    if has_fitness and len(results.pairs) and "fitness" not in (x.kind for x in results.rankings):
        yield (
            "fitness is not compared, as it is higher in successes than in failures: "
            "--target with --maximize says that higher is better"
        )
    unknown = table.runs["evaluations"].isna()
    if unknown.any() and not unknown.all():
        yield (
            f"an expected running time needs the {table.cost_unit} of every run, failed or not: "
            f"the first without them is at {table.source(int(unknown.argmax()))}"
        )


def _levels_to_the_caller() -> int:
    """A warning points at the user's own line, so that Python shows it again for another call."""
    callers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
    ours = str(Path(__file__).parents[1])
    return 1 + sum(1 for _ in takewhile(lambda file: file.startswith(ours), callers))

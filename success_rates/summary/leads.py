"""One line on a question that is asked of each problem: who has the clearest lead, and by what."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from success_rates.render import phrases
from success_rates.summary.design import outcomes, sides_of
from success_rates.summary.rankings import Ranking
from success_rates.summary.results import Results
from success_rates.wording import count, listing, some


class Line(NamedTuple):
    """A `claim` and the `rest` of its text. It is a finding if it tells of a clear lead."""

    claim: str
    rest: str = "."
    is_finding: bool = False

    def __str__(self) -> str:
        return self.claim + self.rest


class Lead(NamedTuple):
    """One group is clearly ahead of another, in this `row` of their table."""

    winner: int
    loser: int
    p_value: float
    row: int


def of_success(results: Results, over: Collection[str] = ()) -> Line | None:
    """The clearest lead on a single problem, for choice over an algorithm among `over`."""
    tests = results.comparisons

    def figure(lead: Lead, whose: str) -> str:
        rates = sorted(tests.iloc[lead.row][["first_rate", "second_rate"]], reverse=True)
        won, lost = phrases.percentages(*rates)
        return f"in {won} of {unit_of(results)} against {lost}{whose}"

    return _clearest(results, tests, lambda g: f"{_solves(results, g)} more often", figure, over)


def of_ranking(results: Results, ranking: Ranking) -> Line | None:
    tests, medians, question = ranking.tests, ranking.medians["median"], ranking.question
    unit = f" {ranking.name.removesuffix('s')}s" if question == "speed" else ""
    subject = {"speed": "speed", "fitness": "fitness"}.get(question, _in_words(ranking.name))
    sign = -1 if question == "fitness" and results.table.maximize else 1

    def does(group: int) -> str:
        if question == "speed":
            return f"{_solves(results, group)} sooner"
        if question == "fitness":
            return f"reaches a better fitness{place(results, [group])}"
        what = "smaller programs" if ranking.name == "best_size" else f"lower {ranking.name}"
        return f"has {what}{place(results, [group])}"

    def figure(lead: Lead, whose: str) -> str:
        won, lost, budgets = medians[lead.winner], medians[lead.loser], ranking.budgets
        is_fair = budgets is None or budgets[lead.winner] == budgets[lead.loser]
        if not (is_fair and math.isfinite(won) and sign * won < sign * lost):
            chance = 0.5 + abs(tests["superiority"].iloc[lead.row] - 0.5)
            return (
                f"run against run it wins {phrases.percentages(chance, 0.5)[0]}, with ties as half"
            )
        text = f"a median of {phrases.amount(won, lost)}{unit}"
        if math.isinf(lost) and question == "speed":
            return f"{text}, while half or more of {results.roles.label[lead.loser]}'s runs fail"
        return f"{text} against {phrases.amount(lost, won)}{whose}"

    if question == "speed" and not results.rates["successes"].any():
        return None
    if line := _clearest(results, tests, does, figure, (), by_target=question == "speed"):
        return line
    if tests.empty:
        if question != "measure" or len(medians) > 1:
            return None
        return Line(f"The median {subject} is {phrases.amount(medians.iloc[0])}")
    if question == "speed":
        medians = medians[medians.index.isin(hardest_reached(results))]
    shown = [phrases.amount(value) for value in sorted(medians)]
    claim = f"No difference in {subject} is clear"
    if results.roles.problem_label.nunique() > 1:
        return Line(f"{claim} on any {results.roles.problem_noun}")
    if not len(medians) or not np.isfinite(medians).all():
        return Line(claim)
    span = listing(shown) if len(shown) < 4 else f"from {shown[0]} to {shown[-1]}"
    at = f" to reach {target_of(results, medians.index[0])}" * bool(unit and results.roles.target)
    return Line(claim, f": the medians are {span}{unit}{at}.")


def _clearest(
    results: Results,
    tests: pd.DataFrame,
    does: Callable[[int], str],
    figure: Callable[[Lead, str], str],
    over: Collection[str],
    by_target: bool = True,
) -> Line | None:
    """The group with the most leads speaks for all. Leads over the baseline or `over` go first."""
    label, sides, won = results.roles.label.tolist(), sides_of(tests), outcomes(tests)
    by_winner: dict[int, list[Lead]] = defaultdict(list)
    for row, p in zip(np.flatnonzero(won), tests.get("p_value", won)[won != 0], strict=True):
        winner, loser = sides[row, :: won[row]].tolist()
        by_winner[winner].append(Lead(winner, loser, p, int(row)))
    if not by_winner:
        return None
    over = {*over} or {*results.roles.label[results.roles.algorithm == results.roles.baseline]}

    def merit(leads: list[Lead]) -> tuple[bool, int, float, bool]:
        is_news = any(label[lead.loser] in over for lead in leads)
        is_hardest = results.at_hardest_target[leads[0].winner]
        return is_news, len(leads), -max(lead.p_value for lead in leads), is_hardest

    told = max(by_winner.values(), key=merit)
    winner, closest = told[0].winner, max(told, key=lambda lead: lead.p_value)
    losers, rivals = [label[lead.loser] for lead in told], (sides == winner).any(axis=1).sum()
    whom = listing(losers) if len(told) < 4 else f"{len(told)} of the {rivals} others"
    whom = f"all {rivals} others" if 4 <= len(told) == rivals else whom
    differ = len({figure(lead, "") for lead in (closest, *told[:3])}) > 1 or len(told) > 3
    rest = f": {figure(closest, f' for {label[closest.loser]}' * differ)}."

    # Where else the same two meet, so that one problem does not pass for all.
    others = [lead for leads in by_winner.values() for lead in leads if lead.winner != winner]
    two, problem = (label[winner], label[closest.loser]), results.roles.problem_label
    same = [x for x in others if (label[x.winner], label[x.loser]) == two and len(told) == 1]
    opposite = [x for x in others if (label[x.loser], label[x.winner]) == two]
    if same:
        where = place(results, [x.winner for x in same], by_target, problem[winner])
        rest += f" It is also ahead{where}."
    if opposite:
        where = place(results, [x.winner for x in opposite], by_target)
        rest += f" But {two[1]} is ahead of it{where}."
    if more := len(others) - len(same) - len(opposite):
        rest += f" There {'are' if more > 1 else 'is'} {count(more, 'more such lead')}."
    return Line(f"{label[winner]} {does(winner)} than {whom}", rest, True)


def place(
    results: Results, groups: Sequence[int], by_target: bool = False, named: str | None = None
) -> str:
    """As " on Sphere and Jump (target 10)", or nothing if there is only one place."""
    roles, all_targets = results.roles, results.table.targets
    targets: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        targets[roles.problem_label[group]].append(target_of(results, group))
    places = list(targets)
    if by_target and len(all_targets) > 1:
        for index, (problem, reached) in enumerate(targets.items()):
            at = f"target{'s' * (len(reached) > 1)} {some(reached)}"
            is_all = len(reached) + (problem == named) == len(all_targets)
            at = "every target" if is_all else at
            places[index] = f"{problem} ({at})" if problem else at
    word = "on" if any(targets) and roles.has_named_problems else "at"
    return f" {word} {some(places, 3)}" if any(places) else ""


def target_of(results: Results, group: int) -> str:
    return f"{results.table.groups['target'][group]:.15g}"


def unit_of(results: Results) -> str:
    return "runs" if results.table.tasks is None else "trials"


def hardest_reached(results: Results) -> pd.Index:
    """The groups of the hardest target that any run reached, or else of the easiest."""
    groups, maximize = results.table.groups, results.table.maximize
    if not results.table.targets:
        return groups.index
    reached = groups["target"][groups["successes"] > 0].tolist()
    target = (max if maximize == bool(reached) else min)(reached or groups["target"])
    return groups.index[groups["target"] == target]


def _solves(results: Results, group: int) -> str:
    where = place(results, [group])
    if len(results.table.targets) > 1:
        return f"reaches {target_of(results, group)}{where}"
    return f"solves{where[3:]}" if where.startswith(" on ") else f"succeeds{where}"


def _in_words(measure: str) -> str:
    return "program size" if measure == "best_size" else measure

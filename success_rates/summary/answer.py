"""A summary's answer: a short line for each question, which one of its tables bears out."""

import pandas as pd

from success_rates.render.phrases import conjugated, percentages, share
from success_rates.stats.race import Status
from success_rates.summary import leads, provenance
from success_rates.summary.comparisons import THESE
from success_rates.summary.design import sides_of
from success_rates.summary.leads import Line
from success_rates.summary.races import Replay
from success_rates.summary.results import Results
from success_rates.summary.standing import Standing, opened
from success_rates.wording import count, some

MOST_RACES = 6  # that get a line each


def answer(results: Results) -> list[Line]:
    """The lines with a finding come first, after a race's decision."""
    decisions = [_of_race(results, race) for race in results.races[:MOST_RACES]]
    if more := len(results.races) - len(decisions):
        decisions.append(Line(f"The decision has {count(more, 'more race')}"))
    lines = _beside_races(results) if results.races else _of_success(results)
    if results.races:
        decisions.append(Line(provenance.success_note(results), ""))
    lines += filter(None, (leads.of_ranking(results, ranking) for ranking in results.rankings))
    lines = decisions + sorted(lines, key=lambda line: not line.is_finding)
    if filters := provenance.filters(results):
        lines.append(Line(f"This counts only the runs where {filters}"))
    return lines


def _of_success(results: Results) -> list[Line]:
    roles, hardest = results.roles, leads.hardest_reached(results)
    is_overall = roles.problem_label.nunique() > 1 and len(results.overall)
    tests = results.overall if is_overall else results.comparisons
    if tests.empty or not results.rates["successes"].any():
        return [_without_comparison(results, hardest)]
    tests, scope = _at_clearest_target(results, tests)
    if is_overall:
        scope += f"over the {count(roles.problem_label.nunique(), roles.problem_noun)}, "
    lines, standing = _standings(results, tests, scope), Standing(results, tests)
    if (margin := results.options.margin) and tests["lower"].notna().all():
        lines.append(standing.margin_line(opened(scope), margin))
    if is_overall:
        alone = leads.of_success(results, standing.winners)
        lines.append(alone or Line(f"No single {roles.problem_noun} shows a clear lead in success"))
    elif len(results.pass_at_comparisons):
        for trials, rows in results.pass_at_comparisons.groupby("trials", sort=False):
            lines += _standings(results, *_at_clearest_target(results, rows), int(str(trials)))
    return lines


def _at_clearest_target(results: Results, tests: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows of the target with the least p, and the words for it. Of equals, the hardest."""
    if len(results.table.targets) < 2:
        return tests, ""
    groups = sides_of(tests)[:, 0]
    clearest = groups[tests["p_value"] == tests["p_value"].min()]
    group = max(clearest, key=leads.hardest_reached(results).__contains__)
    targets = results.table.groups["target"].to_numpy()
    why = "where the lead is clearest" if tests["significant"].any() else "as at the others"
    words = f"at the target {leads.target_of(results, group)}, {why}, "
    return tests[targets[groups] == targets[group]], words


def _standings(results: Results, tests: pd.DataFrame, scope: str, trials: int = 1) -> list[Line]:
    """With tasks, both what holds on these and what holds on others like them."""
    general = Standing(results, tests, trials)
    if "these_lower" not in tests:
        return [general.line(scope + "on tasks like these, " * (results.table.tasks is not None))]
    these = Standing(results, tests.assign(**{n: tests[f"these_{n}"] for n in THESE}), trials)
    tasks = (
        f"these {tests['tasks'].max():,} tasks" if tests["tasks"].nunique() == 1 else "these tasks"
    )
    if general.pairs["significant"].equals(these.pairs["significant"]) and general.winners:
        return [general.line(f"{scope}on {tasks} and on others like them, ")]
    return [these.line(f"{scope}on {tasks}, "), general.line(f"{scope}on other tasks like these, ")]


def _without_comparison(results: Results, groups: pd.Index) -> Line:
    rates = results.rates.loc[groups]
    top = rates.sort_values(["rate", "upper"]).iloc[-1]
    rate, lower, upper = percentages(top["rate"], top["lower"], top["upper"])
    figure, rest = f"{rate}, or {share(top['successes'], top['runs'])}", f"{lower} to {upper}"
    if "these_lower" in top:
        these = " to ".join(percentages(top["these_lower"], top["these_upper"]))
        figure = f"{rate}, over {count(top['tasks'], 'task')}"
        rest = f"{these} on these tasks, and from {rest} on others like them"
    if len(rates) == 1:
        claim, whose = f"the success rate is {figure}", "The"
    elif top["successes"]:
        claim = f"no two groups were compared, and {top['group']} has the highest rate: {figure}"
        whose = "Its"
    else:
        claim, whose = f"none of the {rates['runs'].sum():,} runs succeeded", "A group's"
    if len(results.table.targets) > 1:
        claim = f"at the target {leads.target_of(results, groups[0])}, {claim}"
    return Line(opened(claim), f". {whose} true rate may be anywhere from {rest}.")


def _of_race(results: Results, race: Replay) -> Line:
    last, label = race.last, results.roles.label
    left = last.index[last["status"] != Status.BEATEN]
    names, status = some([*label[left]], 5), last["status"].iloc[0]
    outcome = {
        Status.BEST: f"{names} succeeds most often",
        Status.LEVEL: f"{names} are level, within {100 * (race.rule.margin or 0):g} points",
        Status.UNDECIDED: f"the race between {names} is undecided",
    }[status]
    where = leads.place(results, [last.index[0]]).strip()
    claim = f"{opened(where)}, {outcome}" if where else outcome
    claim = opened(claim) if status == Status.UNDECIDED else claim
    runs, (first, second) = last["runs"].iloc[0], last.index[:2]
    won, lost = (
        int(results.table.groups["banks"][g][0]["labels"][:runs].sum()) for g in (first, second)
    )
    rest = f": after {count(runs, 'run')} each, {label[first]} had succeeded in {won:,} and "
    rest += f"{label[second]} in {lost:,}."
    if beaten := [*label[last.index.difference([*left, second])]]:
        rest += f" {conjugated(beaten, 'drop{s}')} out, clearly behind."
    return Line(claim, rest, status == Status.BEST)


def _beside_races(results: Results) -> list[Line]:
    """The groups that no race has decided on, and the comparisons across races."""
    names = results.roles.name_without_target
    raced = names.isin(results.decision["group"])
    lines = []
    if len(others := results.rates[~raced & results.at_hardest_target]):
        shares = (
            f"{names[group]} ({share(k, n)})"
            for group, k, n in others[["successes", "runs"]].itertuples()
        )
        lines.append(Line(f"The decision does not cover {some(list(shares), 3)}"))
    if len(results.comparisons):
        lines.append(leads.of_success(results) or Line("Beyond it, no lead in success is clear"))
    return lines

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
    lines, standing = _standings(results, tests, scope), Standing(results, tests, scope)
    if (margin := results.options.margin) and tests["lower"].notna().all():
        lines.append(standing.margin_line(margin))
    if is_overall:
        alone = leads.of_success(results, standing.winners)
        lines.append(alone or Line(f"No single {roles.problem_noun} shows a clear lead in success"))
    elif len(results.pass_at_comparisons):
        for trials, rows in results.pass_at_comparisons.groupby("trials", sort=False):
            rows, scope = _at_clearest_target(results, rows)
            lines += _standings(results, rows, f"{scope}given {trials} trials of each task, ")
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


def _standings(results: Results, tests: pd.DataFrame, scope: str) -> list[Line]:
    """With tasks, both what holds on these and what holds on others like them."""
    if "these_lower" not in tests:
        scope += "on tasks like these, " * (results.table.tasks is not None)
        return [Standing(results, tests, scope).line()]
    sizes = tests["tasks"].unique()
    these = f"{scope}on these {count(sizes[0], 'task') if len(sizes) == 1 else 'tasks'}"
    if tests["significant"].equals(tests["these_significant"]) and tests["significant"].any():
        return [Standing(results, tests, f"{these} and on others like them, ").line()]
    on_these = tests.assign(**{name: tests[f"these_{name}"] for name in THESE})
    return [
        Standing(results, on_these, f"{these}, ").line(),
        Standing(results, tests, f"{scope}on other tasks like these, ").line(),
    ]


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
    names, status, runs = some([*label[left]], 5), last["status"].iloc[0], last["runs"].iloc[0]
    claim = {
        Status.BEST: f"{names} succeeds most often",
        Status.LEVEL: f"{names} are level, within {100 * (race.rule.margin or 0):g} points",
        Status.UNDECIDED: f"The race between {names} is undecided",
    }[status]
    if where := leads.place(results, [last.index[0]]).strip():
        claim = f"{opened(where)}, {claim.replace('The race', 'the race', 1)}"
    banks = results.table.groups["banks"]
    solved = [f"{banks[group][0]['labels'][:runs].sum():,}" for group in last.index]
    rest = f": after {count(runs, 'run')} each, "
    if status == Status.BEST:
        return Line(
            claim,
            f"{rest}{solved[0]} successes against {solved[1]} for {label[last.index[1]]}.",
            True,
        )
    rest += f"they have {some(solved[: len(left)], 5)} successes."
    if beaten := [*label[last.index.difference(left)]]:
        rest += f" {conjugated(beaten, 'fall{s}')} clearly behind."
    return Line(claim, rest)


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

"""A summary's answer: a short line for each question, which one of its tables bears out."""

import math

from success_rates.render.phrases import amount, conjugated, percentages, share
from success_rates.stats.race import Status
from success_rates.summary import provenance
from success_rates.summary.design import Question
from success_rates.summary.leads import Leads, Line
from success_rates.summary.races import Replay
from success_rates.summary.results import Results
from success_rates.wording import count, some

MOST_RACES = 6  # that get a line each


def answer(results: Results) -> list[Line]:
    """The lines with a finding come first, after a race's decision."""
    is_solved = results.table.groups["successes"].any()
    lines = _of_success(results) if is_solved or results.races else [_of_rates(results)]
    for question in (*results.passes, *results.rankings):
        if question.kind in ("fitness", "measure") or (is_solved and question.kind != "success"):
            lines += _of_question(question)
    lines.sort(key=lambda line: not line.is_finding)
    if results.races:
        decisions = [_of_race(results, race) for race in results.races[:MOST_RACES]]
        if more := len(results.races) - len(decisions):
            decisions.append(Line(f"The decision has {count(more, 'more race')}"))
        lines = [*decisions, Line(provenance.success_note(results), ""), *lines]
    if legend := results.roles.legend:
        lines.append(Line(f"The groups are named by their {legend}"))
    if filters := provenance.filters(results):
        lines.append(Line(f"This counts only the runs where {filters}"))
    return lines


def _of_question(question: Question) -> list[Line]:
    if len(question.tests):
        leads = Leads(question)
        return [leads.finding() or leads.no_finding()]
    if len(question.estimates) > 1 or question.statistic != "median":
        return []
    median, name = question.estimates["median"].iloc[0], question.name
    if question.kind != "speed":
        return [Line(f"The median {name} is {amount(median)}")]
    time = f"{amount(median)} {name.removesuffix('s')}s"
    return [Line(f"Half of the runs succeed within {time}")] if math.isfinite(median) else []


def _of_success(results: Results) -> list[Line]:
    """The verdict over all problems goes before that on any one."""
    roles, lines = results.roles, []
    if results.races:
        others = ~roles.name.isin(results.decision["group"]) & results.at_hardest_target
        counts = results.table.groups[["successes", "runs"]][others].itertuples()
        if shares := [f"{roles.name[group]} ({share(k, n)})" for group, k, n in counts]:
            lines.append(Line(f"The decision does not cover {some(shares, 3)}"))
    if results.success.tests.empty:
        return lines if results.races else [_of_rates(results)]
    leads = by_problem = Leads(results.success)
    line = by_problem.finding()
    if roles.problem_label.nunique() > 1 and not results.races:
        leads = Leads(results.overall)
        if line:
            against = f" from {leads.baseline}" if leads.baseline else ""
            line = line._replace(rest=f"{line.rest} Overall, no difference{against} is clear.")
        line = leads.finding(by_problem) or line
    if line is None and results.races:
        return [*lines, Line("Beyond the decision, no difference in success is clear")]
    lines.append(line or leads.no_finding())
    if results.options.margin and not results.races:
        lines.append(leads.within_margin(results.options.margin))
    return lines


def _of_rates(results: Results) -> Line:
    """Where nothing is compared: the highest rate, at the hardest target that any run reached."""
    rates, is_reached = results.rates, (results.rates["successes"] > 0).to_numpy()
    hardness = results.hardness[is_reached].max(initial=results.hardness.min())
    rates = rates[results.hardness == hardness]
    top = rates.sort_values(["rate", "upper"]).iloc[-1]
    rate, lower, upper = percentages(top["rate"], top["lower"], top["upper"])
    figure, rest = f"{rate}, or {share(top['successes'], top['runs'])}", f"{lower} to {upper}"
    if "these_lower" in top:
        these = " to ".join(percentages(top["these_lower"], top["these_upper"]))
        figure = f"{rate}, over {count(top['tasks'], 'task')}"
        rest = f"{these} on these tasks, and from {rest} on others like them"
    if len(rates) == 1:
        claim, whose = f"The success rate is {figure}", "The"
    elif top["successes"]:
        claim = f"No two groups were compared, and {top['group']} has the highest rate: {figure}"
        whose = "Its"
    else:
        claim, whose = f"None of the {rates['runs'].sum():,} runs succeeded", "A group's"
    if len(results.table.targets) > 1:
        claim += f", at the target {results.roles.keys['target'][rates.index[0]]}"
    return Line(claim, f". {whose} true rate may be anywhere from {rest}.")


def _of_race(results: Results, race: Replay) -> Line:
    last, label = race.last, results.roles.label
    left = last.index[last["status"] != Status.BEATEN]
    names, status, runs = some([*label[left]], 5), last["status"].iloc[0], last["runs"].iloc[0]
    problem = results.roles.problem_label[left[0]]
    claim = (f"On {problem}, " if problem else "") + {
        Status.BEST: f"{names} succeeds most often",
        Status.LEVEL: f"{names} are level, within {100 * (race.rule.margin or 0):g} points",
        Status.UNDECIDED: f"{names} are not yet told apart",
    }[status]
    banks = results.table.groups["banks"]
    solved = [f"{banks[group][0]['labels'][:runs].sum():,}" for group in last.index]
    rest = f": after {count(runs, 'run')} each, "
    if status == Status.BEST:
        rest += f"{solved[0]} successes against {solved[1]} for {label[last.index[1]]}."
        return Line(claim, rest, True)
    rest += f"they have {some(solved[: len(left)], 5)} successes."
    if beaten := [*label[last.index.difference(left)]]:
        rest += f" {conjugated(beaten, 'fall{s}')} clearly behind."
    return Line(claim, rest)

"""One line on a question: who has the clearest lead and by how much, or that nobody has one."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from success_rates.render.phrases import amount, conjugated, percentages, points
from success_rates.stats.comparison import is_significant
from success_rates.summary.design import Question, sides_of
from success_rates.wording import count, listing, some

_PLACE = ["problem", "target"]


class Line(NamedTuple):
    """A `claim` and the `rest` of its text. It is a finding if it tells of a clear lead."""

    claim: str
    rest: str = "."
    is_finding: bool = False

    def __str__(self) -> str:
        return self.claim + self.rest


class Leads:
    """What the tests of a question say. "Clear" always means significant.

    All pairs share one alpha, so a verdict also holds for a leader that is picked by its results.
    `sides` has each test twice, as each of its groups sees it, and `clear` the leads among them.
    A lead is `general` if it also holds on other tasks or problems like these.
    """

    def __init__(self, question: Question) -> None:
        design, roles, tests = question.design, question.design.roles, question.tests
        self.question, self.roles, labels = question, roles, roles.label.to_numpy()
        self.baseline = next(iter(labels[roles.algorithm == roles.baseline]), None)
        self.is_overall, self.has_tasks = question.kind == "overall", design.table.tasks is not None
        self.on_these = bool("these_significant" in tests and tests["these_significant"].any())
        by_target = len(design.table.targets) > 1 and question.kind not in ("fitness", "measure")
        (first, second), lead = sides_of(tests).T, tests[question.effect] - question.null
        general = tests["significant"] if self.on_these else np.nan
        if self.is_overall and roles.has_named_problems and not design.pairing.anytime:
            agrees = lead * (tests["ahead"] - tests["behind"]) > 0
            general = agrees & is_significant(tests["p_problems_adjusted"], design.alpha)
        values = [tests[f"{side}_{question.statistic}"] for side in ("first", "second")]
        forth = tests[["lower", "upper"]].assign(
            who=labels[first],
            rival=labels[second],
            value=values[0],
            rival_value=values[1],
            lead=lead,
            problem="" if self.is_overall else roles.problem_label.to_numpy()[first],
            target=roles.keys["target"].to_numpy()[first] if by_target else "",
            hardness=design.hardness[first],
            evidence=-tests["these_p_value" if self.on_these else "p_value"],
            is_clear=tests["these_significant" if self.on_these else "significant"],
            general=general,
        )
        back = forth.assign(who=labels[second], rival=labels[first], lead=-lead)
        back = back.assign(value=values[1], rival_value=values[0])
        back = back.assign(lower=-tests["upper"], upper=-tests["lower"])
        self.sides = pd.concat([forth, back], ignore_index=True)
        self.clear = self.sides[self.sides["is_clear"] & (self.sides["lead"] > 0)]

    def finding(self, by_problem: "Leads | None" = None) -> Line | None:
        """Of the group with the most leads in one place, if possible one ahead of the baseline.

        For an overall lead, `by_problem` tells where the leader is behind all the same.
        """
        sides, clear = self.sides, self.clear
        if clear.empty:
            return None
        leaders = clear.assign(news=clear["rival"] == self.baseline).groupby(["who", *_PLACE])
        merits = leaders.agg({"news": "any", "rival": "size", "evidence": "min", "hardness": "max"})
        told = leaders.get_group(_greatest(merits))
        closest, losers = told.iloc[told["lead"].argmin()], told["rival"].tolist()
        who, here = closest["who"], sides[(sides[_PLACE] == closest[_PLACE]).all(axis=1)]
        rivals = here[here["who"] == who].sort_values("lead", kind="stable")["rival"].tolist()
        whom = listing(losers)
        if len(losers) > 3:
            whom = f"{'all' if len(losers) == len(rivals) else f'{len(losers)} of the'} "
            whom += f"{len(rivals)} others"
        is_alike = len(losers) < 4 and told["rival_value"].nunique(dropna=False) == 1
        rest = [f": {self._figure(closest, '' if is_alike else closest['rival'])}."]
        if told["general"].notna().all():
            holds = "should hold" if told["general"].all() else "is not shown"
            noun = "task" if self.on_these else self.roles.problem_noun
            rest.append(f"That {holds} for other {noun}s like these.")
        if self.baseline is None and (level := [name for name in rivals if name not in losers]):
            rest.append(f"{conjugated(level, 'do{es}')} not clearly fall behind it.")
        if by_problem is None:
            same = clear[(clear["who"] == who) & clear["rival"].isin(losers)].drop(told.index)
            if len(same := same[same.groupby(_PLACE)["rival"].transform("size") == len(told)]):
                rest.append(f"It also leads{self._places(same)}.")
        everywhere = (by_problem or self).clear
        if len(behind := everywhere[everywhere["rival"] == who]):
            rival = behind["who"].value_counts().idxmax()
            rest.append(
                f"But {rival} is ahead of it{self._places(behind[behind['who'] == rival])}."
            )
        if self.baseline in losers and len(here) == len(sides):  # all else fits into the line
            for word, side, other in (
                ("also ahead of", "who", "rival"),
                ("behind", "rival", "who"),
            ):
                if names := [x for x in clear[side][clear[other] == self.baseline] if x != who]:
                    verb = "are" if len(names) > 1 else "is"
                    rest.append(f"{some(names, 3)} {verb} {word} {self.baseline}.")
        return Line(f"{self._scope()}{who} {self._does(told)} than {whom}", " ".join(rest), True)

    def no_finding(self) -> Line:
        """With the widest gap as its figure. Of equal gaps, that at the hardest reached target."""
        sides, question, is_rate = self.sides, self.question, self.question.statistic == "rate"
        merits = sides.assign(is_reached=sides["value"] != (0 if is_rate else math.inf))
        row = sides.loc[[_greatest(merits[["lead", "is_reached", "hardness"]].round(12))]]
        subjects = {"measure": question.name, "pass_at": question.name, "overall": "success"}
        subject, widest = subjects.get(question.kind, question.kind), row.iloc[0]
        claim = f"No difference in {'program size' if subject == 'best_size' else subject}"
        claim += f" from {self.baseline} is clear" if self.baseline else " is clear"
        if self.is_overall or sides["problem"].any():
            claim += f"{', overall or' if self.is_overall else ''} on any {self.roles.problem_noun}"
        claim += " at any target" if sides["target"].any() else ""
        if "these_significant" in question.tests:
            claim += ", on these tasks or on others like them"
        elif self.has_tasks:
            claim += ", on tasks like these"
        rest, where = ":", self._places(row)
        if len(sides) > 2 and widest["lead"] > 0:
            rest = f", not even{where}:" if where else ": at the widest gap,"
        elif where:
            rest = f":{where},"
        rest += f" {self._figure(widest, widest['rival'], widest['who'])}."
        if len(sides) == 2 and is_rate:
            low, high = points(-widest["lower"]), points(widest["upper"])
            rest += f" {widest['who']} may be anywhere from {low} points behind to {high} ahead."
        return Line(claim, rest)

    def within_margin(self, margin: float) -> Line:
        """Who is shown to lose less than the margin, against the baseline or else the leader."""
        sides, limit, scope = self.sides, f"{100 * margin:.12g} points", self._scope(False)
        by_rival = sides.groupby("rival", sort=False)
        against, least = self.baseline or by_rival["lead"].mean().idxmin(), by_rival["lower"].min()
        if len(least) == 2 and least.min() > -margin:
            names = listing(sides["who"].unique())
            return Line(f"{scope}{names} succeed equally often, to within {limit}")
        loss = -sides[sides["rival"] == against].groupby("who", sort=False)["lower"].min()
        safe, unsafe = [*loss.index[loss < margin]], [*loss.index[loss >= margin]]
        doubt = unsafe and f"{some(unsafe, 3)} may lose up to {points(loss.max(), margin)} points"
        if not safe:
            claim = f"{scope}{doubt} of success against {against}"
            return Line(claim, f", so a loss of under {limit} is not shown.")
        claim = f"{scope}{conjugated(safe, 'lose{s}')} under {limit} of success against {against}"
        return Line(claim, f", if any. But {doubt}." if doubt else ", if any.")

    def _scope(self, may_be_these: bool = True) -> str:
        """What opens a claim that is about more than one problem or task."""
        scope, problems, noun = "", self.roles.problem_label.nunique(), self.roles.problem_noun
        if self.is_overall and (self.question.tests["problems"] == problems).all():
            scope = f"over the {count(problems, noun)}, "
        elif self.is_overall:
            scope = f"over the {noun}s that both have, "
        if self.has_tasks:
            scope += (
                "on these tasks, " if self.on_these and may_be_these else "on tasks like these, "
            )
        if self.question.kind == "pass_at":
            scope += f"given {self.question.name.removeprefix('pass@')} trials of each, "
        return scope[:1].upper() + scope[1:]

    def _does(self, told: pd.DataFrame) -> str:
        kind, name, target = self.question.kind, self.question.name, told["target"].iloc[0]
        where = self._places(told.assign(target=""))
        if kind == "fitness":
            return f"reaches a better fitness{where}"
        if kind == "measure":
            return f"has {'smaller programs' if name == 'best_size' else f'lower {name}'}{where}"
        does = f"solves{where[3:]}" if where.startswith(" on ") else f"succeeds{where}"
        does = f"reaches the target {target}{where}" if target else does
        return f"{does} {'sooner' if kind == 'speed' else 'more often'}"

    def _figure(self, side: pd.Series, rival: str, who: str = "") -> str:
        """Both sides' numbers. It names `who` and `rival` only where they are given."""
        question, value, other = self.question, side["value"], side["rival_value"]
        whose = rival and f" for {rival}"
        if question.statistic == "rate":
            unit = "tasks" if question.kind == "pass_at" else "trials" if self.has_tasks else "runs"
            first, second = percentages(value, other)
            return f"{who and f'{who} succeeds '}in {first} of {unit} against {second}{whose}"
        is_higher_better = question.kind == "fitness" and question.design.table.maximize
        shows_lead = value > other if is_higher_better else value < other
        if not (math.isfinite(value) and (shows_lead or not side["is_clear"])):
            chance, whom = percentages(0.5 + side["lead"], 0.5)[0], rival and f" with {rival}"
            return f"{who or 'it'} wins {chance} of run-to-run contests{whom}, with ties as half"
        unit = f" {question.name.removesuffix('s')}s" if question.kind == "speed" else ""
        text = f"{who and f'{who} has '}a median of {amount(value, other)}{unit}"
        if math.isinf(other) and unit:
            return f"{text}, while {side['rival']} fails in half or more of its runs"
        return f"{text} against {amount(other, value)}{whose}"

    def _places(self, sides: pd.DataFrame) -> str:
        """As " on Sphere (target 10) and Jump (targets 1 and 10)". Empty if there is but one."""
        places = []
        for problem, targets in sides.groupby("problem", sort=False)["target"].unique().items():
            at = f"target{'s' * (len(targets) > 1)} {some([*targets], 4)}" if any(targets) else ""
            places.append(f"{problem} ({at})" if problem and at else problem or at)
        word = "on" if sides["problem"].any() and self.roles.has_named_problems else "at"
        return f" {word} {some(places, 3)}" if any(places) else ""


def _greatest(merits: pd.DataFrame) -> object:
    """The index of the best row, where an earlier column counts before a later one."""
    return merits.sort_values([*merits], ascending=False).index[0]

"""One line on success as a whole: who is best, or who differs from the baseline."""

import pandas as pd

from success_rates.render.phrases import conjugated, percentages, points
from success_rates.stats.comparison import is_significant
from success_rates.summary.design import sides_of
from success_rates.summary.leads import Line, unit_of
from success_rates.summary.results import Results
from success_rates.wording import some

_OPPOSITES = {"first": "second", "first_rate": "second_rate", "lower": "upper", "ahead": "behind"}


class Standing:
    """What one table of differences says, at one target. "Clearly" always means significant.

    The family has all pairs, so its verdicts also hold for a leader that is picked by its results.
    `pairs` has each comparison in both directions, with `first` and `second` as labels.
    `scope` opens each sentence, as "over the 6 problems, " does.
    """

    def __init__(self, results: Results, tests: pd.DataFrame, scope: str = "") -> None:
        self.results, self.scope, roles = results, opened(scope), results.roles
        first, second = (roles.label.array.take(side) for side in sides_of(tests).T)
        forth = tests.assign(first=first, second=second, difference=tests["difference"].round(12))
        back = forth.rename(columns=_OPPOSITES | {b: a for a, b in _OPPOSITES.items()})
        back[["difference", "lower", "upper"]] *= -1
        self.pairs = pairs = pd.concat([forth, back], ignore_index=True)
        pairs["leads"] = pairs["significant"] & (pairs["difference"] > 0)
        self.names, self.winners = [*pairs["first"].unique()], {*pairs["first"][pairs["leads"]]}
        self.baseline = None if roles.baseline is None else str(second[0])
        deficits = (pairs["difference"] < 0).groupby(pairs["first"], sort=False).mean()
        self.leader = str(deficits.idxmin())
        self.unit = "tasks" if "trials" in tests else unit_of(results)

    def line(self) -> Line:
        if self.baseline is not None and len(self.names) > 2:
            return self._against_baseline(self.baseline)
        leader, rows = self.leader, self._of(self.leader, "first")
        beaten, field = rows[rows["leads"]], f"the {self.results.roles.algorithms_in_words}"
        closest = (beaten if len(beaten) else rows).iloc[0]
        other, figure = closest["second"], self._figure(closest)
        if len(self.names) == 2 and len(beaten):
            claim = f"{self.scope}{leader} succeeds more often than {other}"
            return Line(claim, f": {figure}.{self._elsewhere(rows)}", True)
        if len(self.names) == 2:
            width = closest["upper"] - closest["lower"]
            low, high = (points(abs(closest[end]), width) for end in ("lower", "upper"))
            claim = f"{self.scope}neither {leader} nor {other} clearly succeeds more often"
            rest = f": {figure}. {leader} may be anywhere from {low} points behind to {high} ahead."
            return Line(opened(claim), rest)
        if len(beaten) == len(self.names) - 1:
            claim = f"{self.scope}{leader} succeeds most often of {field}"
            return Line(claim, f": {figure} for {other}, the next.{self._elsewhere(rows)}", True)
        if beaten.empty:
            claim = opened(f"{self.scope}none of {field} is clearly best")
            return Line(claim, f": {leader} succeeds {figure} for {other}.")
        losers = [*beaten["second"]]
        rivals = [
            x for x in dict.fromkeys([*rows["second"], *self.names]) if x not in (leader, *losers)
        ]
        whom = (
            some(losers)
            if len(losers) < 4
            else f"{len(losers)} of the {len(self.names) - 1} others"
        )
        rest = f": {figure}{f' for {other}' * (len(losers) > 1)}. But it is not clearly ahead of "
        claim = f"{self.scope}{leader} succeeds more often than {whom}"
        return Line(claim, f"{rest}{some(rivals, 3)}, so none of {field} is clearly best.", True)

    def margin_line(self, margin: float) -> Line:
        """Who is shown to lose less than the margin: against the baseline, or else the leader."""
        against, limit = self.baseline or self.leader, f"{100 * margin:.12g} points"
        rows = self._of(against, "second")
        if len(rows) == 1 and rows["equivalent"].all():
            claim = f"{self.scope}{rows['first'].iloc[0]} and {against} succeed equally often"
            return Line(f"{claim}, to within {limit}", ".", True)
        if len(rows) == 1 and self.baseline is None and rows["upper"].iloc[0] < margin:
            against = rows["first"].iloc[0]  # only the leader is shown to keep up with the other
            rows = self._of(against, "second")
        safe = rows["lower"] > -margin
        unsafe, worst = (
            some([*rows["first"][~safe]] or [""], 5),
            points(-rows["lower"].min(), 1, margin),
        )
        doubt = f"{unsafe} may lose up to {worst} points of success against {against}"
        if not safe.any():
            return Line(f"{self.scope}{doubt}", f", so a loss of under {limit} is not shown.")
        claim = f"{conjugated([*rows['first'][safe]], 'lose{s}')} under {limit} of success"
        rest = f", if any.{f' But {doubt}.' * (not safe.all())}"
        return Line(f"{self.scope}{claim} against {against}", rest, True)

    def _against_baseline(self, baseline: str) -> Line:
        """The others never meet, so none of them is called best."""
        rows, clauses = self._of(baseline, "second"), []
        behind = rows["significant"] & ~rows["leads"]
        for word, side in {"more": rows[rows["leads"]][::-1], "less": rows[behind]}.items():
            if names := [*side["first"]]:
                claim = (
                    f"{conjugated(names, 'succeed{s}')} {word} often than the baseline {baseline}"
                )
                figure = f"{names[0]} " * (len(names) > 1) + self._figure(side.iloc[0])
                clauses.append(Line(claim, f": {figure}."))
        if not clauses:
            rates = rows["first_rate"]
            low, high, base = percentages(rates.min(), rates.max(), rows["second_rate"].mean())
            span = low if low == high else f"{low} to {high}"
            claim = f"{self.scope}none clearly differs in success from the baseline {baseline}"
            return Line(opened(claim), f": they succeed in {span} of {self.unit} against {base}.")
        rest = " ".join([clauses[0].rest, *map(str, clauses[1:])])
        if level := [*rows["first"][~rows["significant"]]]:
            rest += f" {conjugated(level, 'do{es}')} not clearly differ."
        return Line(self.scope + clauses[0].claim, rest, True)

    def _of(self, name: str, side: str) -> pd.DataFrame:
        """One's comparisons with the others, from the least difference to the greatest."""
        return self.pairs[self.pairs[side] == name].sort_values("difference", kind="stable")

    def _figure(self, pair: pd.Series) -> str:
        first, second = percentages(pair["first_rate"], pair["second_rate"])
        return f"in {first} of {self.unit} against {second}"

    def _elsewhere(self, rows: pd.DataFrame) -> str:
        """Whether the leader's lead over these problems can be expected on others."""
        roles, p = self.results.roles, rows.get("p_problems_adjusted")
        if p is None or p.isna().any() or not roles.has_named_problems:
            return ""
        holds = (
            is_significant(p.max(), self.results.alpha) and (rows["ahead"] > rows["behind"]).all()
        )
        verdict = "should hold" if holds else "is not shown"
        return f" That {verdict} for other {roles.problem_noun}s like these."


def opened(text: str) -> str:
    """As the start of a sentence. It must begin with our words, and not with a group's name."""
    return text[:1].upper() + text[1:]

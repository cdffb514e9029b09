"""One line on success as a whole: who is best, or who differs from the baseline."""

import numpy as np
import pandas as pd

from success_rates.render.phrases import conjugated, percentages, points
from success_rates.stats.comparison import is_significant
from success_rates.summary.design import sides_of
from success_rates.summary.leads import Line, unit_of
from success_rates.summary.results import Results
from success_rates.wording import some


class Standing:
    """What one table of differences says, at one target. "Clearly" always means significant.

    The family has all pairs, so its verdicts also hold for a leader that is picked by its results.
    `pairs` has each comparison in both directions, with `first` and `second` as labels.
    """

    def __init__(self, results: Results, tests: pd.DataFrame, trials: int = 1) -> None:
        self.results, roles = results, results.roles
        first, second = (roles.label.array.take(side) for side in sides_of(tests).T)
        forth = tests.assign(first=first, second=second, difference=tests["difference"].round(12))
        swaps = {
            "first": "second",
            "first_rate": "second_rate",
            "lower": "upper",
            "ahead": "behind",
        }
        back = forth.rename(columns=swaps | {b: a for a, b in swaps.items()})
        back[["difference", "lower", "upper"]] *= -1
        self.pairs = pd.concat([forth, back], ignore_index=True)
        self.names = self.pairs["first"].unique().tolist()
        self.baseline = None if roles.baseline is None else second[0]
        deficits = (self.pairs["difference"] < 0).groupby(self.pairs["first"], sort=False).mean()
        self.leader = str(deficits.idxmin())
        self.verb = "succeed{s}" if trials == 1 else f"succeed{{s}} within {trials} trials"
        self.unit = unit_of(results) if trials == 1 else "tasks"

    @property
    def winners(self) -> set[str]:
        return set(self.pairs["first"][self.pairs["significant"] & (self.pairs["difference"] > 0)])

    def line(self, scope: str) -> Line:
        """`scope` opens the sentence, as "Over the 6 problems, " does, unless it is empty."""
        is_baselined = self.baseline is not None and len(self.names) > 2
        line, starts_with_name = self._against_baseline() if is_baselined else self._of_leader()
        claim = scope + line.claim
        return line._replace(claim=claim if starts_with_name and not scope else opened(claim))

    def margin_line(self, scope: str, margin: float) -> Line:
        """Who is shown to lose less than the margin: against the baseline, or else the leader."""
        against = self.baseline or self.leader
        rows, limit = self._of(against, "second"), f"{100 * margin:.12g} points"
        safe = rows["lower"] > -margin
        if len(rows) == 1 and rows["equivalent"].all():
            claim = f"{scope}{rows['first'].iloc[0]} and {against} succeed equally often"
            return Line(f"{claim}, to within {limit}", ".", True)
        clauses = []
        if safe.any():
            clauses.append(f"{conjugated([*rows['first'][safe]], 'lose{s}')} under {limit}, if any")
        if not safe.all():
            worst = points(-rows["lower"].min(), 1, margin)
            clauses.append(f"{some([*rows['first'][~safe]], 5)} may lose up to {worst} points")
        if self.baseline is None and len(rows) == 1 and rows["upper"].iloc[0] < margin:
            claim = f"{scope}against {rows['first'].iloc[0]}'s success rate, {against} loses under"
            return Line(opened(f"{claim} {limit}, if any"), f"; {clauses[0]} against it.", True)
        rest = f"; {clauses[1]}." if clauses[1:] else "." if safe.any() else f", not under {limit}."
        return Line(
            opened(f"{scope}against {against}'s success rate, {clauses[0]}"), rest, bool(safe.any())
        )

    def _of_leader(self) -> tuple[Line, bool]:
        leader, rows, verb = self.leader, self._of(self.leader, "first"), self.verb.format(s="s")
        beaten = rows["significant"] & (rows["difference"] > 0)
        closest = rows.iloc[beaten.argmin()]
        other, field = closest["second"], f"the {self.results.roles.algorithms_in_words}"
        figure = self._figure(closest)
        if beaten.all() and len(rows) + 1 == len(self.names):
            if len(rows) == 1:
                claim, rest = f"{leader} {verb} more often than {other}", f": {figure}."
            else:
                claim, rest = (
                    f"{leader} {verb} most often of {field}",
                    f": {figure} for {other}, the next.",
                )
            return Line(claim, rest + self._elsewhere(rows), True), True
        if len(self.names) == 2:
            width = closest["upper"] - closest["lower"]
            low, high = (points(abs(closest[end]), width) for end in ("lower", "upper"))
            rest = f": {figure}. {leader} may be anywhere from {low} points behind to {high} ahead."
            return Line(f"neither {leader} nor {other} clearly {verb} more often", rest), False
        rivals = [name for name in self.names if name not in (leader, *rows["second"][beaten])]
        rate = percentages(closest["first_rate"], closest["second_rate"])
        rest = f": {leader} {verb} in {rate[0]} of {self.unit} and {other} in {rate[1]}."
        if beaten.any():
            behind = [*rows["second"][beaten]]
            whom = some(behind) if len(behind) < 4 else f"{len(behind)} of the others"
            rest += f" {leader} is clearly ahead of {whom}, but not of {some(rivals, 3)}."
        return Line(f"none of {field} is clearly best", rest, bool(beaten.any())), False

    def _against_baseline(self) -> tuple[Line, bool]:
        """The others never meet, so none of them is called best."""
        rows, baseline = self._of(str(self.baseline), "second"), f"the baseline {self.baseline}"
        clear, clauses = rows[rows["significant"]], []
        for word, side in (
            ("more", clear[clear["difference"] > 0][::-1]),
            ("less", clear[clear["difference"] < 0]),
        ):
            if len(side):
                names, top = [*side["first"]], side.iloc[0]
                claim = f"{conjugated(names, self.verb)} {word} often than {baseline}"
                clauses.append(
                    (claim, f": {f'{names[0]} ' * (len(names) > 1)}{self._figure(top)}.")
                )
        if not clauses:
            ends = rows["first_rate"].agg(["min", "max"])
            low, high, base = percentages(*ends, rows["second_rate"].mean())
            span = low if low == high else f"{low} to {high}"
            claim = f"none clearly {self.verb.format(s='s')} more or less often than {baseline}"
            return Line(claim, f": the others in {span} of {self.unit}, against {base}."), False
        (claim, rest), *worse = clauses
        rest += "".join(f" {claim}{figure}" for claim, figure in worse)
        if level := [*rows["first"][~rows["significant"]]]:
            rest += f" {conjugated(level, 'do{es}')} not clearly differ."
        return Line(claim, rest, True), True

    def _of(self, name: str, side: str) -> pd.DataFrame:
        """One's comparisons with the others, from the least difference to the greatest."""
        return self.pairs[self.pairs[side] == name].sort_values("difference", kind="stable")

    def _figure(self, pair: pd.Series) -> str:
        first, second = percentages(pair["first_rate"], pair["second_rate"])
        return f"in {first} of {self.unit} against {second}"

    def _elsewhere(self, rows: pd.DataFrame) -> str:
        """Whether the leader's lead over these problems can be expected on others."""
        roles = self.results.roles
        if (
            "p_problems" not in rows
            or not roles.has_named_problems
            or rows["p_problems"].isna().any()
        ):
            return ""
        is_clear = np.all(
            is_significant(rows["p_problems_adjusted"].to_numpy(), self.results.alpha)
        )
        holds = is_clear and (rows["ahead"] > rows["behind"]).all()
        verdict = "should hold" if holds else "is not shown"
        return f" That {verdict} for other {roles.problem_noun}s like these."


def opened(text: str) -> str:
    """As the start of a sentence. It must begin with our words, and not with a group's name."""
    return text[:1].upper() + text[1:]

"""The report's first screen: the headlines and the four rates, each with its caveats."""

from typing import Any, NamedTuple

import pandas as pd

from analysis.claims.verdicts import Verdict, graded
from analysis.exact_grids import ALPHA
from analysis.further_runs import rates_on_all_runs
from analysis.problem_names import PROBLEM_NAMES, PROBLEMS_IN_PROSE
from analysis.replication import UNALTERED, Agreement, agreement, in_words
from figures.report import parameters, parity
from figures.sources import Sources
from success_rates.wording import listing

_RATES = {
    Verdict.HOLDS: "The paper's four success rates reproduce.",
    Verdict.IN_PART: "The success rate reproduces for {AGREES}, and differs for {DIFFERS}.",
    Verdict.FAILS: "The success rate differs for {DIFFERS}, and none is confirmed.",
    Verdict.UNDECIDED: "These runs cannot tell whether all four success rates reproduce.",
}
_ADVICE = {
    Verdict.HOLDS: "Its main advice holds: report Wilson's interval, and avoid Wald's.",
    Verdict.IN_PART: "Its main advice, to prefer Wilson's interval to Wald's, holds in part.",
    Verdict.FAILS: "Its main advice, to prefer Wilson's interval to Wald's, does not hold.",
}
_BINOMIAL = {
    Verdict.HOLDS: "The binomial model passes a test that it could have failed.",
    Verdict.IN_PART: "The binomial model fits some of the problems and is rejected for others.",
    Verdict.FAILS: "The binomial model is rejected for every problem that has enough runs to tell.",
    Verdict.UNDECIDED: "These runs cannot tell whether the binomial fits all four problems.",
}


class Headline(NamedTuple):
    verdict: Verdict
    sentence: str
    caveat: str
    exhibits: tuple[str, ...]


def headlines(sources: Sources) -> list[Headline]:
    claims = sources.numbers("claims")
    verdicts = dict(zip(claims["check"], map(Verdict, claims["verdict"]), strict=True))
    of_rates, of_binomial = verdicts["rates_reproduce"], verdicts["successes_are_binomial"]
    advice = {verdicts["wald_covers_poorly"], verdicts["wilson_is_closest_to_nominal"]}
    of_advice = advice.pop() if len(advice) == 1 else Verdict.IN_PART

    rates = rates_by_problem(sources)
    outcomes = agreement(rates)
    more_runs = " Parity has more runs than we first planned." * bool(rates["first_runs"]["parity"])
    problems = {
        Agreement(str(outcome)).name: listing(PROBLEMS_IN_PROSE[name] for name in names)
        for outcome, names in outcomes.groupby(outcomes).groups.items()
    }
    papers = claims["verdict"][claims["source"] == "paper"]
    failed, in_part = ((papers == verdict).sum() for verdict in (Verdict.FAILS, Verdict.IN_PART))
    effects = sources.numbers("parameter_effects")
    dips = sources.numbers("lowest_coverage").query("method == 'wilson'").iloc[-1]
    return [
        Headline(
            of_rates,
            _RATES[of_rates].format(**problems),
            "The runs are from a reimplementation, not the authors' ECJ, and we chose between "
            f"readings of the paper's settings by its rates.{more_runs}",
            ("table3", "sensitivity", "parity_rate"),
        ),
        Headline(
            of_advice,
            _ADVICE[of_advice],
            "That is on average. At rates very near 0 or 1, Wilson's 95% interval covers as "
            f"little as {dips['coverage']:.1%}, even with {dips['runs']} runs.",
            ("fig7", "lowest_coverage"),
        ),
        Headline(
            graded(papers == Verdict.HOLDS),
            f"Of the paper's {len(papers)} claims, {failed} fail and {in_part} hold only in part.",
            "The list is ours, and includes remarks made in passing.",
            ("claims",),
        ),
        Headline(
            of_binomial,
            _BINOMIAL[of_binomial],
            "The paper's own test, on bootstrapped counts, cannot tell. Ours is on blocks of "
            f"consecutive runs. {parity.spread_in_brief(sources.numbers('parity_rate'))}",
            ("table4", "power"),
        ),
        Headline(
            Verdict.HOLDS if effects["better"].any() else Verdict.UNDECIDED,
            parameters.overview(effects),
            "That is among the populations and tournaments that we tried, with no more "
            "evaluations than the paper's.",
            ("parameters",),
        ),
    ]


def rate_rows(sources: Sources) -> list[dict[Any, Any]]:
    """Each problem's rate, with its `name`, `agreement`, `caveat` and `exhibit`."""
    rates = rates_by_problem(sources)
    readings = sources.numbers("sensitivity").drop_duplicates("bank").set_index("bank")
    ant, multiplexer = (readings.loc[name] for name in ("ant-progn4", "multiplexer-1024"))
    of_parity = parity.lean(rates), rates["first_runs"]["parity"]
    caveats = {
        "ant": (
            f"This is without Progn4, which the paper prints among the functions. {_under(ant)}",
            "sensitivity",
        ),
        "multiplexer": (
            "This is with six terminals, not the nine printed, and with the printed population, "
            f"not ECJ's default. {_under(multiplexer)}",
            "sensitivity",
        ),
        "parity": (" ".join(filter(None, of_parity)), "parity_rate"),
    }
    rows = []
    for problem, row in rates.assign(agreement=agreement(rates)).to_dict("index").items():
        caveat, exhibit = caveats.get(str(problem), ("", ""))
        if row["altered_settings"] != UNALTERED:
            caveat, exhibit = f"Run with {in_words(row['altered_settings'])}.", "table2"
        rows.append(
            {**row, "name": PROBLEM_NAMES[str(problem)], "caveat": caveat, "exhibit": exhibit}
        )
    return rows


def rates_by_problem(sources: Sources) -> pd.DataFrame:
    return rates_on_all_runs(sources.numbers("table3"), sources.numbers("parity_rate"))


def _under(reading: Any) -> str:
    settings = in_words(reading["altered_settings"]).removeprefix("with ")
    outcome = "differs" if reading["p_value"] < ALPHA else "is not shown to differ"
    if reading["altered_settings"] == UNALTERED:
        return ""
    return f"With {settings} the rate is {reading['rate']:.3f}, which {outcome}."

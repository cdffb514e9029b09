"""The sentences at the top of the report, chosen by what the checks found."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from analysis.claims.verdicts import Verdict
from analysis.replication import Agreement
from success_rates.banks.format import Bank
from success_rates.wording import count, listing

_RATES = {
    Verdict.HOLDS: "The paper's four success rates reproduce.",
    Verdict.IN_PART: "The success rate reproduces for {AGREES} of the paper's {total} problems, "
    "and differs for {DIFFERS}.",
    Verdict.FAILS: "At least one success rate differs from the paper's, and none is confirmed.",
    Verdict.UNDECIDED: "These banks cannot tell whether all four success rates reproduce.",
}
_ADVICE = {
    Verdict.HOLDS: "Its main advice holds: report Wilson's interval, and avoid Wald's.",
    Verdict.IN_PART: "Its main advice, to prefer Wilson's interval to Wald's, holds in part.",
    Verdict.FAILS: "Its main advice, to prefer Wilson's interval to Wald's, does not hold.",
}
_BINOMIAL = {
    Verdict.HOLDS: "The binomial model passes a test that it could have failed.",
    Verdict.IN_PART: "The binomial model fits some of the banks and is rejected for others.",
    Verdict.FAILS: "The binomial model is rejected for every bank that can tell.",
    Verdict.UNDECIDED: "These banks cannot tell whether the binomial fits all four problems.",
}


class Headline(NamedTuple):
    verdict: Verdict
    sentence: str


def headlines(claims: pd.DataFrame, agreements: "pd.Series[str]") -> list[Headline]:
    """`agreements` has each problem's `Agreement` with the paper."""
    verdicts = dict(zip(claims["check"], map(Verdict, claims["verdict"]), strict=True))
    advice = [verdicts["wald_covers_poorly"], verdicts["wilson_is_closest_to_nominal"]]
    of_advice = advice[0] if advice[0] == advice[1] else Verdict.IN_PART
    counts = {outcome.name: (agreements == outcome).sum() for outcome in Agreement}
    return [
        Headline(verdict, sentences[verdict].format(total=len(agreements), **counts))
        for verdict, sentences in (
            (verdicts["rates_reproduce"], _RATES),
            (of_advice, _ADVICE),
            (verdicts["successes_are_binomial"], _BINOMIAL),
        )
    ]


def origins(banks: Mapping[str, Bank]) -> str:
    """Which banks were evolved, and which came from the archive after what check."""
    checks = {
        name: bank.metadata["archive_check"]
        for name, bank in banks.items()
        if bank.metadata["origin"] == "archive"
    }
    sentences = []
    if checks:
        total = pd.DataFrame(checks).sum(axis=1)
        sentences.append(
            f"Taken from the project's archive: {listing(checks)}. As a check, "
            f"{count(total['replayed'], 'run')} from there were evolved again, and "
            f"{total['identical']:,} came out identical; on the DEAP engine, "
            f"{total['deap_identical']:,} of {total['deap_replayed']:,} did."
        )
    if evolved := [name for name in banks if name not in checks]:
        runs = count(sum(banks[name].runs for name in evolved), "run")
        sentences.append(f"Evolved by this workflow, {runs} in all: {listing(evolved)}.")
    return " ".join(sentences)

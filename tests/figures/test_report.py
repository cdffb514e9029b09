import html
import re

import pandas as pd
import pytest

from figures.report.summary import headlines
from figures.targets import TARGETS

pytestmark = pytest.mark.filterwarnings("error")


def page_of(sources):
    return (sources.results / "report.html").read_text(encoding="utf-8")


def text_of(sources):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page_of(sources))).split())


def test_every_target_is_shown_once_with_its_command(ordinary):
    page = page_of(ordinary)
    assert sorted(re.findall(r"snakemake --cores 1 -f (\w+)", page)) == sorted(TARGETS)


def test_the_page_needs_nothing_outside_itself(ordinary):
    page = page_of(ordinary)
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    for address in re.findall(r'(?:src|href)="([^"]*)"', page):
        assert address.startswith("data:") or address.removeprefix("#") in anchors
    assert not re.search(r"url\(|@import|<script", page)


def test_text_from_settings_and_metadata_stays_text(ordinary):
    assert "<script>alert(1)</script>" in text_of(ordinary)
    assert "<script>" not in page_of(ordinary)


def test_every_claim_appears_with_its_verdict_and_evidence(ordinary):
    text, claims = text_of(ordinary), ordinary.numbers("claims")
    assert claims["check"].is_unique
    for claim in claims.itertuples():
        assert f"{claim.verdict} {claim.claim}" in text
        assert claim.evidence in text


def test_the_verdicts_that_need_no_bank(ordinary):
    verdicts = ordinary.numbers("claims").set_index("check")["verdict"]
    assert verdicts["wilson_is_closest_to_nominal"] == "holds"
    assert verdicts["simulation_is_exact_plus_noise"] == "holds"
    assert verdicts["methods_agree_at_500_runs"] == "holds in part"
    assert verdicts["bootstrap_tests_binomiality"] == "does not hold"
    assert verdicts["coin_is_fair"] == "does not hold"


def test_provenance_is_that_of_the_banks(ordinary):
    text = text_of(ordinary)
    assert "Taken from the project's archive: ant." in text
    assert "50 runs from there were evolved again, and 49 came out identical" in text
    assert all(bank.metadata["checksum"] in text for bank in ordinary.banks.values())


def test_the_verdict_is_true_for_the_banks_at_hand(ordinary, degenerate):
    assert "The paper's four success rates reproduce." in text_of(ordinary)
    assert "passes a test that it could have failed" in text_of(ordinary)

    text = text_of(degenerate)
    assert "cannot tell whether all four success rates reproduce" in text
    assert "cannot tell whether the binomial fits" in text
    assert "other settings population = 20; generations = 3" in text
    assert "too few runs" in text
    assert "project's archive" not in text
    assert not re.search(r"\bnan\b", text)


def test_the_headlines_follow_their_checks():
    checks = ["rates_reproduce", "successes_are_binomial", "wald_covers_poorly"]
    claims = pd.DataFrame({"check": [*checks, "wilson_is_closest_to_nominal"]})
    agreements = pd.Series(["agrees", "agrees", "differs", "too few runs"])
    for verdicts, expected in (
        (["holds"] * 4, "advice holds:"),
        (["holds"] * 3 + ["does not hold"], "holds in part"),
        (["does not hold"] * 4, "does not hold"),
    ):
        assert expected in headlines(claims.assign(verdict=verdicts), agreements)[1].sentence

    partly = claims.assign(verdict="holds in part")
    assert (
        "for 2 of the paper's 4 problems, and differs for 1"
        in headlines(partly, agreements)[0].sentence
    )

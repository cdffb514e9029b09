import html
import re
import shutil
import subprocess
from dataclasses import replace
from urllib.parse import unquote

import pandas as pd
import pytest

from analysis.claims.experiments import rates_reproduce
from figures.report import parity
from figures.report.parameters import against_ecj
from figures.report.provenance import origins, release
from figures.report.verdict import headlines, rates_by_problem
from figures.targets import ECJ_COUNTS, TARGETS
from success_rates import __version__
from success_rates.workflow.layout import HOME

pytestmark = pytest.mark.filterwarnings("error")


def page_of(sources):
    return (sources.results / "report.html").read_text(encoding="utf-8")


def text_of(sources):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page_of(sources))).split())


def test_every_target_is_shown_once_with_its_command(ordinary):
    page = page_of(ordinary)
    assert sorted(re.findall(r"snakemake --cores 1 -f (\w+)", page)) == sorted(TARGETS)


def test_every_link_leads_to_a_place_on_the_page_or_a_file_beside_it(made):
    page = page_of(made)
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    for address in re.findall(r'href="(?!data:|https://doi.org/)([^"]*)"', page):
        file = made.results / unquote(address)
        assert address[1:] in anchors if address[0] == "#" else file.is_file()
    assert not re.search(r'url\(|@import|<script|src="(?!data:)', page)


def test_every_exhibit_is_numbered_listed_and_linked_to_its_files(ordinary):
    page = page_of(ordinary)
    contents = re.search("<nav.*</nav>", page, re.DOTALL)[0]
    numbers = {}
    for name, target in TARGETS.items():
        figure = re.search(f'<figure id="{name}">(.*?)</figure>', page, re.DOTALL)[1]
        numbers[name] = re.match(r"\s*<figcaption><a [^>]*>(\w+\sS?\d+)\.</a>", figure)[1]
        assert f'<a href="#{name}">{numbers[name]}.' in contents
        assert all(f'href="{file}"' in figure for file in target.files)
    assert len(set(numbers.values())) == len(TARGETS)
    assert (numbers["table3"], numbers["fig11"]) == ("Table\xa03", "Figure\xa011")


def test_every_claim_links_to_an_exhibit(ordinary):
    for check in ordinary.numbers("claims")["check"]:
        claim = re.search(f'<li id="{check}">(.*?)</li>', page_of(ordinary), re.DOTALL)[1]
        linked = set(re.findall('href="#([^"]*)"', claim))
        assert linked
        assert {name.removeprefix("about-") for name in linked} <= TARGETS.keys() - {"claims"}


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_sha256sum_confirms_the_checksums(ordinary):
    linked = re.search("<pre.*?<code>(.*?)</code>", page_of(ordinary), re.DOTALL)[1]
    lines = html.unescape(re.sub("<[^>]*>", "", linked))
    checked = subprocess.check_output(
        ["sha256sum", "--check", "--strict"], input=lines, text=True, cwd=ordinary.results
    )
    assert checked.count(": OK") == len(ordinary.banks)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_commit_is_that_of_the_projects_own_checkout_or_unknown(tmp_path):
    def git(*words):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *author, *words], cwd=tmp_path, text=True)

    (tmp_path / "site-packages").mkdir()
    (tmp_path / "file").touch()
    git("init", "--quiet")
    assert "could not tell" in release(tmp_path)
    git("add", "file")
    git("commit", "--quiet", "--no-gpg-sign", "--message", "first")
    assert release(tmp_path) == f"success-rates {__version__}, commit {git('rev-parse', '@')[:12]}"
    assert "commit is unknown" in release(tmp_path / "site-packages")
    (tmp_path / "file").write_text("edited")
    assert "uncommitted changes" in release(tmp_path)


def test_no_internal_name_or_empty_count_reaches_the_reader(made):
    prose = re.sub(r"<(code|style)\b.*?</\1>", "", page_of(made), flags=re.DOTALL)
    text = re.sub("<[^>]*>", " ", prose)
    assert not re.search(r"olson-a|maths \w|protocol \d|\b0 of 0|parameters-|\b(nan|None)\b", text)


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
    assert "It gave this page 5,000 different runs" in text
    assert "50 of these were evolved again, and 49 came out identical" in text
    assert "Artificial ant archive 0.1.0 5,000 49 of 50 2 of 3" in text
    assert "Regression, grid of 4 settings evolved 0.2.0 4,000" in text


def test_the_verdict_is_true_for_the_banks_at_hand(ordinary, degenerate):
    assert "The paper's four success rates reproduce." in text_of(ordinary)
    assert "passes a test that it could have failed" in text_of(ordinary)

    text = text_of(degenerate)
    assert "cannot tell whether all four success rates reproduce" in text
    assert "cannot tell whether the binomial fits" in text
    assert "Run with population 20; generations 3." in text
    assert "too few runs" in text
    assert "The archive is" not in text


def with_numbers(sources, folder, **changes):
    """The same results, with a function applied to the CSV of each target named."""
    shutil.copytree(sources.results / "tables", folder / "tables")
    for name, change in changes.items():
        change(sources.numbers(name)).to_csv(folder / TARGETS[name].files[0], index=False)
    return replace(sources, results=folder)


@pytest.mark.parametrize(
    ("of_wald", "of_wilson", "expected"),
    [
        ("holds", "holds", "advice holds:"),
        ("holds", "does not hold", "holds in part"),
        ("does not hold", "does not hold", "does not hold"),
    ],
)
def test_the_headline_on_the_advice_follows_its_checks(
    of_wald, of_wilson, expected, ordinary, tmp_path
):
    def judged(claims):
        verdicts = {"wald_covers_poorly": of_wald, "wilson_is_closest_to_nominal": of_wilson}
        return claims.assign(verdict=claims["check"].map(verdicts).fillna(claims["verdict"]))

    assert expected in headlines(with_numbers(ordinary, tmp_path, claims=judged))[1].sentence


def test_the_headlines_name_a_rate_that_differs_and_blocks_that_vary(ordinary, tmp_path):
    changed = with_numbers(
        ordinary,
        tmp_path,
        claims=lambda claims: claims.assign(verdict="holds in part"),
        table3=lambda rows: rows.assign(p_value=rows["p_value"].mask(rows["problem"] == "ant", 0)),
        parity_rate=lambda parts: parts.assign(spread_p_value=0.003, p_value=0.5),
    )
    rates, _, _, binomial, _ = headlines(changed)
    assert rates.sentence.endswith("multiplexer, parity and regression, and differs for the ant.")
    assert "runs vary more than it allows (p = 0.0030)" in binomial.caveat
    assert "parity" not in headlines(ordinary)[3].caveat


def test_a_wide_spread_that_the_second_half_does_not_confirm_is_mentioned(ordinary, tmp_path):
    def first_half_varies(parts):
        return parts.assign(
            spread_p_value=[0.005 if p == "first half" else 0.5 for p in parts.part]
        )

    caveat = headlines(with_numbers(ordinary, tmp_path, parity_rate=first_half_varies))[3].caveat
    assert "suspiciously (p = 0.0050), but the next five did not (p = 0.50)" in caveat


def test_the_caveats_stand_beside_the_rates(ordinary):
    table = re.search('<table class="rates">.*?</table>', page_of(ordinary), re.DOTALL)[0]
    assert "With Progn4 the rate is 0.020, which differs" in table
    assert "0.0695<small>20,000 runs" in table
    assert "They give 0.0610, and by themselves would agree" in table
    assert "The further runs were not planned" in table
    assert 'href="#about-parity_rate"' in table


@pytest.mark.parametrize(
    ("p_of_first", "p_of_all", "headline", "conclusion", "doubt"),
    [
        (
            0.001,
            0.02,
            "four success rates reproduce",
            "agrees with",
            "may still be a little higher",
        ),
        (0.9, 0.001, "differs for parity", "differs from", "Ours is higher"),
    ],
)
def test_headline_claim_and_section_give_parity_one_answer_from_all_its_runs(
    p_of_first, p_of_all, headline, conclusion, doubt, ordinary, tmp_path
):
    changed = with_numbers(
        ordinary,
        tmp_path,
        table3=lambda t: t.assign(p_value=t["p_value"].mask(t["problem"] == "parity", p_of_first)),
        parity_rate=lambda parts: parts.assign(p_value=p_of_all),
    )
    rates = rates_by_problem(changed)
    claims = changed.numbers("claims").set_index("check")
    finding = rates_reproduce(rates)
    claims.loc["rates_reproduce", "verdict"] = finding.verdict
    claims.to_csv(tmp_path / "tables/claims.csv")
    assert headline in headlines(changed)[0].sentence
    assert parity.conclusion(rates).startswith(f"Parity's rate {conclusion} the paper's")
    assert doubt in parity.remaining_doubt(rates, changed.numbers("parity_rate"))
    assert ("would differ" in finding.evidence) == (p_of_first < 0.01)


def test_the_first_screen_counts_the_failed_claims_and_leads_to_the_map(ordinary):
    screen = re.search('<section id="verdict".*?<h3>', page_of(ordinary), re.DOTALL)[0]
    assert "15 claims, 7 fail and 2 hold only in part" in screen
    assert 'href="#about-parameters"' in screen


def test_the_advice_is_what_its_commands_print(ordinary, command):
    text = text_of(ordinary)
    assert "93 runs give it to ±0.1, 381 to ±0.05, and 2,398 to ±0.02." in text
    printed = {}
    for line in re.findall("<dd><code>success-rates (.*?)</code>", page_of(ordinary)):
        result = command(*line.split(), "--format", "csv")
        assert result.status == 0
        printed[line.split()[0]] = result.rows[0]
    assert set(printed) == {"plan", "interval", "compare"}
    row = printed["interval"]
    assert f"{row['successes']} of {row['runs']} independent runs" in text
    assert f"interval, {float(row['lower']):.2f} to {float(row['upper']):.2f})" in text


def test_runs_that_two_banks_share_are_counted_once(sources):
    banks = {name: sources.banks[name] for name in ("parity", "parity-50000", "regression")}
    assert "banks of 25,000 runs" in origins(banks)


@pytest.mark.parametrize(
    ("ours", "ecjs", "verb"),
    [(550, 386, "confirms"), (450, 386, "does not confirm"), (295, 210, "does not confirm")],
)
def test_ecj_confirms_a_gain_that_it_shows_too_at_our_rate(ours, ecjs, verb, ordinary):
    ecj = pd.read_csv(HOME / ECJ_COUNTS).assign(successes=ecjs).query("problem == 'regression'")
    cells = ordinary.numbers("parameter_map").assign(successes=ours)
    (sentence,) = against_ecj(ecj, cells, ordinary.printed("table3"))
    assert f"{verb} the gain for regression at population 500, tournament 2" in sentence
    assert not against_ecj(ecj, cells.assign(generations=3), ordinary.printed("table3"))


def test_the_text_on_the_settings_is_true_for_the_grids_at_hand(ordinary, degenerate):
    text = text_of(ordinary)
    assert "best setting is population 2,000, tournament 7, with a rate of 0.500" in text
    assert "Level with it: population 2,000, tournament 2." in text
    # The paper's cell has 0.300 in every grid, and the large banks do not.
    assert "population 4,000, tournament 7, has 0.070, with 3 clearly better and none" in text
    assert "the population grows, the rate rises; as the tournament grows, the rate falls" in text
    assert "clearly better than the paper's for the ant, parity and regression." in text
    assert "The best setting 2,000 / 7 500 / 7 16,000 / 7 2,000 / 7" in text
    assert "The minimum of 1,000 runs was added" in text
    assert "94% to 100% of the paper's evaluations" in text
    assert "used up first" not in text

    text = text_of(degenerate)
    assert "Every setting has a measured rate of 1.000" in text
    assert "The paper's setting is not in the grid" in text
    assert "used up first for 5 settings" in text

import inspect
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import success_rates as sr

LONG = Path(__file__).parents[2] / "examples/logs/two_variants_long.csv"
PAIRED = Path(__file__).parents[1] / "cases/paired.csv"
MATRIX = (PAIRED, "--by", "problem", "--by", "algorithm", "--success", "solved")
VARIANTS = (LONG, "--by", "variant", "--fitness", "best", "--target", 0)
AWKWARD_NAMES = ["50%_a&b", "$x$", "<b>", "=1+1", "$\\frac$", "_hidden", "-0.5", "遺伝"]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "summary.csv"
    path.write_text("variant,successes,runs\nA,12,50\nB,29,50\n")
    return path


def test_only_the_result_goes_to_standard_output(command):
    result = command("summarize", *VARIANTS, "--format", "csv")
    assert [(row["variant"], row["successes"], row["runs"]) for row in result.rows] == [
        ("A", "12", "50"),
        ("B", "29", "50"),
    ]
    assert "read 100 runs" in result.err


@pytest.mark.parametrize("output_format", ["text", "csv", "json", "markdown", "latex"])
def test_every_format_says_that_once_is_enough(command, output_format):
    assert "it ever has best" in command("summarize", *VARIANTS, "--format", output_format).out


@pytest.mark.parametrize("output_format", ["csv", "json"])
def test_comparing_leaves_csv_and_json_as_they_are(command, output_format):
    plain = command("summarize", *MATRIX, "--format", output_format)
    options = ("--within", "problem", "--baseline", "GP", "--paired", "seed")
    assert command("summarize", *MATRIX, *options, "--format", output_format).out == plain.out


def test_the_terminal_has_the_answer_and_the_rates_and_verbose_the_rest(command):
    brief = command("summarize", *MATRIX, "--within", "problem").out
    whole = command("summarize", *MATRIX, "--within", "problem", "--verbose").out
    assert len(brief.splitlines()) < 25
    assert brief.split("\n\n")[0] == whole.split("\n\n")[0]
    assert "Difference" not in brief
    assert "Difference" in whole
    shown = command("summarize", *MATRIX, "--within", "problem", "--format", "markdown").out
    assert "| Koza-3 | 14/50 [0.17, 0.42] | 15/50 [0.19, 0.44] | 23/50 [0.33, 0.60] |" in shown


def test_only_the_last_of_several_targets_counts_and_that_is_said(command):
    result = command("summarize", *VARIANTS, "--target", 1000, "--format", "csv")
    assert [row["successes"] for row in result.rows] == ["50", "50"]
    assert "only the last --target, 1000, counts" in result.err


def test_the_layout_options_reach_the_reader(command, monkeypatch):
    text = b"ant,1,0,3\nant,1,5,0\nant,2,0,4\nant,2,5,1\nant,2,9,0\nmux,1,0,0\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    options = "--where p=ant --rows steps --targets 0,1 --budget 5 --format csv"
    result = command("summarize", "-", "--names", "p, run, gen, best", *options.split())
    found = [(row["target"], row["successes"], row["runs"]) for row in result.rows]
    assert found == [("0", "1", "2"), ("1", "2", "2")]


def test_every_keyword_of_the_library_is_an_option(command):
    words = command("summarize", "--help").out.split()
    keywords = list(inspect.signature(sr.summarize).parameters)[1:]
    assert [name for name in keywords if "--" + name.replace("_", "-") not in words] == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--targets 1;2", "--targets takes numbers and commas"),
        ("--by variant --within problem", "--within problem needs --by problem"),
        ("--by variant --within variant", "at least one more --by"),
        ("--population 0", "--population must be a whole number from 1"),
    ],
)
def test_bad_options_are_named(command, table, options, message):
    status, out, err = command("summarize", table, *options.split())
    assert (status, out) == (2, "")
    assert message in err


def test_its_own_table_can_be_read_again(command, table):
    first = command("summarize", table, "--by", "variant", "--format", "csv").out
    table.write_text(first)
    assert command("summarize", table, "--by", "variant", "--format", "csv").out == first


def test_names_stay_text(command, tmp_path):
    path, out = tmp_path / "runs.csv", tmp_path / "out"
    pd.DataFrame({"v": AWKWARD_NAMES, "successes": 1, "runs": 2}).to_csv(path, index=False)
    result = command("summarize", path, "--by", "v", "--out", out, "--format", "json")
    assert [row["group"] for row in json.loads(result.out)] == AWKWARD_NAMES
    in_csv = [name.replace("=", "'=") for name in AWKWARD_NAMES]
    assert pd.read_csv(out / "summary.csv")["group"].tolist() == in_csv
    assert r"50\%\_a\&b & 1" in (out / "summary.tex").read_text()
    assert r"| \<b\> | 1" in (out / "summary.md").read_text()
    page = (out / "summary.html").read_text()
    assert "&lt;b&gt;" in page
    assert "<b></td>" not in page
    assert "fonts lack some characters" in result.err


def test_nan_runs_are_shown(command, tmp_path):
    (tmp_path / "runs.csv").write_text("seed,best\n1,0\n2,nan\n3,3\n")
    header, row, *_ = (
        command("summarize", tmp_path / "runs.csv", "--target", 0).out.split("\n\n")[1].splitlines()
    )
    assert header.endswith("NaN runs")
    assert row.split()[1:3] + row.split()[-1:] == ["1", "3", "1"]


def test_an_input_is_never_overwritten(command, table):
    before = table.read_text()
    result = command("summarize", table, "--out", table.parent)
    assert (result.status, table.read_text()) == (2, before)
    assert "is an input" in result.err
    assert "lies inside" in command("summarize", table.parent, "--out", table.parent / "out").err


def test_a_failed_summary_writes_nothing(command, table, tmp_path):
    result = command(
        "summarize", table, "--by", "variant", "--baseline", "C", "--out", tmp_path / "o"
    )
    assert (result.status, result.out) == (2, "")
    assert not (tmp_path / "o").exists()


def test_too_many_groups_to_plot_or_pair_still_get_their_table(command, table, tmp_path):
    table.write_text("v,successes,runs\n" + "".join(f"v{group},1,2\n" for group in range(708)))
    result = command("summarize", table, "--by", "v", "--out", tmp_path / "out")
    assert "250,278 pairs are over the limit" in result.err
    assert "no plots" in result.err
    assert len(pd.read_csv(tmp_path / "out/summary.csv")) == 708

import json
from pathlib import Path

import pandas as pd
import pytest

LONG = Path(__file__).parents[2] / "examples/logs/two_variants_long.csv"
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


def test_out_writes_tables_and_plots(command, tmp_path):
    result = command(
        "summarize", *VARIANTS, "--population", 20, "--baseline", "A", "--out", tmp_path
    )
    assert "warning" not in result.err
    tables = {
        f"{t}.{s}" for t in ("summary", "comparisons", "effort") for s in ("csv", "md", "tex")
    }
    curves = {f"{c}_curves.{s}" for c in ("success", "fitness") for s in ("csv", "pdf", "png")}
    assert {file.name for file in tmp_path.iterdir()} == {
        *tables,
        *curves,
        "forest.pdf",
        "forest.png",
        "summary.html",
        ".summary-checksums",
    }
    (pair,) = pd.read_csv(tmp_path / "comparisons.csv").itertuples()
    assert (pair.first, pair.second, pair.difference) == ("B", "A", pytest.approx(0.34))
    assert "| A | 12 | 50 | 0.240 | [0.143, 0.374] |" in (tmp_path / "summary.md").read_text()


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
    assert "fonts lack some characters" in result.err


def test_nan_runs_are_shown(command, tmp_path):
    (tmp_path / "runs.csv").write_text("best\n0\nnan\n3\n")
    header, row, *_ = command("summarize", tmp_path / "runs.csv", "--target", 0).out.splitlines()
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


def test_files_of_an_earlier_summary_are_pointed_out(command, table, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/effort.tex").write_text("old")
    assert "still holds effort.tex" in command("summarize", table, "--out", tmp_path / "out").err


def test_too_many_groups_to_plot_or_pair_still_get_their_table(command, table, tmp_path):
    table.write_text("v,successes,runs\n" + "".join(f"v{group},1,2\n" for group in range(201)))
    result = command("summarize", table, "--by", "v", "--out", tmp_path / "out")
    assert "no comparisons: 20,100 pairs" in result.err
    assert "no plots" in result.err
    assert len(pd.read_csv(tmp_path / "out/summary.csv")) == 201

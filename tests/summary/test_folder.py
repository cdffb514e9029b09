"""What `--out` writes, and what it may replace."""

import hashlib
import html
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import success_rates as sr
from success_rates.summary import folder

BENCHMARK = Path(__file__).parents[2] / "examples/logs/benchmark.csv"
COLUMNS = {"by": ["problem", "algorithm"], "within": "problem", "success": "solved"}
COLUMNS |= {"evaluations": "evaluations"}
BLANK = (b"", bytes(24))  # as much of a PNG as a page reads


@pytest.fixture(autouse=True)
def without_drawing(monkeypatch):
    """The tour in tests/cli draws real plots, which takes most of a summary's time."""
    monkeypatch.setattr(folder, "_drawn", lambda *_: BLANK)


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def files(**forms):
    names = {f"{stem}.{form}" for stem, listed in forms.items() for form in listed.split()}
    return names | {"summary.html", ".summary-checksums"}


TABLE, CURVES = "csv md tex", "csv pdf png"
OF_TWO_VARIANTS = files(
    summary=TABLE, comparisons=TABLE, forest="pdf png", success_curves=CURVES, fitness_curves=CURVES
) | files(times=TABLE, speed=TABLE, medians=TABLE, fitness=TABLE, runs="csv")


def test_it_returns_the_files_that_it_wrote(two_variants, tmp_path):
    written = two_variants(population=20).write(tmp_path)
    assert set(contents(tmp_path)) == OF_TWO_VARIANTS | files(effort=TABLE)
    assert set(written) == set(tmp_path.glob("[!.]*"))


def test_a_benchmark_gets_every_table_and_a_page_with_all_of_them(ioh, tmp_path):
    ioh.write(tmp_path)
    added = files(matrix=TABLE, overall=TABLE, ert=TABLE, ecdf=CURVES, pooled_ecdf=CURVES)
    assert set(contents(tmp_path)) == OF_TWO_VARIANTS | added
    for name in ("matrix", "overall", "ert", "ecdf", "comparisons", "success_curves", "runs"):
        assert pd.read_csv(tmp_path / f"{name}.csv").columns.equals(getattr(ioh, name).columns)
    page = (tmp_path / "summary.html").read_text()
    stems = {file.stem for file in tmp_path.glob("[!.]*")}
    assert set(re.findall(r'<(?:figure|li) id="(\w+)"', page)) == stems
    assert set(re.findall(r'src="(\w+)', page)) == {"data"}
    assert all((tmp_path / link).exists() for link in re.findall(r'href="(\w+\.\w+)"', page))


def test_the_tables_are_written_before_a_plot_is_drawn(two_variants, tmp_path):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        two_variants().write(tmp_path, interrupt)
    assert {"summary.tex", "comparisons.csv", "fitness_curves.csv"} < set(contents(tmp_path))
    two_variants().write(tmp_path)
    assert set(contents(tmp_path)) == OF_TWO_VARIANTS


def test_an_earlier_summary_is_replaced_whole_even_if_files_are_missing(two_variants, tmp_path):
    two_variants(population=20).write(tmp_path)
    (tmp_path / "summary.csv").unlink()
    converted = tmp_path / "summary.tex"
    converted.write_bytes(converted.read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "paper.tex").write_text("mine")
    summary = two_variants(alpha=0.1)
    summary.write(tmp_path)
    assert set(contents(tmp_path)) == OF_TWO_VARIANTS | {"paper.tex"}
    assert "90\\% modified Wilson" in converted.read_text()
    assert "removed effort.csv, effort.md and effort.tex" in summary.notes[-1]


@pytest.mark.parametrize(
    "name", ["summary.tex", "summary.csv", "summary.html", "comparisons.md", "forest.png"]
)
@pytest.mark.parametrize("beside", ["nothing", "current"])
def test_a_file_of_the_users_own_stops_it(two_variants, tmp_path, name, beside):
    if beside == "current":
        two_variants().write(tmp_path)
    (tmp_path / name).write_text("\\begin{tabular}{lr}\nmine & 1\n\\end{tabular}\n")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"would overwrite .*{name},"):
        two_variants().write(tmp_path)
    assert contents(tmp_path) == before


def test_an_edited_file_is_neither_replaced_nor_removed(two_variants, tmp_path):
    two_variants(population=20).write(tmp_path)
    table = tmp_path / "effort.tex"
    table.write_text(edited := table.read_text().replace("variant", "Variant"))
    with pytest.warns(sr.SummaryWarning, match="still holds effort.tex"):
        two_variants().write(tmp_path)
    with pytest.raises(ValueError, match="changed since"):
        two_variants(population=20).write(tmp_path)
    assert table.read_text() == edited


def test_a_users_runs_csv_is_read_and_left_alone(tmp_path):
    (mine := tmp_path / "runs.csv").write_text(text := "run,success\n1,1\n2,0\n")
    with pytest.warns(sr.SummaryWarning, match=r"still holds runs\.csv"):
        written = sr.summarize(mine).write(tmp_path)
    assert mine.read_text() == text
    assert mine not in written
    assert 'runs.csv">' not in (tmp_path / "summary.html").read_text()


def test_every_table_has_the_grouping_columns_and_runs_lead_back_to_their_lines(tmp_path):
    summary = sr.summarize(BENCHMARK, **COLUMNS, population=5)
    summary.write(tmp_path)
    for name in ("runs", "ert", "success_curves"):
        rows = pd.read_csv(tmp_path / f"{name}.csv")
        assert rows["group"].equals(rows["problem"] + " / " + rows["algorithm"])
    for name in ("comparisons", "speed"):
        rows = pd.read_csv(tmp_path / f"{name}.csv")
        assert rows["second"].equals(rows["problem"] + " / " + rows["second_algorithm"])
    runs = summary.runs
    source = pd.read_csv(BENCHMARK).iloc[runs["line"] - 2]
    assert len(runs) == 1200
    assert runs["success"].tolist() == source["solved"].astype(bool).tolist()
    assert runs["time"].tolist() == source["evaluations"].tolist()
    assert runs["algorithm"].tolist() == source["algorithm"].tolist()


def test_the_page_can_be_checked_and_its_command_makes_it_again(tmp_path, command):
    source = shutil.copy(BENCHMARK, tmp_path / "my runs.csv")
    summary = sr.summarize(source, **COLUMNS, where={"problem": "Jump"}, paired="seed", alpha=0.1)
    summary.write(tmp_path / "first")
    page = html.unescape((tmp_path / "first/summary.html").read_text())
    assert re.search("<h1>.*Jump", page)
    assert "200 runs in 4 groups, paired by seed" in page
    assert f"{hashlib.sha256(source.read_bytes()).hexdigest()}  {source}" in page
    words = shlex.split(re.search("<code>success-rates (.*)</code>", page)[1])
    written = contents(tmp_path / "first")
    shutil.rmtree(tmp_path / "first")
    assert command(*words).status == 0
    assert contents(tmp_path / "first") == written


def test_no_sentence_stands_twice_on_a_page(ioh, tmp_path):
    ioh.write(tmp_path)
    notes = re.findall(
        r'<p class="(?:note|quiet)">(.*?)</p>', (tmp_path / "summary.html").read_text()
    )
    sentences = [sentence for note in notes for sentence in re.split(r"(?<=\.) ", note)]
    assert len(set(sentences)) == len(sentences) > 10


def test_a_study_names_its_problem_and_its_rule_and_keeps_the_effort_in_files(tmp_path):
    experiments = [
        sr.Experiment.of_problem("ant", {"population": size, "generations": 1}) for size in (4, 6)
    ]
    banks = [
        sr.run(experiment, half_width=0.3, cores=1, engine="deap") for experiment in experiments
    ]
    sr.summarize(banks, by="population").write(tmp_path)
    page = html.unescape((tmp_path / "summary.html").read_text())
    assert "A run succeeds if it finds a program with an error of 0" in page
    assert "population = 4 and 6" in page
    assert "sr.summarize([<Bank>, <Bank>], by=" in page
    assert '<li id="effort">' in page
    assert all("were added until" in file.read_text() for file in tmp_path.glob("*.tex"))

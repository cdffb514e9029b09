import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import yaml
from PIL import Image
from scipy import stats

from analysis.sample_sizes import printed_sample_sizes
from figures.extras import sensitivity
from figures.olson.plots import olson1, olson2, olson4, olson5
from figures.paper import table1, table2, table3
from figures.targets import PAPER_BANKS, TARGETS
from figures.workflow.plan import TargetPlan
from gp_problems.catalogue import described
from success_rates.banks.format import read_bank
from success_rates.render.markup import latex, markdown
from success_rates.workflow.config import load_config
from success_rates.workflow.layout import HOME

TABLES = [target for target in TARGETS.values() if target.kind == "table"]
FIGURES = [target for target in TARGETS.values() if target.kind == "figure"]

pytestmark = pytest.mark.filterwarnings("error")


def test_the_catalogue_loads_no_numerical_library():
    code = "import sys, figures.targets; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_target_has_numbers_and_no_reader_sees_a_nan(made):
    for target in TARGETS.values():
        assert len(made.numbers(target.name)) > 0
        if target.kind == "table":
            text = (made.results / target.files[1]).read_text(encoding="utf-8")
        else:
            with Image.open(made.results / target.files[2]) as image:
                text = image.info["Description"]
        assert not re.search(r"\b(nan|inf|None)\b", text), target.name


def test_pdfs_embed_no_type_3_font_and_no_date(ordinary):
    for target in FIGURES:
        pdf = (ordinary.results / target.files[1]).read_bytes()
        assert pdf.startswith(b"%PDF")
        assert not re.search(rb"/Type3|/CreationDate", pdf), target.name


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_tables_compile(made, tmp_path):
    tables = "".join(
        rf"\begin{{table}}{(made.results / table.files[2]).read_text('utf-8')}\end{{table}}"
        for table in TABLES
    )
    assert "U+" not in tables  # how a character that LaTeX lacks would be written
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}"
    (tmp_path / "tables.tex").write_text(document + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout[-1500:]


@pytest.mark.parametrize("name", ["table1", "table4", "fig2", "fig6", "power"])
def test_a_random_target_made_again_has_the_same_bytes(name, ordinary, write, tmp_path):
    write(TARGETS[name], replace(ordinary, results=tmp_path))
    for file in TARGETS[name].files:
        assert (tmp_path / file).read_bytes() == (ordinary.results / file).read_bytes()


def test_a_notice_stands_under_a_figure_and_a_table(ordinary, write, tmp_path):
    noted = replace(ordinary, results=tmp_path, notice="Made with seed = 7.")
    for name in ("fig11", "table1"):
        write(TARGETS[name], noted)
    assert noted.notice in (tmp_path / "tables/table1.md").read_text(encoding="utf-8")
    for made, is_noted in ((ordinary, False), (noted, True)):
        with Image.open(made.results / "figures/fig11.png") as image:
            red, _, blue = np.asarray(image.convert("RGB"), int)[-12:].transpose(2, 0, 1)
        assert (red - blue > 50).any() == is_noted


@pytest.mark.parametrize(
    ("config", "with_banks", "without"),
    [
        ({}, "", ""),
        ({"scale": 0.003}, "scale = 0.003", ""),
        ({"scale": 2, "seed": 7}, "scale = 2 and seed = 7", "seed = 7"),
        ({"resampling_seed": 1}, "resampling_seed = 1", "resampling_seed = 1"),
    ],
)
def test_the_notice_names_what_is_not_the_default(config, with_banks, without):
    plan = TargetPlan(load_config(overrides=config))
    for name, changes in (("fig9", with_banks), ("claims", with_banks), ("fig6", without)):
        notice = plan.request(TARGETS[name]).arguments["notice"]
        assert notice == (changes and f"Made with {changes}, not the default.")


def test_another_seed_tosses_other_coins(sources):
    first, second = (table1.make(replace(sources, seed=seed)) for seed in (1, 2))
    assert not first["heads"].equals(second["heads"])
    assert first["heads"].iloc[-1] == first["heads"][:-1].sum()


def departures_in_table_2(sources, **changes):
    settings = {p: {"runs": 100_000, **described(p, changes.get(p, {}))} for p in PAPER_BANKS}
    settings["parity"]["runs"] = 5000
    grid, label, marked = table2.layout(table2.make(replace(sources, settings=settings))), "", set()
    for first, *cells in grid.rows:
        label = first or label
        marked |= {
            (label.removesuffix(", here"), problem)
            for problem, cell in zip(PAPER_BANKS, cells, strict=True)
            if cell.endswith("*")
        }
    return marked


def test_table_2_marks_where_the_engines_defaults_depart_from_the_paper(sources):
    depths = product(["Least initial depth", "Greatest initial depth"], PAPER_BANKS)
    of_the_ant = product(["Terminals", "Functions", "With Progn4"], ["ant"])
    assert departures_in_table_2(sources) == {*depths, *of_the_ant, ("Terminals", "multiplexer")}


def test_table_2_marks_altered_settings(sources):
    altered = departures_in_table_2(
        sources, parity={"population": 20, "elites": 2}, ant={"progn4": True}
    )
    assert altered ^ departures_in_table_2(sources) == {
        ("Population", "parity"),
        ("Elites", "parity"),
        ("With Progn4", "ant"),
    }


@pytest.mark.parametrize("problem", PAPER_BANKS)
def test_the_settings_that_table_2_fills_in_from_the_paper_are_the_defaults(problem, sources):
    printed = sources.printed("table2").set_index("setting")[problem].dropna()
    filled_in = printed.drop(["runs", *described(problem, {})], errors="ignore")
    assert {"mutation_rate", "elites", "selection"} <= set(filled_in.index)
    settings = {name: yaml.safe_load(value) for name, value in filled_in.items()}
    assert described(problem, settings) == described(problem, {})


def test_table_3_from_the_papers_counts_has_the_papers_limits(ordinary):
    parity = ordinary.numbers("table3").query("problem == 'parity'")  # 305 of 5,000 here too
    ours, papers = parity[["lower", "upper"]], parity[["paper_lower", "paper_upper"]]
    np.testing.assert_allclose(ours, papers, rtol=0, atol=1.5e-6)
    assert parity[["difference", "p_value"]].drop_duplicates().to_numpy().tolist() == [[0, 1]]


def test_table_3_gives_paritys_further_runs_only_if_they_continue_its_own(sources):
    archived = read_bank(HOME / "data/banks/parity.parquet")
    table = table3.layout(table3.make(replace(sources, banks=sources.banks | {"parity": archived})))
    for written in (markdown(table), latex(table)):
        assert "first 5,000 of the 50,000 runs" in written
        assert "0.0699, which is not shown to differ" in written
    note = table3.layout(table3.make(sources)).note
    assert "50,000" not in note
    assert "a longer bank" in note


def test_the_runs_needed_are_equation_9_rounded_up(ordinary):
    needed = ordinary.numbers("runs_needed")
    printed = printed_sample_sizes(needed["rate"], needed["half_width"])["wilson"]
    assert needed["runs"].tolist() == np.ceil(printed).tolist()


def test_a_rate_that_is_told_apart_is_the_least_that_scipys_test_finds_often_enough(ordinary):
    def power(rate, other, runs=30):
        lower, higher = (stats.binom.pmf(range(runs + 1), runs, p) for p in (rate, other))
        return sum(
            lower[i] * higher[j] * (stats.fisher_exact([[i, runs - i], [j, runs - j]])[1] < 0.05)
            for i, j in product(range(runs + 1), repeat=2)
        )

    [least] = ordinary.numbers("rates_told_apart").query("runs == 30 and rate == 0.3").higher_rate
    assert power(0.3, least - 0.01) < 0.8 <= power(0.3, least)


def test_table_4_says_where_blocks_are_too_few(ordinary):
    rows = (ordinary.results / "tables/table4.md").read_text(encoding="utf-8").splitlines()
    assert rows[2].startswith("| Artificial ant | 15 |")
    assert "too few" not in rows[2]
    assert rows[8].endswith("| 5 | too few |")


def test_figure_7_has_the_known_mean_coverages(ordinary):
    """The third decimal depends on the grid of rates, which the paper does not give."""
    at_5_runs = ordinary.numbers("fig7").query("runs == 5").iloc[0, 2:]
    assert at_5_runs.tolist() == pytest.approx([0.641, 0.990, 0.967, 0.955], abs=1e-3)


def test_sensitivity_counts_successes_up_to_each_generation(sources):
    rows = sensitivity.make(sources).set_index(["bank", "generation"])
    ant = sources.banks["ant"]
    in_the_last = (ant.records["success_generation"] == 50).sum()
    assert in_the_last > 0
    assert rows.loc[("ant", 50), "successes"] == ant.successes
    assert rows.loc[("ant", 49), "successes"] == ant.successes - in_the_last
    assert rows.loc[("multiplexer-1024", 50), "altered_settings"] == "population = 1024"


def test_sensitivity_says_which_rows_are_the_printed_reading(sources):
    rows = sensitivity.layout(sensitivity.make(sources)).rows
    printed = [settings for _, settings, reading, *_ in rows if "as printed" in reading]
    assert printed == ["with Progn4", "population 500", "", ""]


def test_olsons_two_pairs_point_opposite_ways(sources):
    first, second = (
        draw(sources).numbers.groupby("algorithm")["error"].last() for draw in (olson1, olson2)
    )
    assert first["A"] < first["B"]
    assert second["A"] > second["B"]


def test_olsons_captions_follow_the_data(sources, make_bank):
    def against(other):
        return replace(sources, banks={**sources.banks, "olson-b": other})

    same, far_worse = against(sources.banks["olson-a"]), against(make_bank("ant", 30, 0, error=50))
    assert re.search("they overlap.*could be chance", olson4(same).caption)
    assert re.search("do not overlap.*is significant", olson4(far_worse).caption)
    assert re.search("is significant.* small on Cohen", olson5(sources).caption)
    assert "large on Cohen" in olson5(far_worse).caption
    assert "B ends ahead in 0," in olson2(far_worse).caption

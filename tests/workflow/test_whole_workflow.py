"""A tiny run of everything, from a copy of the source that the tests may edit."""

import re
import shutil
from pathlib import Path

import pytest

from figures.targets import TARGETS

CHECKOUT = Path(__file__).parents[2]
SOURCE = ("analysis", "data", "figures", "gp_problems", "profiles", "success_rates", "workflow")


@pytest.fixture(scope="module")
def finished(new_project, tiny_paper, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    shutil.copy(CHECKOUT / "Snakefile", source)
    for folder in SOURCE:
        shutil.copytree(CHECKOUT / folder, source / folder)
    project = new_project(tiny_paper, source=source)
    project.run(cores=2)
    return project


def planned(project, *arguments, **config):
    """The rules that a dry run lists."""
    output = project.run("--dry-run", *arguments, **config).output
    return set(re.findall(r"^(\w+) +\d+$", output, re.MULTILINE)) - {"total", "all"}


@pytest.fixture
def edit(finished):
    originals = {}

    def edit(name, old, new):
        path = finished.source / name
        originals[path] = path.read_text()
        assert old in originals[path]
        path.write_text(originals[path].replace(old, new))

    yield edit
    for path, text in originals.items():
        path.write_text(text)


def test_every_table_and_figure_is_written_with_its_log(finished):
    results = finished.folder / "results"
    assert {f"fig{i}" for i in range(1, 12)} | {f"table{i}" for i in range(1, 5)} <= set(TARGETS)
    for target in TARGETS.values():
        assert all((results / file).stat().st_size > 0 for file in target.files)
        assert (results / "logs" / f"{target.name}.log").exists()
    assert "<html" in (results / "report.html").read_text()


def test_a_second_run_has_nothing_to_do(finished):
    assert "Nothing to be done" in finished.run().output


def test_snakemakes_own_report_has_the_captions(finished):
    finished.run("--report", "snakemake.html")
    assert "Mean coverage of the four" in (finished.folder / "snakemake.html").read_text()


def test_editing_a_figures_module_remakes_that_figure_and_the_report(finished, edit):
    edit("figures/paper/fig5.py", "def make", "# edited\ndef make")
    assert planned(finished) == {"fig5", "report"}


def test_editing_the_analysis_remakes_what_uses_it_and_evolves_nothing(finished, edit):
    edit("analysis/binomiality.py", "\ndef ", "\n# edited\ndef ")
    rules = planned(finished)
    assert {"table4", "report"} <= rules
    assert not rules & {"evolve", "merge", "fig4", "fig11", "table2"}


def test_editing_the_snakefile_and_its_rules_remakes_nothing(finished, edit):
    edit("Snakefile", " -m success_rates", "  -m success_rates")
    edit("workflow/rules/banks.smk", "{JOB} ", "{JOB}  ")
    assert planned(finished) == set()


def test_another_seed_remakes_even_the_figures_without_a_bank(finished):
    assert {"evolve", "fig1", "fig6"} <= planned(finished, seed=1)
    assert planned(finished) == set()


def test_deleting_or_forcing_a_figure_remakes_it_alone(finished):
    (finished.folder / "results" / "figures" / "fig2.png").unlink()
    assert finished.run("paper").jobs == {"fig2": 1, "paper": 1}
    assert finished.run("--force", "fig2").jobs == {"fig2": 1}


def test_a_target_without_a_bank_evolves_nothing(new_project):
    assert new_project().run("table2").jobs == {"table2": 1}


def test_a_paper_size_figure_comes_from_the_archive(new_project):
    assert planned(new_project(), "fig1") == {"unarchive", "fig1"}
    assert planned(new_project(), "fig1", archive="no") == {"evolve", "merge", "fig1"}

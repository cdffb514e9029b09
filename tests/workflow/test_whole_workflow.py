"""A tiny run of everything, from a copy of the source that the tests may edit."""

import shutil
from pathlib import Path

import pytest

from figures.targets import PAPER_BANKS, TARGETS
from success_rates.workflow.config import load_config

CHECKOUT = Path(__file__).parents[2]
SOURCE = ("analysis", "data", "figures", "gp_problems", "profiles", "success_rates", "workflow")
# The rules are under test here, so the slowest targets may do less.
THINNED = {
    "figures/paper/table4.py": ("REPETITIONS = 100", "REPETITIONS = 3"),
    "figures/paper/fig1.py": ("RUNS = (30, 50, 100, 250, 500, 1000)", "RUNS = (30, 1000)"),
    "figures/paper/fig3.py": ("RUNS = range(5, 101)", "RUNS = range(5, 101, 19)"),
    "figures/paper/fig4.py": ("rate_grid(2000)", "rate_grid(50)"),
    "figures/extras/power.py": ("BANKS = 400", "BANKS = 5"),
    "success_rates/render/style.py": ('"savefig.dpi": 240', '"savefig.dpi": 50'),
}


def rewrite(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def finished(new_project, tiny_paper, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    shutil.copy(CHECKOUT / "Snakefile", source)
    for folder in SOURCE:
        shutil.copytree(CHECKOUT / folder, source / folder)
    for name, (old, new) in THINNED.items():
        rewrite(source / name, old, new)
    project = new_project(tiny_paper, source=source)
    project.first_outcome = project.run(cores=2)
    return project


def planned(project, *arguments, **config):
    return project.run("--dry-run", *arguments, **config).planned


@pytest.fixture
def edit(finished):
    originals = {}

    def edit(name, old, new):
        path = finished.source / name
        originals[path] = path.read_text()
        rewrite(path, old, new)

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


def test_the_console_has_a_short_line_for_each_job_and_ends_with_the_report(finished):
    lines = finished.first_outcome.output.splitlines()
    assert lines[-1] == "Open results/report.html"
    assert len(lines) < len(finished.first_outcome.steps) + len(load_config().entries) + 10
    assert max(map(len, lines)) < 150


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
    assert not rules & {"evolve", "merge_ant", "fig4", "fig11", "table2"}


def test_editing_the_snakefile_and_its_rules_remakes_nothing(finished, edit):
    edit("Snakefile", "printf %s", "printf  %s")
    edit("workflow/rules/banks.smk", " cores=", "  cores=")
    assert "Nothing to be done" in finished.run().output


def test_another_seed_remakes_even_the_figures_without_a_bank(finished):
    assert {"evolve", "fig1", "fig6"} <= planned(finished, seed=1)
    resampled = planned(finished, resampling_seed=1)
    assert {"fig1", "fig6"} <= resampled
    assert not any(rule.startswith(("evolve", "merge")) for rule in resampled)
    assert planned(finished) == set()


def test_deleting_or_forcing_a_table_remakes_it_alone(finished):
    (finished.folder / "results" / "tables" / "table2.md").unlink()
    steps = finished.run("paper", "--forcerun", "table1").steps
    assert sorted(steps) == ["Finishing paper", "Making table1", "Making table2"]


def test_a_target_takes_only_the_banks_that_it_needs_and_from_the_archive(new_project):
    project = new_project()
    assert planned(project, "table2", "fig4") == {"table2", "fig4"}
    assert planned(project, "fig1") == {"fig1", *(f"unarchive_{name}" for name in PAPER_BANKS)}
    evolved = planned(project, "fig1", archive="no")
    assert evolved == {"fig1", "evolve", *(f"merge_{name}" for name in PAPER_BANKS)}
    assert not (project.folder / "results").exists()

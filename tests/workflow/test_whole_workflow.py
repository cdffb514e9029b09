"""A tiny run of everything, from an installed wheel whose files the tests may edit."""

import html
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from figures.targets import PAPER_BANKS, TARGETS
from success_rates.workflow.config import load_config

CHECKOUT = Path(__file__).parents[2]
FOLDERS = "analysis data examples figures gp_problems profiles success_rates workflow"
FILES = "LICENSE README.md Snakefile pyproject.toml"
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


def shell(command, folder, **variables):
    """Run a command as it is typed in an activated environment."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path} | variables
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for file in FILES.split():
        shutil.copy(CHECKOUT / file, source)
    for folder in FOLDERS.split():
        shutil.copytree(CHECKOUT / folder, source / folder, ignore=lambda *_: ["__pycache__"])
    for name, (old, new) in THINNED.items():
        rewrite(source / name, old, new)
    return source


@pytest.fixture(scope="module")
def finished(checkout, new_project, tiny_paper, tmp_path_factory):
    packages = tmp_path_factory.mktemp("packages")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target", packages, checkout], check=True)
    project = new_project(
        tiny_paper,
        source=packages / "success_rates" / "bundle",
        launcher=("env", f"PYTHONPATH={packages}"),
    )
    project.folder.mkdir()
    (project.folder / "tiny.yaml").write_text(yaml.safe_dump(tiny_paper, sort_keys=False))
    command = "success-rates reproduce --cores 2 --configfile tiny.yaml"
    project.first_output = shell(command, project.folder, PYTHONPATH=str(packages))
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
    assert "not from a git checkout" in (results / "report.html").read_text()


def test_the_command_under_an_exhibit_remakes_it_in_a_checkout(finished, checkout):
    page = (finished.folder / "results" / "report.html").read_text()
    command = html.unescape(re.search('<figure id="table1">.*?<code.*?>(.*?)<', page, re.S)[1])
    shown, remade = (f / "results/tables/table1.csv" for f in (finished.folder, checkout))
    shell(command, checkout)
    remade.write_text("newer than its inputs, and wrong")
    shell(command, checkout)
    assert remade.read_bytes() == shown.read_bytes()


def test_the_console_has_a_short_line_for_each_job_and_ends_with_the_report(finished):
    lines = finished.first_output.splitlines()
    assert lines[-1] == "Open results/report.html"
    assert sum(not line.startswith("[") for line in lines) < len(load_config().entries) + 10
    assert max(len(line) for line in lines if line.startswith("[")) < 100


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
    edit("Snakefile", "rule all:", "# edited\nrule all:")
    edit("workflow/rules/banks.smk", "printf %s", "printf  %s")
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

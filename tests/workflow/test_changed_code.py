"""A study never joins runs of different code, and its refusals can be followed in its file."""

import re
import shutil
from pathlib import Path

import pytest

import success_rates as sr
from success_rates.banks.changes import ChangedError
from success_rates.workflow import layout

MINE = """import os, random, rates
def run(seed, settings):
    bias = settings["d"] + float(os.environ.get("BIAS", 0))
    return random.Random(seed).random() < rates.RATE + bias
"""
FIXED = {"function": "mine:run", "runs": 30, "grid": {"d": [0, 0.05]}}
RACE = FIXED | {"runs": 100, "until": {"decided": True}}
WIDTH = {"function": "mine:run", "settings": {"d": 0}, "until": {"half_width": 0.2}}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a release of the package `rates`, which the function imports."""
    packages = tmp_path / "site-packages"
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setenv("PYTHONPATH", str(packages))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "mine.py").write_text(MINE)

    def install(version, rate):
        shutil.rmtree(packages, ignore_errors=True)
        facts = packages / f"rates-{version}.dist-info"
        facts.mkdir(parents=True)
        (facts / "METADATA").write_text(f"Metadata-Version: 2.1\nName: rates\nVersion: {version}\n")
        (facts / "RECORD").write_text("rates.py,,\n")
        (packages / "rates.py").write_text(f"RATE = {rate}\n")

    install("1.0", 0.2)
    return install


def test_a_race_does_not_crown_a_worse_cell_that_came_after_an_upgrade(new_project, install):
    project = new_project({"study": {"r": RACE}})
    (project.folder.parent / "mine.py").write_text(MINE)
    project.run("banks")
    old_shards, more = project.shard_files(), RACE | {"grid": {"d": [0, 0.05, -0.3]}}

    install("2.0", 0.9)
    outcome = project.attempt(study={"r": more})
    assert outcome.status != 0
    assert re.search(r"rates: 1\.0 in the stored runs of r\+d=0\S*, but 2\.0 now", outcome.output)
    assert "a new `version`" in outcome.output
    assert '`harmless: ["rates==2.0"]`' in outcome.output
    assert project.shard_files() == old_shards

    project.run("banks", study={"r": more | {"version": 2}})
    assert sr.read_bank(project.bank("r+d=-0.3")).metadata["race"]["status"] == "beaten"
    assert set(old_shards) < set(project.shard_files())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"a": FIXED}, {"a": FIXED | {"runs": 40}}),
        ({"a": FIXED}, {"a": FIXED | {"grid": {"d": [0, 0.05, 0.1]}}}),
        ({"a": FIXED}, {"b": FIXED, "a": FIXED}),
        ({"a": WIDTH}, {"a": WIDTH | {"until": {"half_width": 0.1}}}),
        ({"a": RACE}, {"a": RACE | {"runs": 150}}),
    ],
    ids=["more runs", "a new cell", "a new entry", "a width", "a race"],
)
def test_a_change_that_only_the_runs_show(make_banks, install, monkeypatch, before, after):
    make_banks({"study": before})
    shards = set(layout.SHARDS.glob("*/*"))
    monkeypatch.setenv("BIAS", "0.7")
    with pytest.raises(ChangedError, match="came out otherwise"):
        make_banks({"study": after})
    assert set(layout.SHARDS.glob("*/*")) == shards


def test_an_upgrade_that_is_declared_harmless_must_still_give_the_same_runs(make_banks, install):
    make_banks({"study": {"a": FIXED}})
    declared = {"study": {"a": FIXED | {"runs": 40, "harmless": ["rates==2.0"]}}}
    install("2.0", 0.9)
    with pytest.raises(ChangedError, match="came out otherwise"):
        make_banks(declared)
    install("2.0", 0.2)
    make_banks(declared)
    assert sr.read_bank(layout.bank_path("a+d=0")).runs == 40


@pytest.mark.parametrize("as_entries", [False, True], ids=["cells", "entries"])
def test_runs_that_were_out_of_the_study_meanwhile(
    new_project, make_banks, install, monkeypatch, as_entries
):
    def study(*levels):
        if as_entries:
            return {"study": {f"a{d}": FIXED | {"grid": {"d": [d]}} for d in levels}}
        return {"study": {"a": FIXED | {"grid": {"d": list(levels)}}}}

    make_banks(study(0))
    monkeypatch.setenv("BIAS", "0.7")
    make_banks(study(0.05))
    project = new_project(study(0, 0.05))
    shutil.copytree(Path.cwd(), project.folder)
    outcome = project.attempt()
    assert outcome.status != 0
    assert "came out otherwise" in outcome.output
    assert not (project.folder / "results" / "summary" / "summary.csv").exists()


def test_a_rebuilt_program_has_new_runs(new_project):
    entry = {"command": "./solver {seed}", "success": "solved", "timeout": 300, "runs": 4}
    project = new_project({"study": {"a": entry}})
    solver = project.folder.parent / "solver"
    for output, successes in ("gave up", 0), ("solved", 4):
        solver.write_text(f"#!/bin/sh\necho {output}\n")
        solver.chmod(0o755)
        project.run("banks")
        assert sr.read_bank(project.bank("a")).successes == successes
    assert len({shard.parent for shard in project.shard_files()}) == 2


def test_a_function_that_cannot_repeat_itself_is_refused_until_it_says_so(make_banks):
    Path("noisy.py").write_text("import random\ndef run(seed, _): return random.random() < 0.5")
    entry = {"function": "noisy:run", "runs": 60}
    for _attempt in "with new runs", "with all of them stored":
        with pytest.raises(ChangedError, match="`repeatable: false`"):
            make_banks({"study": {"a": entry}})
    assert make_banks({"study": {"a": entry | {"repeatable": False}}}) == []
    assert sr.read_bank(layout.bank_path("a")).runs == 60

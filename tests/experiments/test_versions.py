"""Which edits make a user's function another experiment, and which do not."""

import hashlib
import shutil

import pytest

import success_rates as sr

PROJECT = {
    "mine.py": (
        "import json, numpy, success_rates\n"
        "from ga import run\n"
        "def later():\n    import space.lazy\n"
        "if __name__ == '__main__':\n    import plots\n"
    ),
    "ga/__init__.py": "from .loop import run\nraise SystemExit('never run for a version')\n",
    "ga/loop.py": "from . import operators\nfrom .deep.er import x\nimport mine\n",
    "ga/operators.py": "",
    "ga/deep/__init__.py": '"""Nothing but words."""\n',
    "ga/deep/er.py": "from ..shared import *\n",
    "ga/shared.py": "x = 1\n",
    "ga/unused.py": "",
    "space/lazy.py": "print 'not even Python 3'\n",
    "plots.py": "",
    "cases.csv": "1,2\n",
    "maps/one/a.txt": "#\n",
}
UNSEEN = {"ga/unused.py", "plots.py"}


def version(function="mine:run", **options):
    return sr.Experiment.of_function(function, **options).protocol


@pytest.mark.parametrize("file", PROJECT)
def test_an_edit_counts_if_it_can_change_a_run(project, file):
    project(PROJECT)
    inputs = ["cases.csv", "maps"]
    before = version(inputs=inputs)
    project({file: PROJECT[file] + "y = 2\n"})
    assert (version(inputs=inputs) == before) == (file in UNSEEN)
    project({file: PROJECT[file]})
    assert version(inputs=inputs) == before


def test_a_moved_project_keeps_its_shards(project, tmp_path):
    project({f"here/{name}": text for name, text in PROJECT.items()})
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    project({"there/maps/.DS_Store": "clutter"})
    here, there = (version(inputs=["maps"], folders=[folder]) for folder in ("here", "there"))
    assert here == there


@pytest.mark.parametrize("module", ["alone", "package.alone"])
def test_a_lone_module_has_the_version_of_release_0_1(project, module):
    text = "import random, deap.base\nfrom success_rates import interval\n"
    project({"alone.py": text, "package/alone.py": text, "package/__init__.py": ""})
    assert version(f"{module}:run") == "source " + hashlib.sha256(text.encode()).hexdigest()[:12]


def test_a_stated_version_replaces_the_source_but_not_the_inputs(project):
    project(PROJECT)
    assert version(version="1.10") == "version 1.10"
    before = version(version=1, inputs="cases.csv")
    project({"mine.py": ""})
    assert version(version=1, inputs="cases.csv") == before
    project({"cases.csv": "1,2,3\n"})
    assert version(version=1, inputs="cases.csv") != before


def test_an_edit_while_runs_are_waiting_is_refused(project):
    project({"mine.py": "from helper import run", "helper.py": "run = 1"})
    experiment = sr.Experiment.of_function("mine:run")
    project({"helper.py": "run = 2"})
    with pytest.raises(ValueError, match="'mine', or one that it imports, was edited"):
        experiment.runner()


def test_a_comment_makes_a_new_version_but_stops_no_runs_of_the_old(project):
    project({"mine.py": "def run(seed, settings):\n    return True"})
    experiment = sr.Experiment.of_function("mine:run")
    project({"mine.py": "# Always.\ndef run(seed,\n settings): return True"})
    assert version() != experiment.protocol
    experiment.check_unchanged()


def test_inputs_are_followed_into_linked_folders_but_not_in_circles(project, tmp_path):
    project({"data/a.csv": "", "elsewhere/rate.txt": "0.1"})
    (tmp_path / "data" / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "data")
    (tmp_path / "data" / "broken").symlink_to("nowhere")
    before = version(version=1, inputs="data")
    project({"elsewhere/rate.txt": "0.95"})
    assert version(version=1, inputs="data") != before


def test_an_input_that_changes_during_the_runs_is_refused(project, experiment_of):
    project({"cases.csv": ""})
    experiment = experiment_of("return bool(open('cases.csv', 'a').write('1'))", inputs="cases.csv")
    with pytest.raises(ValueError, match=r"cases\.csv\) changed before its runs had finished"):
        sr.run(experiment, 2)


def test_what_is_missing_is_named(project):
    project(PROJECT)
    with pytest.raises(ValueError, match=r"no module 'nowhere\.near'"):
        version("nowhere.near:run")
    with pytest.raises(ValueError, match=r"inputs: there is no .*absent\.csv"):
        version(inputs=["absent.csv"])

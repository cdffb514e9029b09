"""Functions that are given themselves: imported, or made in a script or notebook."""

import importlib
import os
import random
import subprocess
import sys
import threading
from functools import partial

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import success_rates as sr

SCRIPT = """
import dataclasses, functools, random, numba, numpy as np, success_rates as sr
from deap import base, creator, tools
import helper

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Bits", list, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("bits", tools.initRepeat, creator.Bits, random.random, 3)
WORDS, TABLE, UNUSED = {"ant", "bee", "cat", "dog"}, np.arange(4), 0

@dataclasses.dataclass
class Goal:
    level: float = 0.5

@numba.njit
def doubled(x):
    return 2 * x

@functools.cache
def count(n):
    return count(n - 1) + 1 if n else len(WORDS) + TABLE.sum()

def run(seed, settings, shift=0):
    random.seed(seed)
    bits = toolbox.bits()
    assert isinstance(bits, creator.Bits) and bits.fitness.weights[0] > 0 and "a" in {"a", "b"}
    return {"success": bits[0] < Goal().level, "n": doubled(count(2)) + helper.ONE + shift}
"""


def printed(script, hash_seed="1"):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    return subprocess.check_output([sys.executable, script], env=environment, text=True)


def test_a_scripts_function_takes_its_globals_along_and_keeps_its_identity(project):
    key = "print(sr.Experiment.of_function(run).key)\n"
    moved = "# Other lines.\n\n" + SCRIPT.replace("4), 0", "4), 1") + key
    project({"helper.py": "ONE = 1", "b.py": moved})
    project({"a.py": f"{SCRIPT}{key}print(sr.run(run, 2).table['n'].to_pylist())"})
    first, numbers = printed("a.py").splitlines()
    assert numbers == "[25, 25]"
    assert printed("b.py", hash_seed="2").strip() == first


def test_any_edit_that_can_change_a_run_is_another_experiment(project):
    edits = [("", ""), ("0.5", "0.6"), ("2 * x", "3 * x"), ("dog", "elk"), ("(4)", "(5)")]
    edits += [("n - 1", "n - 2"), ("shift=0", "shift=1"), ("(1.0,)", "(2.0,)"), (", 3)", ", 4)")]
    versions = [SCRIPT.replace(*edit) for edit in edits]
    each = f"for text in {versions!r}:\n    exec(text); print(sr.Experiment.of_function(run).key)\n"
    helper = "import pathlib; pathlib.Path('helper.py').write_text('ONE = 1 + 1')\n"
    project({"helper.py": "ONE = 1", "a.py": each + helper + each})
    assert len(set(printed("a.py").split())) == 2 * len(edits)


def test_an_imported_function_is_the_experiment_of_its_name(project, monkeypatch, tmp_path):
    project({"lib/mine/ga.py": "def run(seed, settings, goal=2): return seed % 2 < goal"})
    monkeypatch.syspath_prepend(tmp_path / "lib")
    run = importlib.import_module("mine.ga").run
    assert sr.Experiment.of_function(run).key == sr.Experiment.of_function("mine.ga:run").key
    never = sr.Experiment.of_function(partial(run, goal=0))
    assert (sr.run(run, 4).successes, sr.run(never, 4).successes) == (4, 0)
    project({"lib/mine/ga.py": "def run(seed, settings, goal=2): return False"})
    with pytest.raises(ValueError, match="was edited"):
        never.check_unchanged()


def test_a_constant_that_was_set_from_outside_its_module_is_not_passed_over(project, monkeypatch):
    counting = "CALLS = 0\ndef run(seed, settings):\n    global CALLS\n    CALLS += 1\n"
    project({"mine.py": f"GOAL = 0\n{counting}    return GOAL > 0"})
    monkeypatch.syspath_prepend(".")
    mine = importlib.import_module("mine")
    assert not mine.run(0, {})
    mine.GOAL = 1
    for function in mine.run, lambda seed, settings: mine.run(seed, settings):
        with pytest.raises(ValueError, match=r"mine\.GOAL is 1 here, .* take 0 from mine\.py"):
            sr.run(function, 2)
    project({"mine.py": f"GOAL = 1.0\n{counting}    return GOAL > 0"})
    assert sr.run(importlib.reload(mine).run, 2).successes == 2


def test_seeding_reaches_the_draws_that_a_toolbox_holds():
    draws = [partial(random.randint, 0, 10**9), random.random, np.random.rand, np.random.normal]

    def run(seed, settings):
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        return {"success": True, "sum": sum(draw() for draw in draws)}

    experiment = sr.Experiment.of_function(run)
    sums = [run(experiment.run_seed(number), {})["sum"] for number in range(3)]
    assert sr.run(experiment, 3).table["sum"].to_pylist() == sums
    assert sr.Experiment.of_function(run).key == experiment.key


def test_closures_of_one_name_are_told_apart_in_a_race():
    def coin(rate):
        return lambda seed, settings: seed % 100 < rate

    decision = sr.decide([coin(0), coin(100)], runs=50).decision
    assert sorted(decision["status"]) == ["beaten", "best"]


def test_what_cannot_be_sent_is_named():
    lock = threading.Lock()
    with pytest.raises(ValueError, match=r"lambda cannot be sent .*lock"):
        sr.Experiment.of_function(lambda seed, settings: lock.locked())


def test_a_notebook_races_the_functions_of_its_cells_and_plots_the_race(tmp_path):
    cells = [
        "%matplotlib inline\nimport random\nimport success_rates as sr",
        "def draw(seed):\n    return random.Random(seed).random()",
        "def bold(seed, settings):\n    return draw(seed) < 0.9",
        "def timid(seed, settings):\n    return draw(seed) < 0.2",
        "race = sr.decide([bold, timid], runs=200, out='race')\n"
        "print(*race.decision['group'], *race.decision['status'])",
        "race.plot('race')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(
        notebook, startup_timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert notebook.cells[-2].outputs[-1].text == "bold timid best beaten\n"
    assert any("image/png" in output.get("data", {}) for output in notebook.cells[-1].outputs)

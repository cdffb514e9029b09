"""The processes that make runs, and what they report of the code that they loaded."""

import shutil

import psutil
import pytest
import scipy

import success_rates as sr
from success_rates.experiments.workers import PROCESSES_PER_CORE, Workers

WHERE = "import os\ndef {name}(seed, settings): return dict(success=True, pid=os.getpid())\n"


def made(experiments, runs=1):
    with Workers() as workers:
        tasks = [(experiment, range(runs)) for experiment in experiments]
        return [finished for _, finished in filter(None, workers.make(tasks))]


def test_one_process_serves_all_the_cells_and_functions_of_a_module(project):
    project({"mine.py": "".join(WHERE.format(name=f"f{n}") for n in range(20))})
    cells = [sr.Experiment.of_function(f"mine:f{n % 20}", {"n": n}) for n in range(100)]
    assert len({finished.row["pid"] for finished in made(cells)}) == 1


def test_modules_neither_disturb_one_another_nor_pile_up_processes(project):
    patching = (
        "import math, psutil\nmath.patches = getattr(math, 'patches', 0) + 1\n"
        "def run(seed, settings):\n"
        "    living = [p for p in psutil.Process().parent().children() if p.name() != 'sh']\n"
        "    return dict(success=math.patches == 1, living=len(living))"
    )
    project({f"m{n}.py": patching for n in range(4)})
    others = len([child for child in psutil.Process().children() if child.name() != "sh"])
    rows = [f.row for f in made([sr.Experiment.of_function(f"m{n % 4}:run") for n in range(5)])]
    assert [row["success"] for row in rows] == [True] * 5
    assert max(row["living"] for row in rows) - others == PROCESSES_PER_CORE


def test_the_runs_before_one_that_hangs_arrive_and_so_does_the_silence(experiment_of):
    hung = experiment_of("pass").run_seed(200)
    experiment = experiment_of(f"return seed != {hung} or time.sleep(600)", "import time")
    with Workers() as workers:
        arrivals, runs = workers.make([(experiment, range(1000))]), []
        while len(runs) < 200:
            if arrival := next(arrivals):
                runs.append(arrival[1].row["run"])
        assert (runs, next(arrivals)) == ([*range(200)], None)


def test_a_run_reports_what_it_really_loaded(project, experiment_of, tmp_path, monkeypatch):
    project({"my lib/hidden.py": "RATE = 1", "followed.py": "A = 1", "unused.py": "B = 1"})
    body = "importlib.import_module('hid' + 'den'); import scipy; return True"
    header = "import importlib, followed; sys.path.append('my lib')"
    experiment = experiment_of(body, header)
    loaded = made([experiment])[0].loaded
    assert set(loaded) == {"./my%20lib/hidden.py", "scipy", "numpy", "deap"}
    assert loaded["scipy"] == scipy.__version__
    assert set(made([experiment_of(body, header, version=1)])[0].loaded) == set(loaded) - {
        "./my%20lib/hidden.py"
    }
    project({"my lib/hidden.py": "RATE = 1  # a remark"})
    moved = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-moved"))
    project({"my lib/hidden.py": "RATE = 2"})
    assert experiment.loaded_now(loaded) != loaded
    assert sr.Experiment.of_function("mine:run", folders=[moved]).loaded_now(loaded) == loaded
    assert set(experiment.loaded_now(["gone", "./gone.py"]).values()) == {"none"}


@pytest.mark.parametrize("has_metadata", [True, False])
def test_an_upgrade_of_an_installed_package_shows(
    project, experiment_of, monkeypatch, has_metadata
):
    def install(version):
        project({"site-packages/rates/__init__.py": f"RATE = {version}"})
        if has_metadata:
            about = {"METADATA": f"Name: rates\nVersion: {version}", "top_level.txt": "rates"}
            project({f"site-packages/rates.dist-info/{k}": text for k, text in about.items()})

    install("0.2")
    monkeypatch.syspath_prepend("site-packages")
    experiment = experiment_of("return True", "import rates")
    loaded = made([experiment])[0].loaded
    assert (experiment.loaded_now(loaded), "rates" in loaded) == (loaded, has_metadata)
    install("0.9")
    assert experiment.loaded_now(loaded) != loaded

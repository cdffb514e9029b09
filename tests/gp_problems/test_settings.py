import json
import math
import re
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import yaml

from gp_problems import costs
from gp_problems.catalogue import (
    PROBLEMS,
    described,
    evolver,
    megabytes,
    recorded_settings,
    seconds_per_run,
)
from gp_problems.regression import Regression

RELEASED = {"generations": 50, "tournament_size": 7, "crossover_rate": 0.9, "max_depth": 17}


@pytest.mark.parametrize(
    ("name", "own", "later_defaults"),
    [
        ("ant", {"steps": 600, "progn4": False}, {"functions": "progn3,progn2,if_food_ahead"}),
        ("multiplexer", {}, {"address_bits": 2, "functions": ["IF", "not_", "or", "and"]}),
        ("parity", {"population": 4000}, {"bits": 5, "evaluations": 204_000}),
        (
            "regression",
            {"points": 20, "tolerance": 0.001},
            {"target": " X**4+x ** 3+(x**2)+x", "low": -1, "high": 1},
        ),
    ],
)
def test_later_settings_at_their_defaults_leave_the_released_identity(name, own, later_defaults):
    released = json.dumps({"population": 500, **RELEASED, **own})
    defaults = {"mutation_rate": 0, "elites": 0, "selection": "tournament", **later_defaults}
    assert json.dumps(recorded_settings(name, {})) == released
    assert json.dumps(recorded_settings(name, defaults)) == released


@pytest.mark.parametrize(
    ("typed", "recorded"),
    [
        ({"functions": "mul, add,add"}, {"functions": ["add", "mul"]}),
        ({"functions": "[sin, add]"}, {"functions": ["add", "sin"]}),
        ({"target": "x ** 5-2 * x**3+x"}, {"target": "x**5 - 2*x**3 + x"}),
        ({"target": 2.5}, {"target": "2.5"}),
        ({"selection": "Lexicase"}, {"selection": "lexicase"}),
        ({"evaluations": 25_999}, {"generations": 50}),
        ({"evaluations": 1e6, "population": 3000}, {"generations": 332, "population": 3000}),
        ({"evaluations": 500}, {"generations": 0}),
        ({"random_constants": "-1, 1"}, {"random_constants": [-1.0, 1.0]}),
        ({"error": "NMSE", "functions": "square"}, {"error": "nmse", "functions": ["square"]}),
        ({"functions": "add,sub,mul,div,sin,cos,exp,log", "linear_scaling": False}, {}),
        ({"target": "sin(PI * x)"}, {"target": "sin(pi*x)"}),
        ({"crossover_rate": 0.93, "mutation_rate": 0.07},) * 2,
    ],
)
def test_settings_are_recorded_in_one_spelling_that_can_be_read_again(typed, recorded):
    complete = recorded_settings("regression", typed)
    assert complete == recorded_settings("regression", {}) | recorded
    assert recorded_settings("regression", json.loads(json.dumps(complete))) == complete


def test_the_baselines_page_gives_the_examples_targets_and_runs():
    root = Path(__file__).parents[2]
    study = yaml.safe_load((root / "examples" / "benchmarks.yaml").read_bytes())["study"]
    page = (root / "docs" / "baselines.md").read_text(encoding="utf-8")
    rows = [line for line in page.splitlines() if re.match(r"\| .* \| \[[\d., ]+\] \|$", line)]
    for row, entry in zip(rows, study.values(), strict=True):
        assert recorded_settings(entry["problem"], entry["settings"])
        assert f"| {entry['runs']:,} |" in row
        assert entry["settings"].get("target", "") in row


def test_the_description_has_the_primitives_in_use():
    description = described("multiplexer", {"address_bits": 1, "functions": "if,not"})
    assert description["terminals"] == ["a0", "d0", "d1"]
    assert description["functions"] == ["not", "if"]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("aunt", {}, "unknown problem 'aunt'"),
        ("ant", {"populaton": 5}, "no setting 'populaton'"),
        ("parity", {"steps": 5}, "parity has no setting 'steps'"),
        ("ant", {"population": 0}, "population must be a whole number from 1 to 1,000,000, not 0"),
        ("ant", {"population": 10**7}, "population must be"),
        ("ant", {"population": True}, "population must be"),
        ("ant", {"generations": 2.5}, "generations must be a whole number"),
        ("ant", {"max_depth": 91}, "max_depth must be"),
        ("ant", {"crossover_rate": math.nan}, "crossover_rate must be a number from 0 to 1"),
        ("ant", {"progn4": 1}, "progn4 must be true or false"),
        ("ant", {"mutation_rate": 0.2}, "crossover_rate 0.9 and mutation_rate 0.2 sum to more"),
        ("ant", {"elites": 500}, "elites must be fewer than the population of 500"),
        ("ant", {"selection": "lexicase"}, "selection cannot be lexicase for the ant"),
        ("ant", {"selection": "roulette"}, "selection must be tournament or lexicase"),
        ("ant", {"functions": "progn4"}, "functions must be .* if_food_ahead, progn2, progn3, not"),
        ("ant", {"functions": []}, "functions must be one or more"),
        ("ant", {"functions": 3}, "functions must be one or more"),
        ("ant", {"evaluations": 499}, "evaluations must be a whole number from 500 to"),
        ("ant", {"evaluations": 1000, "population": "many"}, "population must be"),
        ("ant", {"evaluations": 1000, "generations": 1}, "evaluations .* generations"),
        ("parity", {"bits": 11}, "bits must be a whole number from 2 to 10"),
        ("multiplexer", {"address_bits": 4}, "address_bits must be a whole number from 1 to 3"),
        ("regression", {"low": 1}, "low must be below high"),
        ("regression", {"random_constants": True}, "random_constants must be a range"),
        ("regression", {"random_constants": [1, -1]}, "random_constants must be a range"),
        ("regression", {"random_constants": [0, math.inf]}, "each end of random_constants"),
        ("regression", {"error": "rmse"}, "error must be absolute or nmse"),
        ("regression", {"error": "nmse", "target": 0.1}, "the answers, so they must vary"),
        ("regression", {"points": 10_001}, "points must be a whole number from 1 to 10,000"),
    ],
)
def test_bad_settings_are_named(name, settings, message):
    with pytest.raises(ValueError, match=message):
        recorded_settings(name, settings)


def test_a_subclass_cannot_set_a_default_that_would_be_ignored():
    class Cubic(Regression):
        target = "x**3"

    with pytest.raises(TypeError, match="to change target"):
        Cubic()


@pytest.mark.parametrize("engine", ["compiled", "deap"])
def test_what_cannot_fit_in_memory_is_refused_before_it_starts(engine, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64e9))
    with pytest.raises(ValueError, match=r"population 1,000,000 .* GB .* has 64.0 GB.*points"):
        evolver("regression", {"population": 1_000_000, "points": 1000}, engine)


@pytest.mark.parametrize(
    ("own_cgroups", "files"),
    [
        ("0::/slurm/job/step", {"slurm/job/memory.max": 10**9, "slurm/job/step/memory.max": "max"}),
        ("5:cpu:/\n4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": 10**9}),
        ("0::/", {"memory.max": 10**9}),
        ("4:memory:/docker/hidden", {"memory/memory.limit_in_bytes": 10**9}),
    ],
    ids=["Slurm, v2", "Slurm, v1", "container, v2", "container, v1"],
)
def test_a_cgroups_limit_counts_as_the_memory(own_cgroups, files, tmp_path, monkeypatch):
    for name, text in {"own": own_cgroups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(costs, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(costs, "CGROUPS", tmp_path)
    assert evolver("ant", {}, "deap")
    with pytest.raises(ValueError, match=r"needs about 1\.6 GB .* job has 1\.0 GB"):
        evolver("ant", {"population": 200_000}, "deap")


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_estimates_grow_with_the_work(name):
    large = {"population": 100_000}
    assert megabytes(name, {}) <= 500 < megabytes(name, large)
    usual = seconds_per_run(name, {}, "compiled")
    assert 0 < seconds_per_run(name, {"generations": 0}, "compiled") < usual
    assert usual < seconds_per_run(name, large, "compiled") < seconds_per_run(name, large, "deap")

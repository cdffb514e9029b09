import pytest

from success_rates.banks.evolving import evolve_runs
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.own_function import RunError
from success_rates.experiments.versions import source_version


@pytest.fixture
def experiment_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def make(body, function="run"):
        source = tmp_path / f"{tmp_path.name}.py"
        source.write_text(f"import numpy as np\ndef run(seed, settings):\n    {body}\n")
        name = f"{source.stem}:{function}"
        return Experiment("own", 1, name, {"seen": []}, source_version(name))

    return make


def test_an_outcome_may_be_just_the_label(experiment_of):
    experiment = experiment_of("return np.random.RandomState(seed).random() < 0.5")
    table = evolve_runs(experiment, range(40)).table
    assert set(table["success"].to_pylist()) == {True, False}
    assert table["best_fitness"].null_count == 40


def test_no_run_changes_the_settings_of_the_next(experiment_of):
    experiment = experiment_of("settings['seen'].append(1); return settings['seen'] == [1]")
    assert evolve_runs(experiment, range(3)).successes == 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return None", "success must be True or False, not None"),
        ("return 0.25", "success must be True or False, not 0.25"),
        ("return {'success': True, 'best_fitness': 'x'}", "best_fitness must be"),
        ("return {'success': False, 'success_generation': 3}", "success_generation is 3"),
    ],
)
def test_a_run_without_an_outcome_stops_with_its_seed(experiment_of, body, cause):
    experiment = experiment_of(body)
    with pytest.raises(RunError, match=rf"run 4, seed {experiment.run_seed(4)}: .*{cause}"):
        evolve_runs(experiment, [4])


def test_edited_code_is_another_experiment(experiment_of):
    before, after = experiment_of("return True"), experiment_of("return False")
    assert before.key != after.key
    with pytest.raises(ValueError, match="was edited"):
        before.runner()


def test_a_missing_module_or_function_is_named(experiment_of):
    with pytest.raises(ValueError, match=r"no module 'nowhere\.near'"):
        source_version("nowhere.near:run")
    with pytest.raises(ValueError, match="has no function 'rnu'"):
        experiment_of("return True", "rnu").runner()

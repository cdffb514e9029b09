"""Calling a user's function: in this process, and in the workers that make its banks."""

import psutil
import pytest

import success_rates as sr
from success_rates.banks.evolving import evolve_runs
from success_rates.experiments.own_function import RunError


def test_runs_cannot_disturb_one_another_or_their_shard(experiment_of, tmp_path, caplog, capfd):
    experiment = experiment_of(
        "settings['seen'].append(1); print('chatter'); os.chdir('elsewhere'); "
        "return {'success': settings['seen'] == [1], 'typed': sys.stdin.read()}"
    )
    (tmp_path / "elsewhere").mkdir()
    sr.run(experiment, 3, out="a.parquet")
    assert sr.read_bank(tmp_path / "a.parquet").successes == 3
    assert "chatter" in capfd.readouterr().err
    assert caplog.messages == []


def test_the_order_of_a_set_is_the_same_in_every_process(experiment_of, monkeypatch, caplog):
    experiment = experiment_of(
        "word = random.Random(seed).choice(list(set('abcdefgh'))); "
        "return {'success': word < 'e', 'word': word, 'seconds': random.random()}"
    )
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    one = evolve_runs(experiment, range(1, 300))
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    two = evolve_runs(experiment, range(300), cores=2)
    assert one.table["word"] == two.table["word"][1:]
    assert 0 < one.successes < one.runs
    assert caplog.messages == []  # nor is a column of timings a reason to warn


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("", "return {'success': True, 'best_fitness': random.random()}"),
        ("random.seed(1)", "return {'success': True, 'best_fitness': random.random()}"),
        ("GOAL = random.random()", "return {'success': True, 'best_fitness': GOAL}"),
    ],
    ids=["no seed", "one seed for all runs", "a draw on import"],
)
def test_a_run_that_cannot_be_repeated_is_refused_and_handed_over(experiment_of, header, body):
    with pytest.raises(ValueError, match=r"made again: best_fitness was .*") as raised:
        sr.run(experiment_of(body, header), 5)
    assert "repeatable=False" in str(raised.value)
    assert [bank.runs for bank in raised.value.banks] == [5]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("os._exit(0)", "ended its process with status 0"),
        ("os.kill(os.getpid(), 9)", r"was stopped by signal 9 \(Killed.*\)"),
        ("os._exit(3) if os.fork() else select.select([], [], [], 5)", "ended .* status 3"),
        ("sys.exit()", "stopped"),
    ],
)
def test_the_end_of_a_process_names_the_run_and_seed(experiment_of, ending, cause):
    seed = experiment_of("pass").run_seed(7)
    experiment = experiment_of(f"return seed != {seed} or ({ending})", "import select")
    children = psutil.Process().children()
    with pytest.raises(RunError, match=f"mine:run {cause} in run 7, seed {seed}"):
        sr.run(experiment, 100)
    assert psutil.Process().children() == children


def test_an_exception_is_no_failure(experiment_of):
    experiment = experiment_of("return 1 / 0")
    with pytest.raises(RunError, match=f"run 4, seed {experiment.run_seed(4)}: ZeroDivisionError"):
        experiment.runner()(4)
    with pytest.raises(ZeroDivisionError):
        sr.replay(experiment, 4)


def test_a_function_that_cannot_be_loaded_is_named(experiment_of):
    with pytest.raises(RunError, match=r"'mine' could not be imported: .*'absent'"):
        experiment_of("return True", "import absent").runner()
    with pytest.raises(RunError, match="status 1 while it was being loaded"):
        sr.run(experiment_of("return True", "os._exit(1)"), 1)
    experiment_of("return True")
    with pytest.raises(ValueError, match="has no function 'rnu'"):
        sr.replay("mine:rnu", 0)


def test_replay_runs_the_code_as_it_is_now(project):
    project({"mine.py": "from helper import run"})
    for answer in "1 < 2", "2 < 1":  # of one size, and within a second
        project({"helper.py": f"run = lambda seed, settings: {answer}"})
        assert sr.replay("mine:run", 0).success == eval(answer)


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("figures.py", "figures"),
        ("analysis/ga.py", "analysis.ga"),
        ("figures/__init__.py", "figures"),
    ],
)
def test_a_module_may_have_the_name_of_one_of_ours(project, file, module):
    import analysis.coins  # noqa: F401
    import figures.targets  # noqa: F401

    project({file: "run = lambda seed, settings: True"})
    assert sr.run(f"{module}:run", 1, first=1).successes == 1


@pytest.mark.parametrize(
    ("third", "given"), [("n", [5, 6]), ("run=0", [5, 6]), ("n=0", [0, 0]), ("*n", [0, 0])]
)
def test_a_third_parameter_gets_the_runs_number_unless_it_is_an_option(project, third, given):
    name = third.strip("*=0")
    project({"f.py": f"def f(seed, settings, {third}): return dict(success=True, n={name} or 0)"})
    assert [sr.replay("f:f", run).further["n"] for run in (5, 6)] == given

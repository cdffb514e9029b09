"""A user's hooks: what they are given, what they may return, and how they name an experiment."""

import numpy as np
import pytest

import success_rates as sr
from success_rates.experiments.own_function import RunError

ENGINES = pytest.mark.parametrize("engine", ["compiled", "deap"])
ANYONE = "return rng.integers(10, size=count)"


@pytest.fixture
def selecting(project):
    """The experiment of a selection with this body."""

    def make(body, problem="parity", settings=(), **options):
        start = "import numpy as np\nkept = []\ndef select(population, count, rng, **options):"
        project({"mine.py": f"{start}\n    {body}\n"})
        small = {"population": 10, "generations": 4, "selection": "mine:select"}
        return sr.Experiment.of_problem(problem, small | dict(settings), **options)

    return make


@ENGINES
@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("[0] * 9", "must return 10 indices, and in generation 2 returned 9"),
        ("[]", "must return 10 indices, and in generation 2 returned 0"),
        ("[0] * 9 + [10]", "from 0 to 9, and in generation 2 returned 10"),
        ("np.full(10, -1, np.int8)", "from 0 to 9, and in generation 2 returned -1"),
        ("np.full(10, 2**63, np.uint64)", "generation 2 returned 9223372036854775808"),
        ("[2**70] * 10", "integers, and in generation 2 returned"),
        ("np.zeros(10)", "generation 2 returned an array of float64"),
        ("population.errors < 99", "generation 2 returned an array of bool"),
        ("np.zeros((5, 2), int)", r"generation 2 returned an array of int64 with shape \(5, 2\)"),
        ("[[0], [0, 1]]", "integers, and in generation 2 returned"),
        ("None", "integers, and in generation 2 returned None"),
        ("1 / 0", "stopped in generation 2 with ZeroDivisionError"),
        ("population.errors.sort()", "stopped in generation 2 with .*read-only"),
        ("kept[0].case_errors", "stopped in generation 2 with .*own call"),
    ],
)
def test_a_wrong_answer_names_the_run_and_the_generation(selecting, engine, returned, message):
    body = (
        f"kept.append(population); return {returned} if population.generation == 2 else range(10)"
    )
    with pytest.raises(RunError, match=f"in run 3, seed \\d+, mine:select .*{message}"):
        selecting(body).runner(engine)(3)


@ENGINES
def test_the_ant_says_that_it_has_no_case_errors(selecting, engine):
    with pytest.raises(RunError, match=r"generation 0 with .*no case errors"):
        selecting("return population.case_errors", "ant").runner(engine)(0)


def test_replay_raises_the_users_own_exception(selecting):
    with pytest.raises(ZeroDivisionError):
        sr.replay(selecting("1 / 0"), 0)


@ENGINES
@pytest.mark.parametrize("problem", ["multiplexer", "regression"])
def test_it_sees_the_generation_and_its_choice_is_what_breeds(selecting, engine, problem):
    body = (
        "assert np.allclose(population.case_errors.sum(axis=1), population.errors); "
        "options['seen'].append(population); assert count == 8; "
        "assert [p.generation for p in options['seen']] == [*range(population.generation + 1)]; "
        "assert len(options['seen']) < 2 or list(population.sizes[:8]) == "
        "list(options['seen'][-2].sizes[:1:-1]); return range(9, 1, -1)"
    )
    settings = {"crossover_rate": 0, "elites": 2, "selection.seen": []}
    runner = selecting(body, problem, settings).runner(engine)
    assert [len(runner(run).best_by_generation) for run in (0, 1)] == [5, 5]


def test_case_errors_are_not_computed_unless_they_are_read(selecting, monkeypatch):
    from gp_problems.compiled.regression import RegressionScorer

    monkeypatch.setattr(RegressionScorer, "case_errors", None)
    assert selecting(ANYONE, "regression").runner()(0)


def test_the_code_the_options_and_the_inputs_are_the_identity(selecting, project):
    first = selecting(ANYONE)
    assert selecting(ANYONE, settings={"population": np.int64(10)}).key == first.key
    assert selecting(ANYONE, settings={"selection.share": np.float32(0.5)}).key != first.key
    assert selecting(ANYONE + " // 2").key != first.key
    with pytest.raises(ValueError, match="edited"):
        first.check_unchanged()
    assert selecting("pass", version=2).key == selecting(ANYONE, version=2).key
    project({"weights.txt": "1"})
    weighted = selecting(ANYONE, inputs=["weights.txt"])
    project({"weights.txt": "22"})
    assert selecting(ANYONE, inputs=["weights.txt"]).key != weighted.key


def test_each_hook_gets_its_own_options_and_answers_for_its_errors(project):
    project({"mine.py": "def cross(first, second, rng, share): return [first.nodes] * int(share)"})

    def leaf(tree, arities, rng, share):
        return np.flatnonzero(arities == 0)[:share]

    def sizes(crossed, mutated):
        settings = {"population": 20, "generations": 30, "selection": lambda _, n, rng: range(n)}
        settings |= {"crossover": "mine:cross", "crossover.share": crossed, "crossover_rate": 0.1}
        settings |= {"mutation": leaf, "mutation.share": mutated, "mutation_rate": 0.9}
        return sr.run("parity", 2, settings=settings, engine="deap").table["mean_size"].to_pylist()

    assert sizes(2, 1) == [1, 1]
    with pytest.raises(RunError, match=r"in run 0, seed \d+, mine:cross must return two children"):
        sizes(3, 1)
    with pytest.raises(RunError, match="__main__:leaf must return whole trees"):
        sizes(2, 2)


def test_a_bank_is_the_same_from_workers_and_from_either_engine(selecting):
    experiment = selecting(ANYONE)
    sizes = [experiment.runner("deap")(run).mean_size for run in range(4)]
    assert sr.run(experiment, 4).table["mean_size"].to_pylist() == sizes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"settings": {"selection.size": 3}}, "selection.size needs a selection of your own"),
        ({"version": 2}, "version needs a selection, crossover or mutation of your own"),
        ({"settings": {"crossover.share": 1}}, "crossover.share needs a crossover of your own"),
        ({"settings": {"selection": "absent:select"}}, "no module 'absent'"),
        ({"settings": {"selection": "mine"}}, "or your own module:function"),
        ({"settings": "population=5"}, "settings must be a dictionary"),
        ({"settings": {1: 5}}, "no setting 1"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"history": "no"}, "history must be True or False"),
        ({"folders": 3}, "lists of paths"),
    ],
)
def test_wrong_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(ValueError, match=message):
        sr.Experiment.of_problem("ant", **arguments)


def test_numpys_numbers_name_the_same_experiment_as_pythons():
    settings = {"population": np.int16(50), "tolerance": np.float64(1), "constants": np.arange(2)}
    theirs = sr.Experiment.of_problem("regression", settings, seed=np.uint64(3), history=np.True_)
    plain = {"population": 50, "tolerance": 1, "constants": "1, 0"}
    assert theirs.key == sr.Experiment.of_problem("regression", plain, seed=3, history=True).key

"""Cases from a file: they give the runs of the problem that they spell out, or a clear refusal."""

from itertools import product

import pytest

import success_rates as sr

XS = [x / 4 for x in range(-4, 5)]
SQUARES = "x,answer\n" + "".join(f"{x},{x * x + x}\n" for x in XS)
AND = "a,b,out\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"


@pytest.fixture
def with_files(project):
    def make(problem, cases=None, test_cases=None, **settings):
        files = {key: text for key, text in [("cases", cases), ("test_cases", test_cases)] if text}
        project({f"{key}.csv": text for key, text in files.items()})
        named = {key: f"{key}.csv" for key in files}
        return sr.Experiment.of_problem(problem, named | {"population": 60} | settings, name="n")

    return make


def records(experiment, runs=10):
    return list(map(experiment.runner(), range(runs)))


@pytest.mark.parametrize(
    ("problem", "settings", "answer", "functions"),
    [
        ("parity", {"bits": 3}, lambda a, b, c: (a + b + c + 1) % 2, "and,or,nand,nor"),
        ("multiplexer", {"address_bits": 1}, lambda a, b, c: c if a else b, "and,or,not,if"),
    ],
)
def test_a_truth_table_gives_the_built_in_problems_runs(
    with_files, problem, settings, answer, functions
):
    table = "".join(f"{a},{b},{c},{answer(a, b, c)}\n" for a, b, c in product((0, 1), repeat=3))
    own = with_files("boolean", table, functions=functions)
    assert records(own) == records(with_files(problem, **settings))


@pytest.mark.parametrize(
    "saved",
    [
        SQUARES.replace(",", ";").replace(".", ","),
        SQUARES.replace(",", "\t"),
        "\ufeff" + SQUARES.replace("\n", "\r\n"),
        "My measurements\n\n" + SQUARES + "\n,\n",
        SQUARES.replace("x,answer", '"x", "f(x)"').replace("1.0,2.0", "1, 2e0"),
    ],
)
def test_the_numbers_are_the_identity_however_they_are_saved(with_files, project, saved):
    clean = with_files("regression", SQUARES)
    project({"elsewhere/other.txt": saved})
    settings = {"cases": "other.txt", "population": 60}
    moved = sr.Experiment.of_problem("regression", settings, name="n", folders=["elsewhere"])
    assert moved.key == clean.key
    assert records(moved, 2) == records(clean, 2)


def test_other_numbers_are_another_experiment_and_never_join_the_first(with_files):
    first = with_files("regression", SQUARES)
    assert with_files("regression", SQUARES.replace("2.0", "2.5")).key != first.key
    with pytest.raises(ValueError, match=r"cases.csv changed"):
        first.runner()


@pytest.mark.parametrize("header", ["mass,g", "mass (kg),g", "sin,lambda", "ARG1,ARG0", "x2,1+1"])
def test_any_header_gives_the_same_runs_and_is_never_run_as_code(with_files, header):
    rows = "".join(f"{x},{x * x},{x**3}\n" for x in XS)
    named, bare = (
        with_files("regression", top + rows).replay(0, "deap") for top in (header + ",f\n", "")
    )
    assert named.best_errors == bare.best_errors
    assert ("mass" in str(named.best_program)) == (header == "mass,g")


@pytest.mark.parametrize(("given", "same"), [(None, []), (range(2), "1,0"), ({2, 1}, [1.0, 2.0])])
def test_constants_are_one_experiment_however_they_are_given(with_files, given, same):
    assert len({with_files("regression", constants=each).key for each in (given, same)}) == 1


def test_large_noisy_answers_can_have_a_tolerance_to_match(with_files):
    prices = with_files("regression", "size,price\n1e5,99000\n2e5,203000\n", tolerance=5000)
    assert prices.replay(0).success


def test_constants_are_terminals(with_files):
    experiment = with_files("regression", target="2.5*x", constants=[2.5], functions="mul")
    assert str(experiment.replay(0).best_program) in ("mul(x, 2.5)", "mul(2.5, x)")


@pytest.mark.parametrize(("offset", "generalizes"), [(0, True), (1e-4, True), (1.2e-4, False)])
def test_each_test_case_is_allowed_the_error_of_a_training_case(with_files, offset, generalizes):
    """The tolerance of 0.001 is 0.000111 for each of the nine cases."""
    test = "".join(f"{x},{x * x + x + offset}\n" for x in range(100))
    experiment = with_files("regression", SQUARES, test, functions="add,mul", generations=0)
    rows = sr.run(experiment, 20).records
    assert 0 < rows.success.sum() < 20
    assert rows.test_error[rows.success].tolist() == pytest.approx(
        [100 * offset] * rows.success.sum(), abs=1e-8
    )
    assert rows.generalizes.tolist() == (rows.success & generalizes).tolist()


def test_only_a_success_generalizes_and_test_columns_are_matched_by_name(with_files):
    seen, unseen = "a,b,out\n0,0,false\n1,1,TRUE\n", "B,A,out\n1,0,0\n0,1,1\n"
    experiment = with_files("boolean", seen, unseen, population=1, generations=0, functions="not")
    histories = [experiment.replay(run) for run in range(40)]
    found = {
        ("a" in str(h.best_program), h.success, h.test_error, h.generalizes) for h in histories
    }
    assert found == {
        (True, True, 0, True),  # a
        (True, False, 2, False),  # not a
        (False, True, 2, False),  # b
        (False, False, 0, False),  # not b, which is right on the test cases alone
    }


@pytest.mark.parametrize(
    ("problem", "files", "settings", "message"),
    [
        ("regression", ["x,y\n1,2\n3,oops\n"], {}, "line 3.*oops"),
        ("regression", ["x,y\n1,2\n3,\n"], {}, "line 3"),
        ("regression", ["x,y\n1,2\n\n3,inf\n"], {}, "line 4"),
        ("regression", ["x,y\n" + "1,2\n" * 10_001], {}, "line 10,?002.*10,000 rows"),
        ("regression", ["1," * 21 + "1\n"], {}, "line 1: regression takes 1 to 20 .* not 21"),
        ("regression", ["y\n1\n2\n"], {}, "takes 1 to 20 .* not 0"),
        ("regression", [",x,y\n0,1,2\n1,3,4\n"], {}, "column 1 has no name"),
        ("regression", ["0,1,2\n.5,.5,1\n"], {}, "line 1: .* numbers of the columns"),
        ("regression", [SQUARES], {"points": 5}, "points is for a formula"),
        ("regression", [SQUARES, "z,y\n1,2\n"], {}, "has the inputs z, and the problem has x"),
        ("regression", [None, "1,2,3\n"], {}, "3 columns, and the problem needs 2"),
        ("regression", [], {"constants": [1, "one"]}, "constants must be a number"),
        ("regression", [], {"constants": [1, 1.0]}, "all different"),
        ("boolean", [AND + "0,1,1\n"], {}, "line 6: .*line 3 gives these inputs another answer"),
        ("boolean", [AND, "1,1,0\n"], {}, "test_cases.csv, line 1: .*cases.csv, line 5 gives"),
        ("boolean", [AND + "2,1,1\n"], {}, "line 6: column 1 has 2"),
        ("boolean", ["0," * 17 + "1\n"], {}, "1 to 16"),
        ("boolean", ["0,1\n" * 4097], {}, "line 4,?097.*4,096 rows"),
        ("boolean", [], {}, "needs a truth table"),
        ("parity", [AND], {}, "parity has no setting 'cases'"),
    ],
)
def test_refusals(with_files, problem, files, settings, message):
    with pytest.raises(ValueError, match=message):
        with_files(problem, *files, **settings)


def test_a_file_must_be_in_exactly_one_of_the_folders(project):
    with pytest.raises(ValueError, match=r"there is no file .*and.csv"):
        sr.Experiment.of_problem("boolean", {"cases": "and.csv"})
    project({"and.csv": AND, "study/and.csv": AND})
    with pytest.raises(ValueError, match=r"could be .*and.csv or .*and.csv"):
        sr.Experiment.of_problem("boolean", {"cases": "and.csv"}, folders=["study"])

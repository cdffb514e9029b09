import pandas as pd
import pytest
from deap import tools


def logbook(minima, chapters=False):
    """The logbook of a run, and what DEAP's algorithms print as it grows."""
    book, printed = tools.Logbook(), ""
    book.header = ["gen", "nevals", *(["size", "fitness"] if chapters else ["avg", "min"])]
    for generation, best in enumerate(minima):
        record = {"avg": 12345.678 / 10**generation, "min": best}
        if chapters:
            record = {"fitness": record, "size": {"avg": 3.0**generation, "min": 0}}
        book.record(gen=generation, nevals=20, **record)
        printed += book.stream + "\n"
    return book, printed


@pytest.mark.parametrize("name", ["deap_logbook.txt", "deap_logbook_multi.txt", "deap_pandas.csv"])
def test_each_form_of_one_run_gives_the_same_result(read, samples, name):
    study = read(samples / name, fitness="min", target=2)
    assert study.runs.success_generation.tolist() == [29]
    assert study.steps.fitness.sum() == 160
    assert not study.warnings


@pytest.mark.parametrize("streamed", [False, True])
def test_chapters_are_told_apart(read, write, streamed):
    book, stream = logbook([9.5, 0.000123456, 0.0], chapters=True)
    path = write(stream if streamed else str(book))
    for column, generation in (("min", 2), ("fitness.min", 2), ("size.min", 0)):
        table = read(path, fitness=column, target=0)
        assert table.runs.success_generation.tolist() == [generation]


def test_what_else_the_script_printed_is_passed_over(write, counts):
    text = f"Start of evolution\n{logbook([3.5, 0.0])[1]}Best individual: add(x, 1)\n"
    assert counts(write(text, "a/1.log"), target=0) == {"a": (1, 1)}


@pytest.mark.parametrize(
    ("best", "target", "warns"),
    [(0.0100000004, 0.01, True), (0.0100002, 0.01, False), (1e-30, 0, False), (0.0, 0, False)],
)
def test_a_warning_comes_when_six_digits_decide(read, write, best, target, warns):
    book, printed = logbook([3.5, best, 0.5])
    warnings = read(write(printed), target=target).warnings
    assert ["keeps 6 digits" in warning for warning in warnings] == [True] * warns
    exported = read(write(pd.DataFrame(book).to_csv()), target=target)
    assert (exported.groups.iloc[0].successes, exported.warnings) == (best <= target, [])


def test_chapters_lost_in_an_export_are_explained(read, samples):
    with pytest.raises(ValueError, match=r"line 1: .*logbook\.chapters"):
        read(samples / "deap_pandas_multi.csv", fitness="min", target=0)


@pytest.mark.parametrize("lines_kept", [2, 3])
def test_a_log_that_ends_before_the_others_is_refused(read, write, lines_kept):
    printed = logbook([9.5, 8.5, 7.5])[1]
    cut = "".join(printed.splitlines(keepends=True)[:lines_kept])
    with pytest.raises(ValueError, match=rf"2\.txt, line {lines_kept}: .* cut short"):
        read([write(printed, "1.txt"), write(cut, "2.txt")], target=0)


def test_a_cut_inside_the_last_number_is_refused(read, write):
    printed = logbook([9.125, 0.125])[1]
    with pytest.raises(ValueError, match="cut short inside its last number"):
        read(write(printed.removesuffix("125\n")), target=0)
    assert not read(write(str(logbook([9.125, 0.0])[0])), target=0).warnings


def test_a_run_solved_at_once_keeps_its_generation(read, write):
    paths = [write(logbook([0.0])[1], "1.txt"), write(logbook([2.5, 0.0])[1], "2.txt")]
    assert read(paths, target=0).runs.success_generation.tolist() == [0, 1]


def test_nevals_are_summed_and_a_budget_stays_in_generations(read, write):
    paths = [write(logbook([3.5, 0.0])[1], "1.txt"), write(logbook([4.5, 2.5, 1.5])[1], "2.txt")]
    table = read(paths, target=0)
    assert table.runs.evaluations.tolist() == [40, 60]
    assert table.groups.last_evaluations.isna().all()
    assert read(paths, target=0, budget=1).runs.evaluations.tolist() == [40, 40]
    assert read(paths, target=0, budget=39, evaluations="nevals").groups.successes.tolist() == [0]


def test_nevals_of_only_some_generations_are_not_summed(read, write):
    table = read(write("gen,nevals,min\n0,50,3\n5,31,2\n10,28,0\n"), target=0)
    assert table.runs.evaluations.isna().all()

import pytest

ERRORS = {"ecj18": [16, 16, 15, 11, 8, 8, 5, 4, 0], "ecj27": [16, 16, 14, 10, 8, 4, 0]}
FORMS = ("out", "short", "short_full")
SHORT_27 = "generation meanFitness bestOfGenFitness bestSoFarFitness\n"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("version", ERRORS)
def test_the_target_is_the_error_in_every_form(read, samples, version, form):
    for target in (0, 4, 8, 10, 14):
        table = read(samples / f"{version}_{form}.stat", target=target)
        first = next(g for g, error in enumerate(ERRORS[version]) if error <= target)
        assert table.runs.success_generation.tolist() == [first]
        assert table.steps.fitness.tolist() == pytest.approx(ERRORS[version])


@pytest.mark.parametrize("error", [0.01, 0.1, 0.3, 48, 1e-5])
def test_an_adjusted_fitness_exactly_at_the_target_succeeds(write, counts, error):
    path = write(f"{SHORT_27}0 0.001 {1 / (1 + error)!r} {1 / (1 + error)!r}\n", "a/job.stat")
    assert counts(path, target=error) == {"a": (1, 1)}
    assert counts(path, target=error * 0.999) == {"a": (0, 1)}


@pytest.mark.parametrize("name", ["ecj18_out", "ecj18_short", "ecj27_out"])
def test_hits_can_be_the_criterion(read, samples, name):
    study = read(samples / f"{name}.stat", fitness="hits", target=60, maximize=True)
    assert study.runs.success_generation.tolist() == [7 if "18" in name else 5]


def test_a_simple_fitness_is_maximized_over_the_subpopulations(read, write, counts):
    individuals = "Subpopulation 0:\nFitness: 0.5\nSubpopulation 1:\nFitness: 0.9\n"
    text = f"Generation: 0\nBest Individual:\n{individuals}Best Individual of Run:\n{individuals}"
    path = write(text, "a/out.stat")
    assert counts(path, target=0.9, maximize=True) == {"a": (1, 1)}
    with pytest.raises(ValueError, match="add --maximize"):
        read(path, target=0.9)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("version", ERRORS)
def test_no_cut_turns_a_success_into_a_failure_unnoticed(read, samples, write, version, form):
    whole = samples / f"{version}_{form}.stat"
    text = whole.read_text()
    other = write(text, "a/whole.stat")
    for length in range(1, len(text), len(text) // 40):
        try:
            outcome = read([other, write(text[:length], "a/cut.stat")], target=0)
        except ValueError as error:
            outcome = str(error)
        if isinstance(outcome, str):
            assert "cut.stat" in outcome
        else:
            assert outcome.groups.iloc[0].successes == 2


def test_an_unfinished_log_names_its_last_line_and_can_be_allowed(read, samples, write):
    lines = (samples / "ecj27_out.stat").read_text().splitlines(keepends=True)
    path = write("".join(lines[:25]), "out.stat")
    with pytest.raises(ValueError, match=r"out\.stat, line 25: .* cut short"):
        read(path, target=0)
    study = read(path, target=0, allow_uneven=True)
    assert (study.groups.iloc[0].successes, study.groups.iloc[0].runs) == (0, 1)
    assert "cut short" in study.warnings[0]


@pytest.mark.parametrize("name", ["ecj18_out", "ecj18_short", "ecj27_out", "ecj27_short"])
def test_two_runs_in_one_file_are_refused(read, samples, write, name):
    with pytest.raises(ValueError, match=r"line \d+: .*(its own file|one run)"):
        read(write((samples / f"{name}.stat").read_text() * 2), target=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--target 0"),
        ({"target": 1, "maximize": True}, "--target is the error"),
        ({"target": 0, "fitness": "best"}, "choose from error, adjusted, hits"),
        ({"target": 0, "by": ("variant",)}, "no column 'variant'"),
    ],
)
def test_options_that_do_not_fit_are_explained(read, samples, options, message):
    with pytest.raises(ValueError, match=message):
        read(samples / "ecj18_out.stat", **options)


def out_stat(errors, closing=None):
    blocks = [f"Generation: {g}\nBest Individual:\nFitness: [{e}]\n" for g, e in enumerate(errors)]
    return "".join(blocks) + f"Best Individual of Run:\nFitness: [{closing or min(errors)}]\n"


def test_a_failed_run_that_ends_early_is_suspect_despite_its_closing_block(read, write):
    with pytest.raises(ValueError, match=r"2\.stat, line 3: .* stops at generation 0"):
        read([write(out_stat([3, 2, 1]), "1.stat"), write(out_stat([3]), "2.stat")], target=0)


def test_the_closing_block_can_hold_the_only_success(read, write):
    study = read(write(out_stat([3, 2], closing=0.5)), target=1)
    assert (study.runs.success_generation[0], study.steps.fitness.tolist()) == (1, [3, 2])


def test_several_objectives_are_refused(read, write):
    with pytest.raises(ValueError, match=r"line 3: .*several objectives"):
        read(write(out_stat(["1.0 2.0"])), target=0)

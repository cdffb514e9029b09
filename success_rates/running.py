"""`run` and `decide`: making runs without the workflow."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gp_problems.catalogue import ENGINES, seconds_per_run
from success_rates.banks.format import Bank
from success_rates.banks.loop import RunLoop, Watch, evolve
from success_rates.banks.out_file import OutFile, reserving
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.races import RaceRule
from success_rates.experiments.workers import Workers
from success_rates.interrupts import ending_by_signal
from success_rates.stats.arguments import flag, whole_number
from success_rates.stats.stopping import MAX_RUNS, FixedRuns, Rule, StoppingRule

if TYPE_CHECKING:
    from success_rates.summary.summary import Summary

LAST_RUN = 10**18
SLOW_RUN_SECONDS = 1

Given = Experiment | str | Callable


def run(
    experiment: Given,
    runs: int | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    half_width: float | None = None,
    at_least: int | None = None,
    alpha: float = 0.05,
    first: int = 0,
    engine: str = "compiled",
    cores: int = 1,
    out: str | Path | None = None,
    programs: bool = False,
    repeatable: bool = True,
    harmless: Iterable[str] = (),
    progress: Watch = iter,
) -> Bank:
    """Make a number of runs, or as many as it takes to pin their success rate down.

    Parameters
    ----------
    experiment : Experiment, str or callable
        An `Experiment`, the name of a built-in problem, your function, or its "module:function".
    runs : int, optional
        How many runs to make. With `half_width` it is the most, and may be left out.
    settings : dict, optional
        For a problem or function. An `Experiment` has its own.
    half_width : float, optional
        Stop once Wilson's interval is no wider than the rate ± `half_width`.
    at_least : int, optional
        With `half_width`, the fewest runs, so that a rare success has the time to show.
    alpha : float
        1 minus the confidence level of that interval.
    first : int
        The first run's number.
    engine : {"compiled", "deap"}
        For a built-in problem. Both give the same records.
    cores : int
        How many processes share the runs. The bank does not depend on it.
    out : str or Path, optional
        A .parquet file for the bank, or a .csv file for its rows alone. Finished runs are kept
        beside it as they come, and a later call goes on from those and from the bank. A file with
        runs that the new one lacks is renamed, as docs/banks.md describes. Without `out`, an
        exception carries the finished runs as its list `banks`.
    programs : bool
        For a built-in problem: keep each run's best program, its size, and the mean sizes.
    repeatable, harmless
        For the check of your code's stored runs, as for `Experiment.of_function`.
    progress : callable, optional
        Wraps each range of run numbers to show progress, as `tqdm.tqdm` does.

    Returns
    -------
    Bank
        With `successes`, `runs`, `records` and `metadata`. With `half_width`,
        `metadata["stopping"]["reached"]` says whether it was reached.

    Notes
    -----
    The interval is computed at looks that are fixed beforehand. `plan_sequential` gives them, and
    what stopping does to the interval's coverage.

    Examples
    --------
    >>> bank = sr.run("multiplexer", 20, settings={"population": 200})
    >>> bank.successes, bank.runs
    (14, 20)
    >>> bank = sr.run("multiplexer", half_width=0.1, settings={"population": 200})
    >>> bank.successes, bank.runs
    (54, 90)
    """
    experiment = experiment_from(experiment, settings, programs, repeatable, harmless)
    first = _whole("first", first, 0, LAST_RUN)
    rule = _rule(runs, half_width, at_least, alpha)
    if half_width is not None and first:
        raise ValueError("running until a half-width starts at run 0: leave the first run out")
    if out is not None and Path(out).suffix.lower() not in (".parquet", ".csv"):
        raise ValueError(f"the file to write must end in .parquet or .csv, and {out} does not")
    paths = [] if out is None else [Path(out)]
    with _banks([experiment], paths, rule, engine, cores, progress, first) as (bank,):
        return bank


def decide(
    experiments: Iterable[Given],
    *,
    runs: int | None = None,
    margin: float | None = None,
    alpha: float = 0.05,
    engine: str = "compiled",
    cores: int = 1,
    out: str | Path | None = None,
    repeatable: bool = True,
    harmless: Sequence[str] = (),
) -> "Summary":
    """Race experiments: run them in step, and drop each once another has clearly beaten it.

    Parameters
    ----------
    experiments : list of Experiment, str or callable
        Two or more, each as for `run`. Those of one name and master seed share their seeds.
    runs : int, optional
        The most runs of each. Give this, `margin` or both.
    margin : float, optional
        Stop once the rates of those left are known to be within ± `margin` of the leader's.
    alpha : float
        The most that the chance of dropping the best experiment can be.
    engine, cores, repeatable, harmless
        As for `run`.
    out : str or Path, optional
        A folder for the banks. A later call goes on from it: after an interruption, or with a
        smaller margin, more runs or further rivals.

    Returns
    -------
    Summary
        Its `decision` says which are best, level, beaten or undecided. See docs/stopping.md.

    Examples
    --------
    >>> sizes = [sr.Experiment.of_problem("multiplexer", {"population": n}) for n in (50, 500)]
    >>> sr.decide(sizes, runs=200).decision[["group", "status", "runs"]]
                              group  status  runs
    0  multiplexer (population=500)    best    10
    1   multiplexer (population=50)  beaten    10
    """
    # Both are slow to import, and `run` does without them.
    from success_rates.logs.options import SummaryOptions
    from success_rates.summary.api import summarize

    is_one = isinstance(experiments, str) or not isinstance(experiments, Iterable)
    listed: Iterable[Any] = [experiments] if is_one else experiments
    rivals = [experiment_from(given, None, False, repeatable, harmless) for given in listed]
    most = None if runs is None else _whole("runs", runs, 1, MAX_RUNS)
    rule = RaceRule.among(rivals, "race", most, margin, alpha)
    SummaryOptions(alpha=alpha)  # what the summary would refuse is refused before the runs
    names = (re.sub(r"[^\w.+=-]", ".", rival.key) for rival in rivals)
    paths = [] if out is None else [Path(out, f"{name}.parquet") for name in names]
    with _banks(rivals, paths, rule, engine, cores) as banks:
        return summarize(banks, alpha=alpha)


def experiment_from(
    given: Given,
    settings: Mapping[str, Any] | None = None,
    programs: bool = False,
    repeatable: bool = True,
    harmless: Iterable[str] = (),
) -> Experiment:
    if isinstance(given, Experiment):
        if settings:
            raise ValueError("an Experiment has its settings already: give them where you make it")
    elif callable(given) or (isinstance(given, str) and ":" in given):
        given = Experiment.of_function(given, settings)
    elif isinstance(given, str):
        given = Experiment.of_problem(given, settings)
    else:
        raise ValueError(f"{given!r} is no experiment: give one, a problem's name or a function")
    if flag(programs, "programs") and not given.is_built_in:
        raise ValueError(
            "programs are kept for built-in problems: let your own code return the keys "
            "best_program, best_size and size_by_generation"
        )
    return replace(
        given,
        programs=given.programs or bool(programs),
        repeatable=given.repeatable and flag(repeatable, "repeatable"),
        harmless=(*given.harmless, *([harmless] if isinstance(harmless, str) else harmless)),
    )


def _whole(name: str, value: int, least: int, most: int) -> int:
    if (number := whole_number(value, name, least)) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {number:,}")
    return number


def _rule(runs: int | None, half_width: float | None, at_least: int | None, alpha: float) -> Rule:
    most = MAX_RUNS if runs is None else _whole("runs", runs, 1, MAX_RUNS)
    if half_width is None:
        if runs is None:
            raise ValueError("give the number of runs, or the half-width to run until")
        if at_least is not None:
            raise ValueError("the fewest runs go with a half-width: give one, or only the runs")
        return FixedRuns(most)
    rule = StoppingRule(half_width, most, alpha, at_least)
    if runs is None and rule.looks[-1] == MAX_RUNS:
        raise ValueError(
            f"a half-width of {half_width:g} can take more runs than the {MAX_RUNS:,} that a bank "
            "holds: give the most runs to make"
        )
    return rule


def _is_slow(experiment: Experiment, engine: str) -> bool:
    """Whether a run would keep this process too long from heeding Ctrl-C and storing runs."""
    if experiment.user_code:
        return False
    settings = experiment.engine_settings()
    return seconds_per_run(experiment.problem, settings, engine) > SLOW_RUN_SECONDS


@contextmanager
def _banks(
    experiments: Sequence[Experiment],
    paths: Sequence[Path],  # one for each experiment, or none
    rule: Rule,
    engine: str,
    cores: int,
    watch: Watch = iter,
    first: int = 0,
) -> Iterator[list[Bank]]:
    """The finished banks. An exception, here or in the block, loses none of their runs."""
    apart = engine in ENGINES and any(_is_slow(experiment, engine) for experiment in experiments)
    with ending_by_signal(), ExitStack() as stack:
        workers = stack.enter_context(Workers(engine, whole_number(cores, "cores"), apart=apart))
        if paths:  # one lock for a race, which can have more banks than a process may open files
            stack.enter_context(reserving(paths[0].with_name("race") if paths[1:] else paths[0]))
        files = [OutFile(*pair, first) for pair in zip(paths, experiments, strict=False)]
        for file in files:
            file.go_on(engine if isinstance(rule, FixedRuns) else None)
        shards = [file.shards for file in files] or [Shards(e, None, first) for e in experiments]
        loop = RunLoop(shards, rule)
        try:
            evolve([loop], workers, watch=watch)
            banks = loop.banks()
            for file, bank in zip(files, banks, strict=False):
                file.replace(bank)
            yield banks
        except BaseException as error:
            for file in files:
                file.mention_kept_runs()
            if not files:
                _hand_over([bank for kept in shards for bank in kept.stretches()], error)
            raise


def _hand_over(banks: list[Bank], error: BaseException) -> None:
    vars(error)["banks"] = banks
    if runs := sum(bank.runs for bank in banks):
        error.add_note(
            f"The {runs:,} finished runs are in this exception's list `banks`. "
            "At a prompt or in a notebook, that is sys.last_value.banks."
        )

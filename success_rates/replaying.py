"""`replay`: make one run again, where a debugger can follow it."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gp_problems.history import History
from success_rates.banks.changes import ChangedError
from success_rates.banks.format import Bank, read_bank
from success_rates.banks.provenance import this_platform
from success_rates.banks.repeats import difference
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.own_function import imported, raising_the_users_error
from success_rates.experiments.record import Record
from success_rates.running import Given, experiment_from
from success_rates.stats.arguments import whole_number


def replay(
    experiment: Given | Bank | Path,
    run: int,
    *,
    settings: Mapping[str, Any] | None = None,
    engine: str = "compiled",
) -> History | Record:
    """Make one run again, in this process, so that a debugger can follow it.

    Parameters
    ----------
    experiment : Bank, path, Experiment, str or callable
        A bank or its file, whose record the run is checked against. Or anything that `run` takes.
    run : int
        The run's number, from 0.
    settings : dict, optional
        For a problem or function. A bank and an `Experiment` have their own.
    engine : {"compiled", "deap"}
        For a built-in problem. Both give the same history.

    Returns
    -------
    History or Record
        For a built-in problem, its history: `success`, each generation's `best_errors` and
        `mean_sizes`, and the `best_program` as a DEAP tree. For your function or command, its
        record: the fixed keys as attributes, and those of your own in the dictionary `further`.

    Raises
    ------
    ValueError
        If the run is not as the bank has it, or the bank's code or inputs have changed.

    Notes
    -----
    Your modules are imported afresh, and an exception in them is raised as it is. Banks are made
    with the environment variable PYTHONHASHSEED=0: start Python so if your function iterates over
    a set of strings.

    Examples
    --------
    >>> history = sr.replay("data/banks/multiplexer.parquet", 7)
    >>> history.success, history.best_errors[-2:], len(history.best_program)
    (True, [2.0, 0.0], 21)
    """
    run, bank = whole_number(run, "run", 0), bank_in(experiment)
    if bank is None:
        assert not isinstance(experiment, Bank | Path)
        return _made(experiment_from(experiment, settings), run, engine)
    if settings:
        raise ValueError("a bank has its settings already: leave them out")
    if run not in bank.numbers:
        raise ValueError(f"the bank has runs {bank.numbers[0]} to {bank.numbers[-1]}, not {run}")
    experiment = Experiment.of_bank(bank.metadata)
    made = _made(experiment, run, engine)
    record = made if isinstance(made, Record) else Record.of(made, experiment.programs)
    if experiment.repeatable and (found := difference(bank, {"run": run, **record.by_column()})):
        raise ChangedError(
            f"run {run} of {experiment.name} is not as the bank has it: {found}. "
            f"{_likely_cause(experiment, bank)}"
        )
    return made


def bank_in(given: object) -> Bank | None:
    """The bank that is meant, unless `given` is an experiment or the name of one."""
    if isinstance(given, Path) or (isinstance(given, str) and _names_a_file(given)):
        if Path(given).suffix.lower() == ".csv":
            raise ValueError(f"{given} does not say whose runs it has: give a .parquet bank")
        return read_bank(given, remedy="give a bank that `run` or the workflow has written")
    return given if isinstance(given, Bank) else None


def _names_a_file(text: str) -> bool:
    """No problem's name has a dot, and no function's has one after its colon."""
    return "." in text.rpartition(":")[2]


def _made(experiment: Experiment, run: int, engine: str) -> History | Record:
    imported.cache_clear()
    with raising_the_users_error():
        if experiment.is_built_in:
            return experiment.replay(run, engine)
        return experiment.runner()(run)


def _likely_cause(experiment: Experiment, bank: Bank) -> str:
    then = bank.metadata.get("loaded", {})
    for name, now in experiment.loaded_now(then).items():
        if now != then[name]:
            return f"It was made with {name} at {then[name]}, which is now at {now}"
    if this_platform() not in bank.metadata["platforms"]:
        return f"It was made on {bank.metadata['platforms'][0]}, and this is {this_platform()}"
    hashes = ", or it needs PYTHONHASHSEED=0" if sys.flags.hash_randomization else ""
    return f"Something that it depends on has changed{hashes}"

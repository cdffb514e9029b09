"""Which column plays which part, by its name alone, and which rows `--where` keeps."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import BLANK_CELLS, Column, Flags, Sheet, plain
from success_rates.tables.text import quoted
from success_rates.wording import some

RUN_NAMES = (
    *("run", "run_id", "runid", "run_number", "seed", "random_seed"),
    *("replicate", "repetition", "rep", "trial"),
)
# Beside one of the above these may mean something else, such as the job that resumed a run.
RARER_RUN_NAMES = (
    *("execution_id", "executionid", "execution", "run_no", "run_nr", "run_num", "run_index"),
    *("run_idx", "runnumber", "run_#", "randomseed", "rng_seed", "replication", "replicate_id"),
    *("rep_id", "trial_id", "trial_number"),
)
TASK_NAMES = ("task", "task_id", "instance", "instance_id", "problem")
LABEL_COLUMN = "column"  # the grouping column that a repeated --success adds


class NothingSelectedError(ValueError):
    """`--where` keeps no row of a file, which is an error only if it keeps none of any."""


def judged_names(options: SummaryOptions) -> tuple[str, ...]:
    """The names under which the column that decides a success is looked for."""
    labels = (given.partition("=")[0].strip() for given in options.success)
    if named := tuple(filter(None, (*labels, options.fitness, options.successes, options.rate))):
        return named
    if options.all_targets:
        return ("best_fitness", "best", "fitness", "max" if options.maximize else "min")
    return ("success", "successes")


def run_columns(sheet: Sheet, options: SummaryOptions) -> list[Column]:
    if options.run_id:
        return [sheet.locate(name) for name in options.run_id if plain(name) != "row"]
    in_path = [value for name, value in sheet.origin.wildcards.items() if names_a_run(name)]
    in_table = sheet.find_all(RUN_NAMES) or sheet.find_all(RARER_RUN_NAMES)
    return [*in_path, *in_table] or [*sheet.find_all(filter(None, [options.paired]))]


def names_a_run(name: str) -> bool:
    return plain(name) in RUN_NAMES + RARER_RUN_NAMES


def task_names(sheet: Sheet, options: SummaryOptions) -> list[str]:
    """The columns that name tasks if they vary within a group."""
    if options.tasks:
        return [options.tasks]
    taken = set(map(plain, (*options.by, options.paired or "")))
    return [name for name in TASK_NAMES if name not in taken and sheet.lookup(name) is not None]


def time_columns(sheet: Sheet, options: SummaryOptions) -> dict[str, int]:
    """By their unit. The first orders a run's steps."""
    usual = next((name for name in ("gen", "generation") if sheet.find(name) is not None), None)
    names = {"generation": options.generation or usual, "evaluations": options.evaluations}
    return {unit: sheet.require(name) for unit, name in names.items() if name}


def read_labels(sheet: Sheet, options: SummaryOptions) -> tuple[Flags, str]:
    """Each row's label, and the words for what a true one means."""
    column = sheet.require(judged_names(options)[0])
    word = "".join(options.success).partition("=")[2].strip()
    if not word:
        return sheet.labels(column), f"it has a true label in column {sheet.names[column]}"
    codes, levels = sheet.levels(column)
    is_success = np.array([comparable(level) == comparable(word) for level in levels])
    if others := [quoted(level) for level in np.array(levels)[~is_success].tolist()]:
        sheet.origin.note(None, f"the failures are {some(sorted(others))}")
    return is_success[codes], f"it has {word} in column {sheet.names[column]}"


def selected(sheet: Sheet, options: SummaryOptions) -> Flags:
    """The rows that have one of the allowed values in each column of `--where`."""
    kept, blanks = np.ones(len(sheet), bool), {}
    for name, values in options.conditions.items():
        codes, levels = sheet.levels(column := sheet.locate(name), complete=False)
        allowed = set(map(comparable, values))
        if isinstance(column, Path):  # a file may be given without its ending
            is_cut = column.is_file() and comparable(column.name) not in allowed
            levels = [Path(column.name.removesuffix(".gz")).stem if is_cut else column.name]
        is_allowed = np.array([comparable(level) in allowed for level in levels])[codes]
        if isinstance(column, int) and "" not in allowed:
            blanks[column] = np.array([level in BLANK_CELLS for level in levels])[codes]
            is_allowed |= blanks[column]
        if not (kept := kept & is_allowed).any():
            problem = f"Column {quoted(name)} holds {some(list(map(quoted, levels)))}"
            raise NothingSelectedError(f"{sheet.origin.name}: --where leaves no row. {problem}")
    for column, is_blank in blanks.items():
        sheet.refuse(column, kept & is_blank, "--where cannot tell whether to keep it: fill it in")
    return kept


def comparable(value: str) -> str | float:
    """Makes 10 equal 10.0, and igd equal IGD."""
    for number in (int, float) if re.search("[0-9]", value) else ():
        with suppress(ValueError):
            return number(value.replace(",", "."))
    return " ".join(value.casefold().split())

"""ECJ's `out.stat` and short statistics, from version 18 on: a file for each run."""

import math
import re

import numpy as np
import pandas as pd

from success_rates.logs.log import ALLOW, CUT_SHORT, Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.delimited import read_delimited
from success_rates.tables.header import Header, numbering
from success_rates.tables.sheet import Floats, Sheet
from success_rates.tables.text import Origin, quoted, suffix

_OUT_STAT_FORM, _SHORT_18_FORM = "ECJ's out.stat", "ECJ 18's short statistics"
_OUT_STAT = re.compile(r"Best Individual( of Run)?:|Subpopulation [0-9]+:?")
# The lines that matter, unless they lack their end: then a number may have lost digits.
_OUT_STAT_LINE = re.compile(
    rb"\n[ \t]*+(?:Generation:? +([0-9]{1,8})[ \t]*(?=\n)|Fitness:(.*)(?=\n)"
    rb"|Best Individual of Run)"
)
_KOZA_FITNESS = re.compile(r"(?:Raw|Standardized)=(\S+) +Adjusted=(\S+) +Hits=(\S+)")
_KOZA_MEASURES = ("error", "adjusted", "hits")
_SHORT_27_ENDING = ["meanFitness", "bestOfGenFitness", "bestSoFarFitness"]
_SHORT_18_WIDTHS = (10, 20)  # without and with gather-full, for one subpopulation
_UNLOGGED = "so it may have succeeded, and the log cannot show it"
_QUIT = ("ECJ ends a run early on an ideal individual", f"check the target, {ALLOW}")
_QUIT_STEADY_STATE = (
    f"Steady-state ECJ 18 quits on an ideal individual before it logs it, {_UNLOGGED}",
    "run with quit-on-run-complete=false",
)
_QUIT_BETWEEN_LINES = (
    f"ECJ can quit on an ideal individual in a generation that it does not log, {_UNLOGGED}",
    "use out.stat, or run with modulus=1",
)

# Individuals: the `line` and `generation` of each, whether it `is_so_far` the best of the run as
# opposed to that of its generation, and each measure of its fitness that the log gives.
Entries = dict[str, Floats]
_PLACE = ("line", "generation", "is_so_far")


def parse_ecj(origin: Origin, data: bytes, head: list[str], options: SummaryOptions) -> Log | None:
    form = _form(origin, head)
    if form is None:
        return None
    if not options.all_targets:
        raise ValueError(
            f"{origin.name} is an ECJ log, which does not say what a success is: "
            "give the largest error that counts as one, such as --target 0"
        )
    when, is_steady_state = ", in any generation", False
    if form is _OUT_STAT_FORM:
        entries = _parse_out_stat(origin, data, options)
        is_steady_state = entries["generation"][0] == 1 and b"Raw=" in data
        early_end = _QUIT_STEADY_STATE if is_steady_state else _QUIT
    else:
        entries, early_end = _parse_short(origin, data, form is _SHORT_18_FORM), CUT_SHORT
        if np.unique(np.diff(entries["generation"][::2])).tolist() != [1]:
            early_end, when = _QUIT_BETWEEN_LINES, " by generation {last}, the last that was logged"
    measure = _choose_measure(origin, [name for name in entries if name not in _PLACE], options)
    steps = _steps(entries, measure, options)
    if is_steady_state and entries["error"][-1]:
        steps["is_doubtful"] = True
    logged = {name: column[entries["is_so_far"] == 0] for name, column in entries.items()}
    history = _steps(logged, measure, options) if logged["line"].size else None
    declared = Declared(
        form=form,
        judged="fitness" if measure == "objective" else measure,
        when=when,
        has_progress=history is not None,
        early_end=early_end,
        doubt=(early_end[0], f"{early_end[1]}, and then add --allow-uneven"),
    )
    return Log(declared, Sheet(origin, [], [], steps["line"].to_numpy()[-1:]), steps, history)


def _form(origin: Origin, head: list[str]) -> str | None:
    if any(_OUT_STAT.fullmatch(line.strip()) for line in head):
        return _OUT_STAT_FORM
    if any(line.split()[-3:] == _SHORT_27_ENDING for line in head if "SoFar" in line):
        return "ECJ 27's short statistics"
    # The older short forms have no header, and are told by how their last numbers relate.
    place = next((n for n, line in enumerate(head) if re.match(r"\s*[0-9]+ ", line)), None)
    first = [] if place is None else head[place].split()
    if len(first) < 4 or any(len(line.split()) == len(first) for line in head[:place]):
        return None
    try:
        if len(first) >= 10:
            error, adjusted = map(float, first[-6:-4])
            if math.isclose(adjusted * (1 + error), 1, rel_tol=1e-5):
                return _SHORT_18_FORM
        mean, best, so_far = map(float, first[-3:])
    except ValueError:
        return None
    is_stat = origin.path is not None and suffix(origin.path) == ".stat"
    is_short = is_stat and first[0] == "0" and mean <= best == so_far
    return "ECJ's short statistics" if is_short else None


def _steps(entries: Entries, measure: str, options: SummaryOptions) -> pd.DataFrame:
    fitness = entries[measure].copy()
    if measure == "error" and "hits" not in entries:
        # Undoing 1 / (1 + error) rounds, which must not push an error at a target over it.
        for target in (target for target in options.all_targets if target >= 0):
            fitness[entries["adjusted"] == 1 / (1 + target)] = target
    # A generation may have a best individual in each subpopulation, and a best one so far.
    generations, starts = np.unique(entries["generation"], return_index=True)
    fitness = (np.fmax if options.maximize else np.fmin).reduceat(fitness, starts)
    known = None if np.isnan(generations[0]) else generations  # NaN in a lone closing block
    return steps_of(0, entries["line"][starts].astype(int), fitness=fitness, generation=known)


def _choose_measure(origin: Origin, offered: list[str], options: SummaryOptions) -> str:
    measure = (options.fitness or offered[0]).casefold()
    if offered == ["objective"] and measure in ("objective", "fitness"):
        return "objective"  # ECJ can be told to minimize it, and the log does not say
    if measure not in offered:
        choices = ", ".join(offered)
        raise ValueError(f"{origin.name} has no measure {quoted(measure)}: choose from {choices}")
    if options.maximize and measure == "error":
        raise ValueError(
            f"{origin.name}: --target is the error, which ECJ minimizes. Drop --maximize, or "
            f"choose {' or '.join(offered[1:])} with --fitness"
        )
    if not options.maximize and measure != "error":
        raise ValueError(f"{origin.name}: ECJ maximizes this log's {measure}, so add --maximize")
    return measure


def _parse_out_stat(origin: Origin, data: bytes, options: SummaryOptions) -> Entries:
    rows: list[dict[str, float]] = []
    data = b"\n" + data
    generation, line, place = math.nan, 0, 0
    is_closed = is_repeat = False
    for match in _OUT_STAT_LINE.finditer(data):
        line, place = line + data.count(b"\n", place, match.end()), match.end()
        if match[2] is not None:
            if is_closed or not math.isnan(generation):
                place_in_log = {"line": line, "generation": generation, "is_so_far": is_closed}
                rows.append(place_in_log | _fitness(origin, line, match[2].decode().strip()))
        elif is_closed or (match[1] and (is_repeat or int(match[1]) < generation)):
            raise origin.error(line, "another run starts here: give each run its own file")
        elif match[1]:
            # Steady-state ECJ logs its last generation again when it finds an ideal individual.
            generation, is_repeat = int(match[1]), int(match[1]) == generation
        else:
            is_closed = True
    last_line = line + data.count(b"\n", place, -1)
    if not rows:
        raise origin.error(last_line, "no generation has a fitness: the log was cut short")
    if len(set(map(tuple, rows))) > 1:
        raise ValueError(f"{origin.name} mixes different kinds of fitness")
    if not is_closed:
        problem = "the log ends before 'Best Individual of Run', so it was cut short"
        advice = "repeat the run, or judge it as it stands with --allow-uneven"
        origin.incomplete(last_line, problem, advice, options.allow_uneven)
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _fitness(origin: Origin, line: int, text: str) -> dict[str, float]:
    if text.startswith("[") and len(text.strip("[]").split()) != 1:
        raise origin.error(line, f"{quoted(text)} has several objectives, and a target needs one")
    try:
        if koza := _KOZA_FITNESS.fullmatch(text):
            return dict(zip(_KOZA_MEASURES, map(float, koza.groups()), strict=True))
        return {"objective" if text.startswith("[") else "fitness": float(text.strip("[]"))}
    except ValueError:
        raise origin.error(line, f"{quoted(text)} cannot be read as a fitness") from None


def _parse_short(origin: Origin, data: bytes, is_18: bool) -> Entries:
    """Each row ends in the best of its generation and the best so far."""
    rows = re.sub(rb"(?m)^ *[^\s0-9].*", b"", data.replace(b"\t", b" "))
    width = max(len(rows.strip().partition(b"\n")[0].split()), 4)
    if is_18 and width not in _SHORT_18_WIDTHS:
        problem = "short statistics with several subpopulations cannot be read: use out.stat"
        raise origin.error(None, problem)
    sheet = read_delimited(origin, rows, Header(0, " ", numbering(width)), may_repeat=False)
    generation = sheet.times(0, "generation")
    sheet.refuse(0, np.diff(generation, prepend=-1) <= 0, "time goes back; a file holds one run")
    ends = np.column_stack(list(map(sheet.numbers, range(width - (6 if is_18 else 2), width))))
    if is_18:
        measures = dict(zip(_KOZA_MEASURES, ends.reshape(-1, 3).T, strict=True))
    elif (((fitness := ends.ravel()) < 0) | (fitness > 1)).any():  # not Koza's adjusted fitness
        measures = {"fitness": fitness}
    else:
        with np.errstate(divide="ignore"):
            measures = {"error": 1 / fitness - 1, "adjusted": fitness, "fitness": fitness}
    place = (sheet.lines.repeat(2), generation.repeat(2), np.tile([0, 1], len(sheet)))
    return dict(zip(_PLACE, place, strict=True)) | measures

"""ECJ's `out.stat` and short statistics, as versions 18 and 27 write them: a file for each run."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from success_rates.logs.batch import Batch, Log, bad_line, log_batch, quoted
from success_rates.logs.files import open_text
from success_rates.logs.options import ReadOptions

_GENERATION = re.compile(r"Generation:? +([0-9]{1,8})")
_KOZA_FITNESS = re.compile(r"Fitness: +(?:Raw|Standardized)=(\S+) +Adjusted=(\S+) +Hits=(\S+)")
_KOZA_MEASURES = ("error", "adjusted", "hits")
_SHORT_27_ENDING = ["meanFitness", "bestOfGenFitness", "bestSoFarFitness"]
_SHORT_18_WIDTHS = (10, 20)  # without and with gather-full, for one subpopulation


@dataclass
class Record:
    """The best individual of each generation, by each measure that the log gives."""

    path: Path
    form: str
    generations: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    measures: list[dict[str, float]] = field(default_factory=list)
    finished: bool | None = None  # None for the short forms, which have no closing lines
    last_line: int = 0

    def add(self, line: int, generation: int, measures: dict[str, float]) -> None:
        self.generations.append(generation)
        self.lines.append(line)
        self.measures.append(measures)

    def check_order(self, line: int, generation: int) -> None:
        if self.generations and generation <= self.generations[-1]:
            problem = f"generation {generation} comes again: give each run its own file"
            raise bad_line(self.path, line, problem)


Parser = Callable[[Path, Iterable[str]], Record]


def ecj_parser(head: list[str]) -> Parser | None:
    """The parser for a file that begins like this, if ECJ wrote it."""
    rows = [line.split() for line in head]
    if any(re.fullmatch(r"Best Individual:|Subpopulation [0-9]+:?", line.strip()) for line in head):
        return _parse_out_stat
    if any(row[-3:] == _SHORT_27_ENDING for row in rows):
        return _parse_short_27
    first = next((row for row in rows if row and row[0].isdigit()), [])
    headed = any(len(row) == len(first) for row in rows[: rows.index(first)]) if first else True
    return _parse_short_18 if not headed and _ends_like_short_18(first) else None


def read_ecj(path: Path, parse: Parser, options: ReadOptions) -> list[Batch]:
    if options.target is None:
        raise ValueError(
            f"{path} is an ECJ log, which does not say what a success is: "
            "give the largest error that counts as one, such as --target 0"
        )
    with open_text(path) as file:
        record = parse(path, file)
    cut_short = "the log ends before 'Best Individual of Run', so it was cut short"
    if not record.lines:
        raise bad_line(path, record.last_line, "no generation has a fitness: the log was cut short")
    if record.finished is False and not options.allow_uneven:
        advice = "repeat the run, or judge it as it stands with --allow-uneven"
        raise bad_line(path, record.last_line, f"{cut_short}: {advice}")
    measure = _choose_measure(record, options)
    fitness = np.array([measures[measure] for measures in record.measures])
    if measure == "error" and "hits" not in record.measures[0] and options.target >= 0:
        # Undoing 1 / (1 + error) rounds, which must not push an error at the target over it.
        adjusted = np.array([measures["adjusted"] for measures in record.measures])
        fitness[adjusted == 1 / (1 + options.target)] = options.target
    # With several subpopulations, a generation has a best individual in each.
    generations, starts = np.unique(record.generations, return_index=True)
    fitness = (np.fmax if options.maximize else np.fmin).reduceat(fitness, starts)
    lines = np.array(record.lines)[starts]
    log = Log(np.zeros(1, int), generations, lines, options.meets_target(fitness), fitness)
    key = options.places(path, "an ECJ log")
    batch = log_batch(log, path, key, record.form, options.target_condition(measure))
    if record.finished is not None:
        batch.spans = None  # the log itself says whether it is whole
    if record.finished is False:
        batch.warnings.append(f"{path}, line {record.last_line}: {cut_short}")
    return [batch]


def _choose_measure(record: Record, options: ReadOptions) -> str:
    offered = [name for name in record.measures[0] if all(name in m for m in record.measures)]
    if not offered:
        raise ValueError(f"{record.path} mixes different kinds of fitness")
    measure = (options.fitness or offered[0]).casefold()
    if measure not in offered:
        choices = ", ".join(offered)
        raise ValueError(f"{record.path} has no measure {quoted(measure)}: choose from {choices}")
    if options.maximize and measure == "error":
        raise ValueError(
            f"{record.path}: --target is the error, which ECJ minimizes. Drop --maximize, or "
            f"choose {' or '.join(offered[1:])} with --fitness"
        )
    if not options.maximize and measure != "error":
        raise ValueError(f"{record.path}: ECJ maximizes this log's {measure}, so add --maximize")
    return measure


def _parse_out_stat(path: Path, text: Iterable[str]) -> Record:
    record = Record(path, "ECJ's out.stat", finished=False)
    generation, number = None, 0
    for number, line in enumerate(text, 1):
        if not line.lstrip().startswith(("Generation", "Fitness:", "Best Individual of Run")):
            continue
        if match := _GENERATION.fullmatch(line.strip()):
            generation = int(match[1])
            record.check_order(number, generation)
        elif "Best Individual of Run" in line:
            record.finished, generation = True, None
        elif "Fitness:" in line and generation is not None:
            if not line.endswith("\n"):  # its last number may have lost digits
                break
            koza = _KOZA_FITNESS.fullmatch(line.strip())
            values = koza.groups() if koza else [line.partition(":")[2].strip()]
            names = _KOZA_MEASURES if koza else ("fitness",)
            measures = dict(zip(names, _numbers(path, number, values), strict=True))
            record.add(number, generation, measures)
    record.last_line = number
    return record


def _parse_short_18(path: Path, text: Iterable[str]) -> Record:
    def best_of_generation(line: int, fields: list[str]) -> dict[str, float]:
        if len(fields) not in _SHORT_18_WIDTHS:
            problem = "short statistics with several subpopulations cannot be read: use out.stat"
            raise bad_line(path, line, problem)
        return dict(zip(_KOZA_MEASURES, _numbers(path, line, fields[-6:-3]), strict=True))

    return _parse_short(Record(path, "ECJ 18's short statistics"), text, best_of_generation)


def _parse_short_27(path: Path, text: Iterable[str]) -> Record:
    def best_of_generation(line: int, fields: list[str]) -> dict[str, float]:
        if len(fields) < 4:
            raise bad_line(path, line, "the line is incomplete: the log was cut short")
        _, best, _ = _numbers(path, line, fields[-3:])
        if best < 0 or best > 1:  # cannot be Koza's adjusted fitness
            return {"fitness": best}
        return {"error": 1 / best - 1 if best else math.inf, "adjusted": best, "fitness": best}

    return _parse_short(Record(path, "ECJ 27's short statistics"), text, best_of_generation)


def _parse_short(
    record: Record, text: Iterable[str], measures: Callable[[int, list[str]], dict[str, float]]
) -> Record:
    width = 0
    for line, fields in enumerate(map(str.split, text), 1):
        record.last_line = line
        is_row = bool(fields) and re.fullmatch("[0-9]{1,8}", fields[0])
        if not fields or not (is_row or record.lines):
            continue
        if not is_row:
            problem = f"{quoted(fields[0])} is not a generation: a file holds one run and no more"
            raise bad_line(record.path, line, problem)
        width = width or len(fields)
        if len(fields) != width:
            problem = f"the line has {len(fields)} of {width} fields: the log was cut short"
            raise bad_line(record.path, line, problem)
        record.check_order(line, int(fields[0]))
        record.add(line, int(fields[0]), measures(line, fields))
    return record


def _ends_like_short_18(fields: list[str]) -> bool:
    """That form has no header, but has each best error beside its adjusted fitness."""
    try:
        error, adjusted = float(fields[-6]), float(fields[-5])
    except (IndexError, ValueError):
        return False
    return len(fields) >= 10 and math.isclose(adjusted * (1 + error), 1, rel_tol=1e-5)


def _numbers(path: Path, line: int, texts: Iterable[str]) -> list[float]:
    try:
        return [float(text) for text in texts]
    except ValueError:
        problem = f"{quoted(' '.join(texts))} cannot be read as one individual's fitness"
        raise bad_line(path, line, problem) from None

"""Find a table's header, and which of its columns plays which part."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from success_rates.logs.batch import bad_line, quoted
from success_rates.logs.options import PLACES, ReadOptions

SEPARATORS = ("\t", ";", ",", "|", " ")
RUN_NAMES = (
    *("run", "run_id", "runid", "run_number", "seed", "random_seed"),
    *("replicate", "repetition", "rep", "trial"),
)
GENERATION_NAMES = ("gen", "generation")
# Some count generations with these, and others count runs.
AMBIGUOUS_NAMES = ("iteration", "iter", "epoch", "step")


@dataclass(frozen=True)
class Header:
    path: Path
    line: int
    separator: str
    names: list[str]

    def find(self, name: str) -> int | None:
        """The column with this name: exactly, or else whatever its case and punctuation."""
        for matches in (
            [name == other for other in self.names],
            [plain(name) == plain(other) != "" for other in self.names],
            [f"fitness.{name}".casefold() == other.casefold() for other in self.names],
        ):
            if sum(matches) > 1:
                raise self.error(f"more than one column is called {quoted(name)}: rename one")
            if any(matches):
                return matches.index(True)
        return None

    def find_all(self, names: Iterable[str]) -> list[int]:
        return [column for name in names if (column := self.find(name)) is not None]

    def require(self, name: str) -> int:
        column = self.find(name)
        if column is None:
            raise self.missing(f"there is no column {quoted(name)}")
        return column

    def missing(self, problem: str) -> ValueError:
        names = [quoted(name) for name in self.names if name]
        if {plain(name) for name in self.names} in ({"", "gen", "nevals"}, {"gen", "nevals"}):
            problem += (
                ". pandas leaves a DEAP logbook's chapters out: "
                'export pd.DataFrame(logbook.chapters["fitness"]) instead'
            )
        more = ", ..." if len(names) > 30 else ""
        return self.error(f"{problem}. The columns are {', '.join(names[:30])}{more}")

    def error(self, problem: str) -> ValueError:
        return bad_line(self.path, self.line, problem)


@dataclass(frozen=True)
class Roles:
    """Column numbers. A Path stands for the pseudo-column `file` or `folder`."""

    by: list[int | Path]
    run_id: list[int | Path]
    generation: int | None = None
    success_generation: int | None = None
    success: int | None = None
    fitness: int | None = None
    counts: tuple[int, int] | None = None

    @property
    def columns(self) -> list[int]:
        parts = (self.generation, self.success_generation, self.success, self.fitness)
        used = (*self.by, *self.run_id, *parts, *(self.counts or ()))
        return sorted({column for column in used if isinstance(column, int)})


def plain(name: str) -> str:
    return re.sub(r"[\s_./:-]+", "_", name.casefold()).strip("_")


def find_header(path: Path, head: list[str], options: ReadOptions) -> Header:
    """The line and the separator that give most of the columns that are asked for."""
    asked = {plain(name) for name in _names_asked_for(options)}
    familiar = {*RUN_NAMES, *GENERATION_NAMES}
    candidates = []
    for separator in SEPARATORS:
        rows = [(line, _split(text, separator)) for line, text in enumerate(head, 1)]
        rows = [(line, cells) for line, cells in rows if any(cells)]
        for place, (line, cells) in enumerate(rows):
            if line > 1 and not re.search(r"[^\W\d]", head[line - 1]):
                continue
            if separator == " " and [len(cells)] != [len(row) for _, row in rows[place + 1 :][:1]]:
                continue  # words are a header only if the next line has as many
            names = {plain(cell) for cell in cells if cell}
            if "success" in names and _is_a_label([row for _, row in rows], place):
                names.remove("success")
            merit = (
                len(names & asked),
                not any(map(_is_number, cells)),
                len(names & familiar) if separator != " " or names & asked else 0,
                separator != " ",
                sum(map(bool, cells)) > 1,
                -line,
            )
            candidates.append((merit, Header(path, line, separator, cells)))
    if not candidates:
        raise ValueError(f"{path} has no header line that names its columns")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def assign_roles(header: Header, options: ReadOptions) -> Roles:
    def column_or_place(name: str) -> int | Path:
        place = options.place(name, header.path) if header.find(name) is None else None
        return place or header.require(name)

    by = [column_or_place(name) for name in options.by]
    run_id = [column_or_place(name) for name in options.run_id] or [*header.find_all(RUN_NAMES)]
    if options.successes is not None and options.runs is not None:
        counts = header.require(options.successes), header.require(options.runs)
        if counts[0] == counts[1]:
            raise ValueError("--successes and --runs name the same column")
        return Roles(by, [], counts=counts)
    success = fitness = None
    if options.target is not None:
        fitness = _fitness_column(header, options)
    elif options.success is not None or header.find("success") is not None:
        success = header.require(options.success or "success")
    elif len(pair := header.find_all(("successes", "runs"))) == 2:
        return Roles(by, [], counts=(pair[0], pair[1]))
    else:
        raise header.missing(
            "there is no column 'success'. Say what a success is, with --success COL, "
            "--fitness COL --target X, or --successes COL --runs COL"
        )
    if options.generation is not None:
        generation: int | None = header.require(options.generation)
    else:
        generation = next(iter(header.find_all(GENERATION_NAMES)), None)
    if not run_id and generation is None and (unclear := header.find_all(AMBIGUOUS_NAMES)):
        name = header.names[unclear[0]]
        raise header.error(
            f"column {quoted(name)} could count runs or generations: "
            "give it to --run-id or to --generation"
        )
    # That column belongs to the labels beside it, and says nothing about another criterion.
    goes_with_labels = success is not None and success == header.find("success")
    success_generation = header.find("success_generation") if goes_with_labels else None
    return Roles(by, run_id, generation, success_generation, success, fitness)


def _fitness_column(header: Header, options: ReadOptions) -> int:
    if options.fitness is not None:
        return header.require(options.fitness)
    found = header.find_all(_usual_fitness_names(options))
    if len(found) != 1:
        raise header.missing("name the column that --target applies to, with --fitness COL")
    return found[0]


def _usual_fitness_names(options: ReadOptions) -> tuple[str, ...]:
    return ("best_fitness", "best", "fitness", "max" if options.maximize else "min")


def _names_asked_for(options: ReadOptions) -> list[str]:
    named = [options.success, options.fitness, options.successes, options.runs]
    if not any(named):
        judged_by_labels = options.target is None
        named += ("success", "successes") if judged_by_labels else _usual_fitness_names(options)
    named += [*options.by, *options.run_id, options.generation]
    return [name for name in named if name and name not in PLACES]


def _split(line: str, separator: str) -> list[str]:
    line = re.sub(r"^#\s+(?=\w)", "", line.rstrip("\n"))  # numpy.savetxt comments its header out
    if separator == " ":
        line = line.strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _is_a_label(rows: list[list[str]], place: int) -> bool:
    """Whether "success" in this row is a run's label, as opposed to the name of a column."""
    row = rows[place]
    column = [plain(cell) for cell in row].index("success")
    filled = sum(map(bool, row))
    could_be_header = (len(row) == len(above) and sum(map(bool, above)) >= filled for above in rows)
    beneath = [below[column].casefold() for below in rows[place + 1 :] if len(below) > column]
    return any(islice(could_be_header, place)) and (
        not beneath or "success" in beneath or "failure" in beneath
    )


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?", cell) is not None

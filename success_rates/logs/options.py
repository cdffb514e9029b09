"""The one list of `summarize`'s options. The command, the function and the workflow follow it.

The command loads this module at every start, so it does without pandas.
"""

# ruff: noqa: RUF009 (`_option` makes a field, not a shared default)

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from success_rates.stats import arguments
from success_rates.wording import listing

MOST_POPULATION = 10**9
METHODS = ("modified-wilson", "wilson", "wald", "agresti-coull", "clopper-pearson", "jeffreys")
ROWS = ("runs", "steps", "individuals")
CELLS = ("counts", "shares", "percent")
SUCCESS, GROUPS = "What is a success", "Groups, runs and time"
LAYOUT, RESULTS = "The layout of your files", "Results for a paper"
Names = Sequence[str]  # or a single name


class About(NamedTuple):
    """How an option is shown in `--help`, and whether it can apply to banks."""

    panel: str
    metavar: str | None
    help: str
    for_banks: bool


def _option(default: Any, panel: str, metavar: str | None, help: str, banks: bool = False) -> Any:
    return field(default=default, metadata={"about": About(panel, metavar, help, banks)})


@dataclass(frozen=True, kw_only=True)
class SummaryOptions:
    """What the user said, checked and converted. A sequence becomes a tuple, and None a default."""

    success: Names = _option(
        (), SUCCESS, "COL[=WORD]", "The labels, if not called success. Several are compared.", True
    )
    fitness: str | None = _option(None, SUCCESS, "COL", "The column that --target judges.", True)
    target: float | None = _option(
        None, SUCCESS, "X", "A run succeeds if its fitness is ever X or less.", True
    )
    targets: Sequence[float] = _option(
        (), SUCCESS, "X,Y,...", "Several targets, each judged by itself.", True
    )
    maximize: bool = _option(False, SUCCESS, None, "A larger fitness is better.", True)
    budget: float | None = _option(
        None, SUCCESS, "N", "Judge every run at this generation or evaluation.", True
    )
    successes: str | None = _option(None, SUCCESS, "COL", "A column that counts successes.")
    rate: str | None = _option(None, SUCCESS, "COL", "A column of shares or percentages.")
    runs: str | int | None = _option(
        None, SUCCESS, "COL|N", "The runs behind each count or rate: a column, or one number."
    )
    cells: str | None = _option(
        None, SUCCESS, "|".join(CELLS), "What a bare number is, under --matrix or --rate."
    )
    by: Names = _option((), GROUPS, "COL", "Group by a column, file or folder.", True)
    expect: int | None = _option(
        None, GROUPS, "N", "Every group has N runs, or it is an error.", True
    )
    run_id: Names = _option((), GROUPS, "COL", "A column that tells runs apart.")
    tasks: str | None = _option(
        None, GROUPS, "COL", "The column of tasks, each of which was tried some times.", True
    )
    generation: str | None = _option(
        None, GROUPS, "COL", "The generation's column, if not gen or generation.", True
    )
    evaluations: str | None = _option(
        None, GROUPS, "COL", "Measure time by this column of evaluations.", True
    )
    allow_uneven: bool = _option(False, GROUPS, None, "Accept runs that stop early and fail.", True)
    rows: str | None = _option(
        None, LAYOUT, "|".join(ROWS), "A row is a whole run, a step of one, or an individual."
    )
    grep: str | None = _option(
        None, LAYOUT, "REGEX", "Each line that matches is a row, and each (?P<name>...) a column."
    )
    names: Names = _option((), LAYOUT, "A,B,...", "The columns of a table without a header.")
    wide: bool = _option(False, LAYOUT, None, "A column for each run, and a row for each step.")
    columns: str | None = _option(
        None, LAYOUT, "PATTERN", "With --wide, the columns that are runs, such as '*error'."
    )
    matrix: bool = _option(
        False, LAYOUT, None, "A row for each problem, and a column for each algorithm."
    )
    where: Names | Mapping[str, Any] = _option(
        (), LAYOUT, "COL=VALUE", "Read only these rows.", True
    )
    sheet: str | None = _option(None, LAYOUT, "NAME", "The sheet of a workbook.")
    folder_per_run: bool = _option(False, LAYOUT, None, "Group logs by the folder above theirs.")
    within: Names = _option((), RESULTS, "COL", "The --by column that names a problem.", True)
    baseline: str | None = _option(
        None, RESULTS, "GROUP", "Compare each group with this one only.", True
    )
    paired: str | None = _option(
        None, RESULTS, "COL", "Runs that agree in this column are pairs.", True
    )
    anytime: bool = _option(
        False, RESULTS, None, "With --paired: allow for having looked before stopping.", True
    )
    pass_at: Sequence[float] = _option(
        (), RESULTS, "R,S,...", "The chance that one of R trials solves a task.", True
    )
    measure: Names = _option((), RESULTS, "COL", "Compare this number of the runs too.", True)
    margin: float | None = _option(
        None, RESULTS, "D", "Say whether rates agree within D, as in 0.05 for 5 points.", True
    )
    population: int | None = _option(
        None, RESULTS, "M", "The population size, for Koza's effort.", True
    )
    method: str = _option(METHODS[0], RESULTS, "|".join(METHODS), "The kind of interval.", True)
    alpha: float = _option(0.05, RESULTS, "A", "1 minus the confidence level.", True)

    def __post_init__(self) -> None:
        for option in fields(self):
            given, convert = getattr(self, option.name), _CONVERTERS[option.type]
            value = option.default if given is None else convert(given, flag(option.name))
            object.__setattr__(self, option.name, value)
        object.__setattr__(self, "method", self.method.lower())
        trials = tuple(arguments.whole_number(r, "--pass-at", 1) for r in self.pass_at)
        object.__setattr__(self, "pass_at", trials)
        for fault, is_present in self._faults().items():
            if is_present:
                raise ValueError(fault)

    def _faults(self) -> dict[str, Any]:
        targets, by = self.all_targets, [name.casefold() for name in self.by]
        counts = [self.successes is not None, self.rate is not None, self.matrix]
        criteria = [bool(self.success), self.target is not None, bool(self.targets), *counts]
        population = self.population
        return {
            "choose one of --success, --target, --targets, --successes, --rate and --matrix": (
                sum(criteria) > 1
            ),
            "--successes or --rate, and --runs, go together: they give the counts of each row": (
                not self.matrix and any(counts) == (self.runs is None)
            ),
            "--fitness, --maximize and --wide need --target, the fitness that succeeds": (
                not targets and (self.fitness is not None or self.maximize or self.wide)
            ),
            "--by names the same column twice": len(set(by)) < len(by),
            "--success names the same column twice": len(set(self.success)) < len(self.success),
            "--targets names the same target twice": len(set(targets)) < len(targets),
            "--targets adds the column 'target', so --by cannot name another of that name": (
                self.targets and "target" in by
            ),
            "a target must be a finite number": not all(map(math.isfinite, targets)),
            "--budget must be a finite number from 0": not 0 <= (self.budget or 0) < math.inf,
            "--expect must be at least 1": self.expect is not None and self.expect < 1,
            f"--rows is one of {listing(ROWS)}, not {self.rows!r}": self.rows not in (None, *ROWS),
            f"--cells is one of {listing(CELLS)}, not {self.cells!r}": (
                self.cells not in (None, *CELLS)
            ),
            "--cells says what the numbers of --matrix or --rate are, and needs one of them": (
                self.cells and not (self.matrix or self.rate)
            ),
            "--measure names the same column twice": len(set(self.measure)) < len(self.measure),
            "--pass-at names the same number twice": len(set(self.pass_at)) < len(self.pass_at),
            "--margin must lie between 0 and 1: 5 percentage points are --margin 0.05": (
                self.margin is not None and not 0 < self.margin < 1
            ),
            "--wide reads each column as a run and each row as a step, so --rows runs, --run-id "
            "and --fitness cannot go with it": (
                self.wide and (self.rows == "runs" or self.run_id or self.fitness)
            ),
            "--columns chooses the runs of --wide, and needs it": self.columns and not self.wide,
            "--where takes a column and a value, as in --where problem=ant": (
                any("=" not in condition[1:] for condition in self.where)
            ),
            "--grep takes a regular expression with named groups, as in 'best: (?P<best>\\S+)'": (
                self.grep is not None and not _has_named_groups(self.grep)
            ),
            "--anytime needs --paired, such as --paired run": self.anytime and not self.paired,
            f"--population must be a whole number from 1 to {MOST_POPULATION:,}": (
                population is not None and not 1 <= population <= MOST_POPULATION
            ),
            f"--method is one of {listing(METHODS)}, not {self.method!r}": (
                self.method not in METHODS
            ),
            f"--alpha must lie between 1e-9 and 0.5, not {self.alpha:.15g}: "
            "a 95% interval has --alpha 0.05": not 1e-9 <= self.alpha <= 0.5,
        }

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {o.name: v for o in fields(self) if (v := getattr(self, o.name)) != o.default}

    @property
    def all_targets(self) -> tuple[float, ...]:
        return tuple(self.targets) if self.target is None else (self.target,)

    @property
    def redefines_success(self) -> bool:
        """Whether a bank's runs are judged otherwise than by its own labels."""
        return bool(self.all_targets or self.success or self.budget is not None)

    @property
    def conditions(self) -> dict[str, list[str]]:
        """The values that `where` allows in each column."""
        allowed: dict[str, list[str]] = {}
        for condition in self.where:
            column, _, value = condition.partition("=")
            allowed.setdefault(column.strip(), []).append(value.strip())
        return allowed


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _has_named_groups(pattern: str) -> bool:
    try:
        return bool(re.compile(pattern).groupindex)
    except re.error:
        return False


def fixed_part(path: Path) -> Path:
    """The folder before the first wildcard of a pattern. Any other path is given back."""
    while re.search(r"[{*]", str(path)) and not path.exists():
        path = path.parent
    return path


def schema_for_banks() -> dict[str, Any]:
    """The JSON schema of a study's `summary`. `SummaryOptions` checks the values further."""
    names = {"type": ["array", "string"], "items": {"type": "string"}}
    kinds: dict[Any, Any] = {
        Names: names,
        Names | Mapping[str, Any]: names | {"type": ["array", "string", "object"]},
        Sequence[float]: {"type": "array", "minItems": 1, "items": {"type": "number"}},
        **{kind: {"type": "string"} for kind in (str, str | None)},
        **{kind: {"type": "number"} for kind in (float, float | None)},
        int | None: {"type": "integer"},
        bool: {"type": "boolean"},
    }
    options = (option for option in fields(SummaryOptions) if option.metadata["about"].for_banks)
    properties = {option.name: kinds[option.type] for option in options}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _items(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _text(given: Any, option: str) -> str:
    """A number will do, since a column or a group may be called 10."""
    if not isinstance(given, str | Real):
        raise ValueError(f"{option} takes a name, not {given!r}")
    return str(given)


def _conditions(given: Any, option: str) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, values in given.items() for value in _items(values)]
    return tuple(_text(condition, option) for condition in _items(given))


_CONVERTERS: dict[Any, Any] = {
    Names: lambda given, option: tuple(_text(name, option) for name in _items(given)),
    Names | Mapping[str, Any]: _conditions,
    Sequence[float]: lambda given, option: tuple(
        arguments.real_number(x, option) for x in _items(given)
    ),
    **dict.fromkeys((str, str | None, str | int | None), _text),
    **dict.fromkeys((float, float | None), arguments.real_number),
    int | None: arguments.whole_number,
    bool: arguments.flag,
}

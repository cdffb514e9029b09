"""DEAP logbooks as `print` leaves them. Those exported through pandas are ordinary tables."""

import re
from pathlib import Path

import numpy as np

from success_rates.logs.batch import Batch
from success_rates.logs.cells import read_cells
from success_rates.logs.columns import RUN_NAMES, Header, assign_roles, plain
from success_rates.logs.files import open_text
from success_rates.logs.options import ReadOptions
from success_rates.logs.tables import table_batches
from success_rates.stats.intervals import Floats

PRINTED_DIGITS = 6


def logbook_header(path: Path, head: list[str]) -> Header | None:
    """The header of a printed logbook, with a chapter's columns named like `fitness.min`."""
    for line, text in enumerate(head, 1):
        names = [cell.strip() for cell in text.split("\t")]
        if "gen" not in names or len(names) == 1:
            continue
        if {plain(name) for name in names} & set(RUN_NAMES):
            return None
        if line > 2 and re.fullmatch(r"\s*-[-\s]*", head[line - 2]):
            chapters = _chapters(*head[line - 3 : line])
            names = [f"{c}.{name}" if c else name for c, name in zip(chapters, names, strict=True)]
        return Header(path, line, "\t", names)
    return None


def read_logbook(header: Header, options: ReadOptions) -> list[Batch]:
    roles = assign_roles(header, options)
    with open_text(header.path) as file:
        # Whatever else the script printed, such as its best individual, is not part of the table.
        lines = [line if "\t" in line or line[:1].isdigit() else "\n" for line in file]
    cells = read_cells(header, lines, roles.columns)
    batches = table_batches(cells, roles, options)
    for batch in batches:
        if batch.histories is None or batch.runs > 1 or options.target is None:
            continue
        batch.form = "a DEAP logbook"
        fitness = batch.histories.fitness
        row = _row_decided_by_rounding(fitness, options)
        if row is not None and len(batches) == 1:
            batch.warnings.append(
                f"{header.path}, line {cells.lines[row]}: DEAP prints six digits, so the rounding "
                f"of {fitness[row]:g} decides whether this run meets the target; export the "
                "logbook through pandas to keep every digit"
            )
        decided_by_last_cell = not options.meets_target(fitness[:-1]).any() and batch.successes
        if decided_by_last_cell and roles.fitness == len(header.names) - 1 and _is_clipped(lines):
            batch.warnings.append(
                f"{header.path}, line {len(lines)}: the file may have been cut short inside its "
                "last number, which alone makes this run a success"
            )
    return batches


def _chapters(titles: str, rules: str, header: str) -> list[str]:
    """Each column's chapter: the title over the rule of dashes under which the column starts."""
    spans = [rule.span() for rule in re.finditer("-+", rules.expandtabs())]
    cells = header.split("\t")
    starts = [len("\t".join([*cells[:column], ""]).expandtabs()) for column in range(len(cells))]
    return [
        next((titles.expandtabs()[a:b].strip() for a, b in spans if a <= start < b), "")
        for start in starts
    ]


def _row_decided_by_rounding(fitness: Floats, options: ReadOptions) -> int | None:
    """The best row, if the digits that DEAP dropped could put it on either side of the target."""
    finite = fitness[np.isfinite(fitness)]
    if not finite.size:
        return None
    row = int(np.nanargmax(fitness) if options.maximize else np.nanargmin(fitness))
    best = fitness[row]
    if best == 0 or not np.isfinite(best):  # printed only for exactly that value
        return None
    if any(float(f"{value:.{PRINTED_DIGITS}g}") != value for value in finite):
        return None  # written with more digits, by something other than the logbook
    last_digit = 10.0 ** (np.floor(np.log10(abs(best))) - PRINTED_DIGITS + 1)
    if last_digit <= 1 and (finite % 1 == 0).all() and np.unique(finite).size > 2:
        return None  # a fitness that counts something loses nothing to rounding
    extremes = options.meets_target(np.array([best - last_digit / 2, best + last_digit / 2]))
    return row if extremes[0] != extremes[1] else None


def _is_clipped(lines: list[str]) -> bool:
    """DEAP pads each cell to the width of those above it, so a narrower one has lost its end."""
    above, last = (line.rstrip("\n").rpartition("\t")[2] for line in lines[-2:])
    return not lines[-1].endswith("\n") and len(last) < len(above)

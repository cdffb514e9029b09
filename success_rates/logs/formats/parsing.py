"""Which parser reads a source: Parquet and workbooks go by their ending, the rest by content."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from success_rates.banks.format import Bank, read_bank
from success_rates.logs import files
from success_rates.logs.columns import LABEL_COLUMN, NothingSelectedError, judged_names, selected
from success_rates.logs.formats import indexes
from success_rates.logs.formats.bank import bank_parsers, is_bank_file
from success_rates.logs.formats.deap import parse_logbook
from success_rates.logs.formats.ecj import parse_ecj
from success_rates.logs.formats.matrix import matrix_sheet, parse_matrix
from success_rates.logs.formats.profilers import parse_profile
from success_rates.logs.formats.table import parse_table, unjudged
from success_rates.logs.formats.wide import parse_wide
from success_rates.logs.log import Log
from success_rates.logs.options import SummaryOptions
from success_rates.tables import header as headers
from success_rates.tables import typed
from success_rates.tables.delimited import read_delimited
from success_rates.tables.sheet import Sheet
from success_rates.tables.text import NoTableError, Origin, head_of, quoted, read_text, suffix
from success_rates.wording import listing

Parser = Callable[[SummaryOptions], Log]
_MARKDOWN_RULE = r"[ |]*:?-+:? *\|[-:| ]*"


def parse_frame(frame: pd.DataFrame, options: SummaryOptions) -> list[Log]:
    origin = Origin("the DataFrame", unit="row")
    return _logs(_sheet_parser(typed.frame_sheet(origin, frame, first_row=0), options), options)


def parse_sources(sources: list[str | Path | Bank], options: SummaryOptions) -> list[Log]:
    given = [Path(source) for source in sources if not isinstance(source, Bank)]
    origins, listings = indexes.with_listed_files(files.find_files(given, options))
    banks = [(o, read_bank(o.name)) for o in origins if o.path and is_bank_file(o.path)]
    unstored = [(Origin(f"bank {n}"), b) for n, b in enumerate(sources, 1) if isinstance(b, Bank)]
    parsers = bank_parsers(banks + unstored)
    logs: list[Log] = []
    aside: dict[Path, ValueError] = {}
    for origin in origins + [origin for origin, _ in unstored]:
        path = origin.path or Path()
        try:
            logs += _logs(parsers.get(origin.name) or _parser(origin, listings, options), options)
        except NothingSelectedError as error:
            aside[path] = error.with_traceback(None)
        except NoTableError as error:
            if path in given or not origin.path:
                raise
            if not options.folder_per_run:
                advice = f"If the file holds no runs, {files.CHOOSE}"
                raise ValueError(f"{error}. {advice}") from error
            aside[path] = error.with_traceback(None)
    unselected = [path for path, error in aside.items() if isinstance(error, NothingSelectedError)]
    if not logs:
        likeliest = max(aside, key=lambda f: (f in unselected, "sv" in f.suffix), default=None)
        raise aside[likeliest] if likeliest else ValueError("there are no runs to read")
    read = [log.origin.path for log in logs if log.origin.path and not log.declared.by]
    if options.folder_per_run or len({f.parent for f in read}) == sum(log.size for log in logs) > 1:
        files.check_run_folders(given, read + unselected, aside)
    for path in sorted(aside.keys() - set(unselected)):
        logs[0].origin.notes.append((str(path), "left aside, as it is no log of a run"))
    return logs


def _logs(parse: Parser, options: SummaryOptions) -> list[Log]:
    """The runs that --where keeps: once, or once for each column of a repeated --success."""
    if len(options.success) < 2:
        log = parse(options)
        return [log.of_runs(selected(log.runs, options)) if options.where else log]
    by = [name for name in options.by if name != LABEL_COLUMN]
    logs = {n: _logs(parse, replace(options, success=n, by=by))[0] for n in options.success}
    return [
        replace(log, runs=replace(log.runs, facts=log.runs.facts | {LABEL_COLUMN: name}))
        for name, log in logs.items()
    ]


def _parser(origin: Origin, listings: indexes.Listings, options: SummaryOptions) -> Parser:
    path = origin.path or Path()
    if path.suffix.lower() == ".parquet":
        return _sheet_parser(typed.read_parquet(replace(origin, unit="row")), options)
    if path.suffix.lower() == ".xlsx":
        return _sheet_parser(_worksheet(replace(origin, unit="row"), path, options), options)
    data = read_text(origin)
    if options.grep:
        return _sheet_parser(typed.matching_lines(origin, data, options.grep), options)
    if suffix(path).endswith(("json", "jsonl")) or typed.is_json(data):
        return _sheet_parser(typed.read_json(replace(origin, unit="record"), data), options)
    if not (options.names or options.wide or options.matrix or options.success):
        head = head_of(origin, data)
        # Each gives None for a file of another format.
        for parse in (partial(parse_profile, listings=listings), parse_ecj, parse_logbook):
            if (log := parse(origin, data, head, options)) is not None:
                return lambda _: log
    return _sheet_parser(_text_sheet(origin, data, options), options)


def _sheet_parser(sheet: Sheet, options: SummaryOptions) -> Parser:
    parse = parse_matrix if options.matrix else parse_wide if options.wide else parse_table
    return partial(parse, sheet)


def _text_sheet(origin: Origin, data: bytes, options: SummaryOptions) -> Sheet:
    head = head_of(origin, data)
    if rules := [n for n, line in enumerate(head, 1) if re.fullmatch(_MARKDOWN_RULE, line)]:
        if rules[1:] and not head[rules[1] - 3].count("|"):
            raise origin.error(rules[1] - 1, "another table starts here: give each its own file")
        head = head_of(origin, data := re.sub(rb"(?m)^[^|\n]+$", b"", data))  # without the prose
    if options.names:
        header = headers.header_given(origin, head, list(options.names))
    elif options.matrix:
        return matrix_sheet(origin, data)
    elif (options.wide and (found := headers.header_above_values(head, may_be_numbered=True))) or (
        found := headers.header_naming(head, judged_names(options))
    ):
        header = found
    else:
        raise _without_header(origin, head, options)
    headers.check_text_above(origin, head, header)
    may_repeat = header.names != headers.numbering(len(header.names))
    return read_delimited(origin, data, header, may_repeat)


def _without_header(origin: Origin, head: list[str], options: SummaryOptions) -> NoTableError:
    header = headers.header_above_values(head)
    advice = "name the columns with --names A,B,C, or add --wide if each is a run"
    if header and header.names == headers.numbering(len(header.names)):
        return NoTableError(f"{origin.at(header.line + 1)}: there is no header: {advice}")
    line, text = next(iter(headers.rows_of(head).items()), (1, ""))
    line, names = (header.line, header.names) if header else (line, headers.cells_of(text)[1])
    advice = f"If there is no header, {advice}; if the log is prose, pick its lines with --grep"
    return NoTableError(f"{origin.at(line)}: {unjudged(names, options)}. {advice}")


def _worksheet(origin: Origin, path: Path, options: SummaryOptions) -> Sheet:
    """The one sheet with the table that the options ask for."""
    texts, found, errors = typed.worksheets(origin, path, options.sheet), {}, {}
    for title, data in texts.items():
        name = f"{origin.name}, sheet {quoted(title)}" if len(texts) > 1 else origin.name
        try:
            found[title] = _text_sheet(replace(origin, name=name), data, options)
        except NoTableError as error:
            errors[title] = error
    # A sheet of notes has no rows of numbers, and one with them may be runs under other names.
    tables = [t for t in errors if headers.header_above_values(head_of(origin, texts[t]))]
    if not found:
        raise errors[max(texts, key=lambda title: len(texts[title]))]
    if len(titles := [*found, *tables]) > 1:
        titles = [quoted(title) for title in titles]
        raise ValueError(f"{path} has tables in {listing(titles)}: choose one with --sheet")
    return found.popitem()[1]

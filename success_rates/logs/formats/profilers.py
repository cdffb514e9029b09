"""IOHprofiler and COCO: `.dat` files with a block of rows for each run."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from success_rates.logs.formats.indexes import BY, Listing, Listings
from success_rates.logs.log import ALLOW, Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.delimited import read_delimited
from success_rates.tables.header import Header, split
from success_rates.tables.sheet import Flags, Sheet
from success_rates.tables.text import Origin, read_text

IOH_LAST_DIGIT = 1e-10  # of a .dat, and the least improvement that `ioh` logs by default
COCO_TARGET_RATIO = 10**0.2  # of neighbouring targets, between which the old logger writes no row
_HEADER = r'(?:% *f(?:unction)? evaluation|"function evaluation"|evaluations raw_y\b)'
_UNLISTED = ("No .info or .json file says that it is whole", f"put its index back, {ALLOW}")
_SKIPPED = "not every improvement was logged, so a success counts from the first row to show it"
_UNSEEN = (
    "The logger's trigger skipped improvements (by default, those under 1e-10), or raw_y lacks a "
    "penalty, so a success may be unseen",
    f"log every improvement, choose another target, {ALLOW}",
)


def parse_profile(
    origin: Origin, data: bytes, head: list[str], options: SummaryOptions, listings: Listings
) -> Log | None:
    first = next((line for line in head if line.strip()), "")
    if not re.match(_HEADER, first):
        if any(line.startswith("% function evaluation | indicator") for line in head[:9]):
            raise ValueError(f"{origin.name} is COCO's log of two objectives; a target needs one")
        return None
    if not options.all_targets:
        raise ValueError(f"{origin.name} does not say what a success is: give one with --target")
    listing = stated = listings.get(Path(str(origin.places["file"]).removesuffix(".gz")))
    sheet = _parse_dat(origin, data, first)
    is_current_ioh = first.startswith("evaluations")
    usual = 1 if is_current_ioh else 2  # raw_y, or else the best so far
    column = sheet.require(options.fitness) if options.fitness else usual
    steps = _blocks(sheet, column)
    lines = steps.groupby("run")["line"].first().to_numpy()
    facts = listing.facts if listing else _facts_in_name(origin)
    runs = Sheet(origin, ["run"], [pa.array(np.arange(lines.size) + 1)], lines, facts=facts)
    is_coco, unseen = "Fopt" in first, None
    if is_coco:
        steps, listing = _completed_coco(sheet, steps, column, listing, options)
    elif is_current_ioh:
        steps, listing, unseen = _completed_ioh(sheet, steps, column, listing, options)
    else:
        steps, listing = _ended_as_listed(origin, steps, listing, options)
    if listing and listing.instances:
        columns = [*runs.columns, pa.array(listing.instances)]
        runs = replace(runs, names=["run", "instance"], columns=columns)
    elif not listing:  # the last run may have been killed, unless another is as long
        ends = _last(steps)["evaluations"].to_numpy()
        unseen = np.zeros(ends.size, bool) if unseen is None else unseen
        unseen[-1] |= ends[-1] > ends[:-1].max(initial=0)
    declared = Declared(
        form="COCO's .dat" if is_coco else "IOHprofiler's .dat",
        judged="f − fopt" if is_coco and column == usual else sheet.names[column],
        when=", in any step",
        maximize=False if is_coco else stated.maximize if stated else None,
        by=BY if facts else (),
        early_end=None if listing else _UNLISTED,
        doubt=_UNSEEN if listing else _UNLISTED,
        # Experiments whose algorithms have one name, such as the default, may well differ.
        definition={"folder": stated.index.parent} if stated and not options.by else {},
        digits=None if is_coco or is_current_ioh else 6,
    )
    doubts = {} if unseen is None else {"is_doubtful": unseen[steps["run"]]}
    return Log(declared, runs, steps.assign(**doubts), steps)


def _parse_dat(origin: Origin, data: bytes, header: str) -> Sheet:
    """COCO's header differs from run to run and leaves columns unnamed, so one is put for all."""
    names = split(header.lstrip("% "), "|" if header.startswith("%") else " ")
    row = re.search(rb"(?m)^ *[0-9].*", data)
    width = len(row[0].split()) if row else len(names)
    names = (names + [f"column {place + 1}" for place in range(len(names), width)])[:width]
    if width < (2 if header.startswith("evaluations") else 3):
        raise ValueError(f"{origin.name} has rows without a fitness: it may have been cut short")
    marks = [f"c{place}" for place in range(width)]
    data = re.sub(f"(?m)^{_HEADER}.*".encode(), " ".join(marks).encode(), data)
    sheet = read_delimited(origin, data, Header(0, " ", marks))
    return replace(sheet, names=names)


def _blocks(sheet: Sheet, column: int) -> pd.DataFrame:
    starts = np.searchsorted(sheet.lines, sheet.repeated_headers)
    lengths = np.diff(starts, append=len(sheet))
    if not lengths.all():
        problem = "the run under this header has no rows: if it crashed, repeat it"
        raise sheet.origin.error(sheet.repeated_headers[int(lengths.argmin())], problem)
    run = np.repeat(np.arange(starts.size), lengths)
    spent = sheet.times(0, "evaluations")
    steps = steps_of(run, sheet.lines, fitness=sheet.numbers(column), evaluations=spent)
    falls = (steps.groupby("run")["evaluations"].diff() < 0).to_numpy()
    sheet.refuse(0, falls, "the evaluations fall, but no header starts another run")
    return steps


def _last(steps: pd.DataFrame) -> pd.DataFrame:
    return steps.drop_duplicates("run", keep="last").reset_index(drop=True)


def _merged(*parts: pd.DataFrame) -> pd.DataFrame:
    """The steps of all parts in order. Of two at one time, the one that is named first stays."""
    steps = pd.concat(parts).drop_duplicates(["run", "evaluations"])
    return steps.sort_values(["run", "evaluations"], ignore_index=True)


def _ended_as_listed(
    origin: Origin,
    steps: pd.DataFrame,
    listing: Listing | None,
    options: SummaryOptions,
    is_whole: bool = False,
) -> tuple[pd.DataFrame, Listing | None]:
    """The steps with each run's length from the index, and the index if it fits the runs."""
    if listing is None:
        return steps, None
    last, listed = _last(steps), np.array(listing.evaluations)
    ends = last["evaluations"].to_numpy()
    if ends.size != listed.size:
        problem = f"there are {ends.size} runs, and {listing.index} lists {listed.size}"
    elif (ends > listed).any():
        problem = f"a run has more evaluations than {listing.index} lists for it"
    # Some loggers leave out each run's last evaluation, so only a lone short run at the end is cut.
    elif (ends < listed).argmax() == ends.size - 1 > 0 and not is_whole:
        problem = f"the last run ends before the {listed[-1]:,.0f} evaluations in {listing.index}"
    else:
        return _merged(steps, last.assign(evaluations=listed)), listing
    advice = "if the experiment was interrupted, repeat it, or judge it as it stands with"
    origin.incomplete(None, problem, f"{advice} --allow-uneven", options.allow_uneven)
    return steps, None


def _completed_ioh(
    sheet: Sheet, steps: pd.DataFrame, column: int, listing: Listing | None, options: SummaryOptions
) -> tuple[pd.DataFrame, Listing | None, Flags]:
    """The index has each run's best unrounded, but only if that evaluation met the trigger.

    The flags mark the runs that may have met a target unseen.
    """
    origin, is_sampled = sheet.origin, _is_sampled(steps)
    if "F2" in sheet.names and not (listing and any(listing.evaluations)):
        raise ValueError(f"{origin.name} is a log of several objectives; a target needs one")
    unseen = np.full(steps["run"].iloc[-1] + 1, is_sampled)
    if is_sampled:
        origin.note(None, _SKIPPED)
        # The index lacks the runs in which no logged row was an improvement.
        if listing and len(listing.evaluations) < unseen.size and len({*listing.evaluations}) == 1:
            ends = _last(steps).assign(evaluations=listing.evaluations[0])
            return _merged(steps, ends), replace(listing, instances=[]), unseen
    steps, listing = _ended_as_listed(origin, steps, listing, options)
    if listing is None or not listing.bests or column != 1:
        return steps, listing, unseen
    sign, run = -1 if listing.maximize else 1, steps["run"].to_numpy()
    when, best = np.array(listing.bests).reshape(-1, 2).T
    cost = sign * steps["fitness"].to_numpy()
    beats_best = cost < sign * best[run] - 2 * IOH_LAST_DIGIT
    if (is_infeasible := beats_best & (steps["evaluations"] < when[run])).any():
        raise origin.error(
            steps["line"][is_infeasible.idxmax()],
            "raw_y is better here than the run's later best, so it lacks the penalty of a "
            "constraint: log ioh.logger.property.CURRENTBESTY too, and add "
            "--fitness current_y_best",
        )
    if (is_beaten := np.bincount(run, beats_best) > 0).any():
        origin.note(None, _SKIPPED)
    # A row that beats the index's best is a skipped improvement, or else may be infeasible.
    is_best = ~(is_beaten & is_sampled)
    steps["fitness"] = sign * np.maximum(cost, np.where(is_best, sign * best, -np.inf)[run])
    steps = _merged(_last(steps).assign(evaluations=when, fitness=best)[is_best], steps)
    gaps = sign * np.subtract.outer(best, options.all_targets)
    is_close = ((gaps > 0) & (gaps <= IOH_LAST_DIGIT)).any(axis=1)
    return steps, listing, unseen | is_close | is_beaten.any()


def _is_sampled(steps: pd.DataFrame) -> bool:
    """Whether rows were logged at fixed times, and not at every improvement or evaluation."""
    runs = steps.groupby("run")["evaluations"]
    inner = steps[steps.duplicated("run", keep="last")]
    sizes, times = inner.groupby("run").size(), inner["evaluations"]
    are_shared = (sizes == times.nunique()).sum() > 1 and times.max() > times.nunique()
    return bool((runs.first() > 1).any() or are_shared)


def _completed_coco(
    sheet: Sheet, steps: pd.DataFrame, column: int, listing: Listing | None, options: SummaryOptions
) -> tuple[pd.DataFrame, Listing | None]:
    """The old logger ends a run's block at the last target that it met, and not at its end."""
    is_old = not sheet.names[1].startswith("g eval")
    steps["constraints"] = 0 if is_old else sheet.numbers(1)
    at_times = sheet.origin.path and sheet.origin.path.with_suffix(".tdat")
    if is_old and at_times and at_times.is_file():
        data = read_text(origin := Origin(str(at_times), at_times))
        ends = _last(_blocks(_parse_dat(origin, data, data.partition(b"\n")[0].decode()), column))
        if len(ends) == len(last := _last(steps)):
            steps = _merged(steps, ends.assign(line=last["line"], constraints=0))
    # The index has the best to two digits, less the final target of 1e-8.
    final = listing.finals[-1] * 1.05 + 1e-8 if listing and listing.finals else np.nan
    is_whole = is_old and sheet.numbers(2)[-1] <= final * COCO_TARGET_RATIO
    steps, listing = _ended_as_listed(sheet.origin, steps, listing, options, is_whole)
    steps["evaluations"] += steps.pop("constraints")  # as cocopp counts them
    return steps, listing


def _facts_in_name(origin: Origin) -> dict[str, str]:
    """Without an index, the algorithm is taken to be named by its folder."""
    if origin.path is None or not (match := re.search(r"_f(\d+)_DIM(\d+)", origin.path.name)):
        return {}
    folder = origin.places["file"].parent
    algorithm = folder.parent.name if folder.name.startswith("data_") else folder.name
    return dict(zip(BY, (algorithm, *match.groups()), strict=True)) | {"function_id": match[1]}

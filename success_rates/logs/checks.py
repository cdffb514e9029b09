"""What shows only when a group's runs are seen together: repeated runs, and incomplete ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from success_rates.logs.files import quoted
from success_rates.logs.log import EarlyEnd, Log
from success_rates.logs.options import ReadOptions
from success_rates.logs.sheet import Flags, Floats, Integers, combined, has_repeats
from success_rates.wording import listing


@dataclass(frozen=True)
class Runs:
    """The runs of several logs, one log after another."""

    logs: list[Log]
    group: Integers

    @cached_property
    def sizes(self) -> Integers:
        return np.array([len(log.runs) for log in self.logs], int)

    def of_logs(self, values: list[Any], dtype: Any = None) -> Any:
        """A value for each run, from one for each log."""
        return np.repeat(np.array(values, dtype), self.sizes)

    def find(self, run: Any) -> tuple[Log, int]:
        """A run's log, and its place there."""
        place = int(np.searchsorted(self.sizes.cumsum(), run, "right"))
        return self.logs[place], int(run - self.sizes[:place].sum())

    def of_group(self, extreme: np.ufunc, values: Floats) -> Floats:
        """For each run, the `np.fmin` or `np.fmax` of its group's values."""
        extremes = np.full(self.group.max() + 1, np.nan)
        extreme.at(extremes, self.group, values)
        return extremes[self.group]


def refuse_repeated_runs(runs: Runs, options: ReadOptions) -> None:
    parts = [
        pa.chunked_array(
            [
                c
                for log in runs.logs
                for c in log.runs.text([*log.ids, *[""] * (place + 1)][place]).chunks
            ]
        )
        for place in range(max(len(log.ids) for log in runs.logs))
    ]
    named = runs.of_logs([bool(log.ids) for log in runs.logs])
    if not parts or (pair := first_repeat([*parts, runs.group], named)) is None:
        return
    (first, earlier), (second, later) = map(runs.find, pair)
    name = ", ".join(part[pair[0]].as_py() for part in parts).removesuffix(", ")
    if first is second:
        origin = f"{first.origin.unit} {first.runs.lines[earlier]}"
        cells = zip(first.runs.names, first.runs.row(earlier), first.runs.row(later), strict=True)
        others = [quoted(n) for n, a, b in cells if a != b and n and n != first.measure]
        advice = (f"The rows differ in {listing(others[:5])}. " if others else "") + (
            "If they are different runs, name the column that tells them apart with --by or "
            "--run-id; if they are different measures, choose one with --where COL=VALUE; if they "
            "are steps of one run, give their time to --generation or --evaluations, or add "
            "--rows steps"
        )
    else:
        origin = first.origin.at(first.runs.lines[earlier])
        advice = "If each file numbers its own runs, give --run-id both `file` and that column"
    problem = f"run {quoted(name)} is repeated from {origin}. {advice}"
    if options.rows != "runs" or options.run_id:
        raise second.origin.error(second.runs.lines[later], problem)
    second.origin.warn(second.runs.lines[later], f"each row is counted, although {problem}")


def refuse_crowded_folders(runs: Runs) -> None:
    folders = [str(log.origin.places["file"]).rpartition("/")[0] for log in runs.logs]
    codes = runs.of_logs(np.unique(folders, return_inverse=True)[1].tolist())
    if pair := first_repeat(
        [codes, runs.group], runs.of_logs([not log.definition for log in runs.logs])
    ):
        places = [log.origin.at(log.runs.lines[run]) for log, run in map(runs.find, pair)]
        raise ValueError(
            f"{places[0]} and {places[1]} are two runs of one group in one folder, and with "
            "--folder-per-run there must be one: name only the logs, as in logs/*/*/stats.tsv, or "
            "say what tells the runs apart with --by, or drop --folder-per-run"
        )


def first_repeat(parts: list[Any], among: Flags) -> tuple[int, int] | None:
    """The first two of some rows that agree in all `parts`."""
    codes = combined(parts, among.size)
    if not has_repeats(codes):
        return None
    rows = among.nonzero()[0]
    _, firsts, kinds = np.unique(codes[rows], return_index=True, return_inverse=True)
    repeats = (firsts[kinds] != np.arange(rows.size)).nonzero()[0]
    return (int(rows[firsts[kinds[repeats[0]]]]), int(rows[repeats[0]])) if repeats.size else None


def check_lengths(runs: Runs, failed: Flags, options: ReadOptions) -> None:
    """Refuse, or warn of, runs that were logged for less than the others without succeeding."""
    checked = [bool(log.shows_progress and log.early_end) for log in runs.logs]
    if not any(checked):
        return
    spans = np.concatenate([_spans(*pair) for pair in zip(runs.logs, checked, strict=True)], axis=1)
    first, last, steps, last_evaluations = spans
    earliest, latest = runs.of_group(np.fmin, first), runs.of_group(np.fmax, last)
    # A log with a closing block is whole, wherever it starts.
    has_ending = runs.of_logs([log.form == "ECJ's out.stat" for log in runs.logs])
    rule = "starts at generation {:.0f}, where others start at {:.0f}"
    late = EarlyEnd("A part of its log may be missing; if it is not, add --allow-uneven")
    _report(runs, (first > earliest) & ~has_ending, rule, (first, earliest), options, late)
    if options.budget is not None:
        return
    rule = "stops at generation {:.0f} without success, where others reach {:.0f}"
    _report(runs, failed & (last < latest), rule, (last, latest), options)
    most = runs.of_group(np.fmax, last_evaluations)
    rule = "stops at evaluation {:,.0f} without success, where others reach {:,.0f}"
    _report(runs, failed & (last_evaluations < most), rule, (last_evaluations, most), options)
    # Gaps are usual in a log of improvements, but not beside logs of every generation.
    gapless = runs.of_group(np.fmax, np.where(steps == last - first + 1, steps, np.nan))
    has_gaps = failed & (last == latest) & (steps < gapless) & (gapless == last - first + 1)
    rule = "has {:.0f} generations logged, where others have {:.0f}"
    gaps = EarlyEnd("It may have succeeded in one that is missing", is_refused=False)
    _report(runs, has_gaps, rule, (steps, gapless), options, gaps)


def check_budget(runs: Runs, unsolved: Flags, succeeded: Flags, options: ReadOptions) -> None:
    """Each run must show whether it succeeded in time. `unsolved` runs never did, at any time."""
    budget, times, logs = options.budget, [], runs.logs
    for log in logs:
        if log.steps is None or log.steps.time is None:
            raise ValueError(
                f"{log.origin.name} has no times, so --budget cannot apply: name their column "
                "with --evaluations or --generation"
            )
        times.append(log.steps.time[log.steps.ends])
    in_evaluations = [bool(log.steps and log.steps.evaluations is not None) for log in logs]
    if any(in_evaluations) and not all(in_evaluations):
        one, other = (logs[in_evaluations.index(unit)].origin.name for unit in (True, False))
        raise ValueError(
            f"--budget has one unit, but {one} counts evaluations and {other} generations"
        )
    unit, end = "evaluation" if any(in_evaluations) else "generation", np.concatenate(times)
    # A bank's next generation would have cost a whole population.
    stride = runs.of_logs([(log.population or 1) if any(in_evaluations) else 1 for log in logs])
    assert budget is not None
    if budget < stride.min():
        raise ValueError(
            f"--budget is in evaluations here, and {budget:g} do not pay for the first generation"
        )
    if (untimed := succeeded & np.isnan(end)).any():
        log, run = runs.find(untimed.argmax())
        raise log.origin.error(
            log.runs.lines[run], "this run's success has no time, so --budget cannot judge it"
        )
    if (untimed := unsolved & np.isnan(end)).any():
        log, run = runs.find(untimed.argmax())
        log.origin.warn(
            log.runs.lines[run],
            "a failed run has no time; such runs are taken to have lasted for all of --budget",
        )
    rule = f"stops at {unit} {{:,.0f}} without success, before the budget of {{:,.15g}}"
    short = EarlyEnd("Lower --budget, or add --allow-uneven to count such runs as failed")
    _report(
        runs,
        unsolved & (end + stride <= budget),
        rule,
        (end, np.full(end.size, budget)),
        options,
        short,
    )


def _spans(log: Log, is_checked: bool) -> Floats:
    """Each run's first and last generation and number of steps, or else its last evaluation."""
    spans, steps = np.full((4, len(log.runs)), np.nan), log.steps
    if steps and is_checked and steps.generations is not None:
        spans[:3] = steps.generations[steps.starts], steps.generations[steps.ends], steps.lengths
    elif steps and is_checked and steps.evaluations is not None:
        spans[3] = steps.evaluations[steps.ends]
    return spans


def _report(
    runs: Runs,
    incomplete: Flags,
    rule: str,
    values: tuple[Floats, Floats],
    options: ReadOptions,
    meaning: EarlyEnd | None = None,
) -> None:
    """Tell of each group's first incomplete run, with its `values` put into `rule`."""
    if not incomplete.any():
        return
    is_grave = runs.of_logs([bool(log.early_end and log.early_end.is_refused) for log in runs.logs])
    for group in np.unique(runs.group[incomplete]):
        members = incomplete & (runs.group == group)
        run = (members & is_grave if (members & is_grave).any() else members).argmax()
        log, place = runs.find(run)
        assert log.steps is not None
        explanation, is_refused = meaning or log.early_end or EarlyEnd()
        problem = f"the run that ends here {rule.format(*(column[run] for column in values))}"
        if members.sum() > 1:
            problem += f" ({members.sum():,} such runs in its group)"
        line = log.steps.lines[log.steps.ends[place]]
        if is_refused and not options.allow_uneven:
            raise log.origin.error(line, f"{problem}. {explanation}")
        is_settled = "--allow-uneven" in explanation
        log.origin.warn(line, problem if is_settled else f"{problem}. {explanation}")

"""What shows only when a group's files are seen together: repeated runs, and logs cut short."""

import numpy as np
import pandas as pd

from success_rates.logs.batch import Batch, bad_line, quoted
from success_rates.logs.options import ReadOptions
from success_rates.wording import count, listing


def refuse_repeated_runs(batches: list[Batch]) -> None:
    named = [(batch, batch.run_ids) for batch in batches if batch.run_ids is not None]
    if not named:
        return
    run_ids = pd.concat([ids for _, ids in named])
    repeats = run_ids.duplicated().to_numpy()
    if not repeats.any():
        return
    run = run_ids.iloc[int(repeats.argmax())]
    (first, earlier), (second, later), *_ = (
        (batch, line) for batch, ids in named for line in ids.index[ids == run][:2]
    )
    if first is second:
        origin = f"line {earlier}"
        advice = (
            "If these are different runs, name the column that tells them apart with --by or "
            "--run-id; if they are generations, name their column with --generation"
        )
    else:
        origin = f"{first.path}, line {earlier}"
        advice = "If each file numbers its own runs, give --run-id both `file` and that column"
    raise bad_line(second.path, later, f"run {quoted(run)} is repeated from {origin}. {advice}")


def check_lengths(batches: list[Batch], options: ReadOptions) -> list[str]:
    """Refuse, or warn of, runs that were logged for less than the others without succeeding."""
    logged = [(batch, batch.spans) for batch in batches if batch.spans is not None]
    if not logged:
        return []
    first = min(spans.first.min() for _, spans in logged)
    last = max(spans.last.max() for _, spans in logged)
    rows = max(spans.rows.max() for _, spans in logged)
    uneven = [
        (spans.first > first) | (spans.failed & ((spans.last < last) | (spans.rows < rows)))
        for _, spans in logged
    ]
    for (batch, spans), is_uneven in zip(logged, uneven, strict=True):
        if not is_uneven.any():
            continue
        run = int(is_uneven.argmax())
        if spans.first[run] > first:
            problem = f"starts at generation {spans.first[run]}, where others start at {first}"
        elif spans.last[run] < last:
            problem = (
                f"stops at generation {spans.last[run]} without success, where others reach {last}"
            )
        else:
            problem = f"has {spans.rows[run]} generations logged, where others have {rows}"
        problem = f"{batch.path}, line {spans.last_line[run]}: the run that ends here {problem}"
        if (total := sum(int(flags.sum()) for flags in uneven)) > 1:
            problem += f" ({total:,} runs of its group are incomplete)"
        if options.allow_uneven:
            return [problem]
        raise ValueError(
            f"{problem}. Its log may have been cut short; if runs are meant to differ in length, "
            "add --allow-uneven"
        )
    return []


def doubts(name: str, batches: list[Batch]) -> list[str]:
    """Warnings about a group that can be counted, but perhaps not as its owner intends."""
    warnings = []
    if with_nan := [batch for batch in batches if batch.nan_lines.size]:
        runs = sum(batch.nan_lines.size for batch in with_nan)
        unit = "row" if with_nan[0].form == "a bank" else "line"
        warnings.append(
            f"{with_nan[0].path}, {unit} {with_nan[0].nan_lines[0]}: the fitness is NaN or "
            f"missing; {quoted(name)} has {count(runs, 'such run')}, counted as failed"
        )
    if len(forms := dict.fromkeys(batch.form for batch in batches)) > 1:
        warnings.append(
            f"{quoted(name)} mixes {listing(forms)}; a run that left two files is counted twice"
        )
    if copies := _copies(batches):
        warnings.append(
            f"{copies[0]} and {copies[1]} log the same fitness in every generation; if one is a "
            "copy, or they shared a seed, a run is counted twice"
        )
    return warnings


def _copies(batches: list[Batch]) -> tuple[str, str] | None:
    seen: dict[bytes, Batch] = {}
    for log in batches:
        # Short or flat histories coincide by chance.
        if log.runs == 1 and log.histories and np.unique(log.histories.fitness).size > 5:
            earlier = seen.setdefault(log.histories.fitness.tobytes(), log)
            if earlier is not log:
                return str(earlier.path), str(log.path)
    return None

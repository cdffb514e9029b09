"""From files or a DataFrame to the table of runs."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from success_rates.logs.options import ReadOptions
from success_rates.logs.run_table import RunTable
from success_rates.logs.study import read_study


def read_runs(
    source: pd.DataFrame | str | Path | Iterable[str | Path], options: ReadOptions
) -> RunTable:
    """Read and judge the runs. Whatever would lose or misjudge one raises a ValueError."""
    study = read_study(source, **asdict(options))  # type: ignore[arg-type]
    groups, runs, steps, first = [], [], [], 0
    for number, group in enumerate(study.groups):
        timed = group.success_generations is not None
        times = group.success_generations if timed else np.full(group.runs, np.nan)
        success = ~np.isnan(times) if timed else np.arange(group.runs) < group.successes
        spent = (np.where(success, times, group.last_generation) + 1) * (
            group.population if timed and group.population else np.nan
        )
        groups.append(
            {
                **{k: getattr(group, k) for k in ("name", "key", "successes", "runs", "nan_runs")},
                "criterion": group.criterion,
                "target": np.nan if options.target is None else options.target,
                "population": group.population,
                "last_generation": group.last_generation if timed else None,
                "last_evaluations": spent.max(),
            }
        )
        columns = {"group": number, "success": success, "success_generation": times}
        columns |= {"success_evaluations": np.where(success, spent, np.nan), "evaluations": spent}
        runs.append(pd.DataFrame({**columns, "pair": None, "origin": 0, "line": 0}))
        if group.histories is not None:
            lengths, generations, fitness = group.histories
            run = first + np.repeat(np.arange(lengths.size), lengths)
            columns = {"run": run, "generation": generations.astype(float), "evaluations": np.nan}
            steps.append(pd.DataFrame({**columns, "fitness": fitness}))
        first += group.runs
    whole = dict.fromkeys(("population", "last_generation", "last_evaluations"), "Int64")
    return RunTable(
        study.by,
        pd.DataFrame(groups).astype(whole),
        pd.concat(runs, ignore_index=True),
        pd.concat(steps, ignore_index=True) if steps else None,
        options.maximize,
        study.files,
        [f"{study.files[0]}, line"],
        study.notes,
        study.warnings,
    )

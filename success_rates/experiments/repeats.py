"""Notice a user's function whose outcome depends on more than its seed and settings."""

import logging
import re
import reprlib
from collections.abc import Iterator, Mapping

from success_rates.experiments.experiment import Experiment
from success_rates.experiments.own_function import RunError
from success_rates.experiments.record import Record
from success_rates.experiments.workers import Workers

log = logging.getLogger("success_rates")

MOST_REPEATS = 20  # several, because a bare True or False often agrees by chance
REPEAT_SECONDS = 1
_TIMING = re.compile(r"time|second|secs|elapsed|duration", re.IGNORECASE)


def warn_if_unrepeatable(
    experiment: Experiment, workers: Workers, records: Mapping[int, Record], seconds_per_run: float
) -> None:
    """Make some of these runs again, backwards and in a new process, and compare."""
    affordable = max(1, int(REPEAT_SECONDS / max(seconds_per_run, 1e-6)))
    runs = list(records)[::-1][:affordable]
    workers.close()
    try:
        repeated = list(workers.records(runs))
    except RunError as error:  # no reason to lose the runs that did finish
        workers.close()
        differences = [str(error)]
    else:
        differences = [
            f"in run {run}, seed {experiment.run_seed(run)}, {difference}"
            for run, record in zip(runs, repeated, strict=True)
            for difference in _differences(records[run], record)
        ]
    if differences:
        log.warning(
            f"warning: a run of {experiment.name}, repeated, gave another outcome "
            f"({differences[0]}), so its bank cannot be reproduced: let {experiment.problem} seed "
            "every generator that it uses, and keep nothing from one run to the next"
        )


def _differences(record: Record, repeated: Record) -> Iterator[str]:
    first, second = record.by_column(), repeated.by_column()
    for key in first | second:
        before, after = first.get(key), second.get(key)
        if repr(before) != repr(after) and not _TIMING.search(key):  # as text, NaN equals NaN
            yield f"{key} was {reprlib.repr(before)}, then {reprlib.repr(after)}"

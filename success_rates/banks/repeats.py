"""Notice a user's function whose outcome depends on more than its seed and settings."""

import logging
import re
import reprlib
from collections.abc import Sequence

from success_rates.banks.columns import table_of
from success_rates.banks.format import Bank
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.own_function import RunError
from success_rates.experiments.workers import Workers

log = logging.getLogger("success_rates")

MOST_REPEATS = 20  # several, because a bare True or False often agrees by chance
REPEAT_SECONDS = 1
_TIMING = re.compile(r"time|second|secs|elapsed|duration", re.IGNORECASE)


def warn_if_unrepeatable(banks: Sequence[tuple[Experiment, Bank]], workers: Workers) -> None:
    if banks:
        workers.close()  # the repeats need a process that has not made these runs
    for experiment, bank in banks:
        try:
            difference = difference_on_repeating(experiment, bank, workers)
        except ValueError as error:  # edited since the runs were stored, which does them no harm
            log.debug("the runs of %s could not be repeated: %s", experiment.name, error)
            workers.close()
            return
        if difference:
            log.warning(
                f"warning: a run of {experiment.name}, repeated, gave another outcome "
                f"({difference}), so its bank cannot be reproduced: let {experiment.user_function} "
                "seed every generator that it uses, and keep nothing from one run to the next"
            )


def difference_on_repeating(experiment: Experiment, bank: Bank, workers: Workers) -> str | None:
    """Make the bank's last runs again, backwards, and compare."""
    seconds = 0.0
    for stored in reversed(bank.table[-MOST_REPEATS:].to_pylist()):
        run = stored["run"]
        try:
            ((_, finished),) = filter(None, workers.make([(experiment, [run])]))
        except RunError as error:
            workers.close()
            return str(error)
        (repeated,) = table_of([finished.row], experiment.history).to_pylist()
        for key in stored | repeated:
            before, after = stored.get(key), repeated.get(key)
            is_same = before == after or repr(before) == repr(after)  # as text, NaN equals NaN
            if not is_same and not _TIMING.search(key):
                change = f"{key} was {reprlib.repr(before)}, then {reprlib.repr(after)}"
                return f"in run {run}, seed {experiment.run_seed(run)}, {change}"
        if (seconds := seconds + finished.seconds) > REPEAT_SECONDS:
            break
    return None

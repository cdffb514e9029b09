"""Success rates of stochastic algorithms, with honest intervals.

>>> import success_rates as sr
>>> lower, upper = sr.interval(12, 50)
>>> print(f"{lower:.3f} to {upper:.3f}")
0.143 to 0.374

The names below are the whole public interface, which docs/python.md describes. Each is imported
when it is first used, so that a question about two counts does not wait for pandas or Numba.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

_MODULE_OF = {
    "Bank": "banks.format",
    "read_bank": "banks.format",
    "Experiment": "experiments.experiment",
    "Record": "experiments.record",
    "run": "running",
    "decide": "running",
    "replay": "replaying",
    "SequentialPlan": "stats.stopping",
    "plan_sequential": "stats.stopping",
    "interval": "stats.intervals",
    "Interval": "stats.intervals",
    "Comparison": "stats.comparison",
    "compare": "stats.comparison",
    "compare_paired": "stats.paired",
    "compare_overall": "stats.overall",
    "Estimate": "stats.intervals",
    "task_rate": "stats.tasks",
    "compare_tasks": "stats.tasks",
    "exact_coverage": "stats.coverage",
    "expected_width": "stats.coverage",
    "Curve": "stats.curves",
    "fitness_curve": "stats.curves",
    "success_curve": "stats.curves",
    "Effort": "stats.effort",
    "koza_effort": "stats.effort",
    "fisher_power": "stats.planning",
    "runs_for_half_width": "stats.planning",
    "runs_to_detect": "stats.planning",
    "RunningTime": "stats.running_time",
    "expected_running_time": "stats.running_time",
    "summarize": "summary.api",
    "Summary": "summary.summary",
    "SummaryWarning": "summary.remarks",
}

if TYPE_CHECKING:  # the same names, for type checkers and editors
    from success_rates.banks.format import Bank as Bank
    from success_rates.banks.format import read_bank as read_bank
    from success_rates.experiments.experiment import Experiment as Experiment
    from success_rates.experiments.record import Record as Record
    from success_rates.replaying import replay as replay
    from success_rates.running import decide as decide
    from success_rates.running import run as run
    from success_rates.stats.comparison import Comparison as Comparison
    from success_rates.stats.comparison import compare as compare
    from success_rates.stats.coverage import exact_coverage as exact_coverage
    from success_rates.stats.coverage import expected_width as expected_width
    from success_rates.stats.curves import Curve as Curve
    from success_rates.stats.curves import fitness_curve as fitness_curve
    from success_rates.stats.curves import success_curve as success_curve
    from success_rates.stats.effort import Effort as Effort
    from success_rates.stats.effort import koza_effort as koza_effort
    from success_rates.stats.intervals import Estimate as Estimate
    from success_rates.stats.intervals import Interval as Interval
    from success_rates.stats.intervals import interval as interval
    from success_rates.stats.overall import compare_overall as compare_overall
    from success_rates.stats.paired import compare_paired as compare_paired
    from success_rates.stats.planning import fisher_power as fisher_power
    from success_rates.stats.planning import runs_for_half_width as runs_for_half_width
    from success_rates.stats.planning import runs_to_detect as runs_to_detect
    from success_rates.stats.running_time import RunningTime as RunningTime
    from success_rates.stats.running_time import expected_running_time as expected_running_time
    from success_rates.stats.stopping import SequentialPlan as SequentialPlan
    from success_rates.stats.stopping import plan_sequential as plan_sequential
    from success_rates.stats.tasks import compare_tasks as compare_tasks
    from success_rates.stats.tasks import task_rate as task_rate
    from success_rates.summary.api import summarize as summarize
    from success_rates.summary.remarks import SummaryWarning as SummaryWarning
    from success_rates.summary.summary import Summary as Summary
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

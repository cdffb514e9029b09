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

__version__ = "0.2.0"

_MODULE_OF = {
    "Bank": "banks.format",
    "read_bank": "banks.format",
    "Experiment": "experiments.experiment",
    "interval": "stats.intervals",
}

if TYPE_CHECKING:  # the same names, for type checkers and editors
    from success_rates.banks.format import Bank as Bank
    from success_rates.banks.format import read_bank as read_bank
    from success_rates.experiments.experiment import Experiment as Experiment
    from success_rates.stats.intervals import interval as interval
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

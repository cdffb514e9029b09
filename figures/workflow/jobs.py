"""The jobs that make tables, figures and the report."""

import logging
from collections.abc import Iterable
from typing import Any

from figures.output import write_target
from figures.sources import Sources
from figures.targets import TARGETS
from success_rates.banks.format import read_bank
from success_rates.workflow import layout

log = logging.getLogger("success_rates")


def draw(name: str, banks: list[str], seed: int, settings: dict[str, Any]) -> None:
    target = TARGETS[name]
    write_target(target, _sources(banks, seed, settings))
    log.debug("wrote %s", ", ".join(target.files))


def report(banks: list[str], seed: int, settings: dict[str, Any]) -> None:
    from figures.report.page import write_report  # only this job needs it

    write_report(_sources(banks, seed, settings))


def _sources(banks: Iterable[str], seed: int, settings: dict[str, Any]) -> Sources:
    read = {name: read_bank(layout.bank_path(name)) for name in banks}
    return Sources(seed, layout.RESULTS, layout.PRINTED_VALUES, read, settings)

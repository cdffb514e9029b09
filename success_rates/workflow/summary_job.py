"""The job that summarizes a study."""

import logging
import warnings
from typing import Any

from success_rates.summary.api import summarize
from success_rates.workflow import layout

log = logging.getLogger("success_rates")


def summarize_banks(banks: list[str], options: dict[str, Any]) -> None:
    with warnings.catch_warnings(action="ignore"):  # they are logged below
        summary = summarize([layout.bank_path(name) for name in banks], **options)
        summary.write(layout.SUMMARY)
    log.info("%s", summary)
    for note in summary.notes:
        log.debug("note: %s", note)
    for warning in summary.warnings:
        log.warning("warning: %s", warning)

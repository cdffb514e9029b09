"""A line on the console for each finished job, in place of Snakemake's dozen.

Its own log, in `.snakemake/log/`, still has everything, and so has the console with `--verbose`.
"""

import logging
from collections.abc import Callable
from typing import Any

from snakemake.logging import ColorizingTextHandler, logger
from snakemake_interface_logger_plugins.common import LogEvent

LONGEST_LINE = 300  # Snakemake lists a failed job's inputs and command in full
_ROUTINE_EVENTS = (
    LogEvent.WORKFLOW_STARTED,
    LogEvent.RUN_INFO,
    LogEvent.RESOURCES_INFO,
    LogEvent.JOB_STARTED,
)
_ROUTINE_MESSAGES = (
    "Select jobs",
    "Removing temporary",
    "Touching output",
    "Using shell",
    "Config file",
    "Rules claiming",
    "Cleaning up SLURM log",
)


class Progress(logging.Formatter):
    """Both the filter and the formatter of Snakemake's console."""

    def __init__(self, usual: logging.Formatter, closing_line: Callable[[], str]) -> None:
        super().__init__()
        self._usual, self._closing_line = usual, closing_line
        self._messages: dict[int, str] = {}
        self._last_finished = ""
        self._all_done = False

    def filter(self, record: Any) -> bool:
        event, text = getattr(record, "event", None), str(record.msg)
        if event == LogEvent.JOB_INFO:
            self._messages[record.jobid] = record.rule_msg or f"Finishing {record.rule_name}"
        elif event == LogEvent.JOB_FINISHED:
            self._last_finished = self._messages.get(record.job_id, text)
        elif event == LogEvent.PROGRESS:
            self._all_done = record.done == record.total
            return True
        elif not self._all_done or not text.startswith(("Complete log", "Elapsed time")):
            return event not in _ROUTINE_EVENTS and not text.startswith(_ROUTINE_MESSAGES)
        return False

    def format(self, record: Any) -> str:
        if getattr(record, "event", None) == LogEvent.PROGRESS:
            line = f"[{record.done}/{record.total}] {self._last_finished}"
            return f"{line}\n{self._closing_line()}" if self._all_done else line
        text = self._usual.format(record)
        if text.startswith("Nothing to be done"):
            return f"{text}\n{self._closing_line()}"
        lines = text.splitlines()
        return "\n".join(s if len(s) <= LONGEST_LINE else f"{s[:LONGEST_LINE]} …" for s in lines)


def show_progress(workflow: Any, page: str) -> None:
    """Shorten the console's output, and end it with the path of `page` if that was asked for."""
    settings = workflow.output_settings
    if settings.dryrun or settings.verbose or settings.printshellcmds or workflow.remote_exec:
        return

    def closing_line() -> str:
        has_page = any(page in job.output for job in workflow.dag.jobs)
        return f"Open {page}" if has_page else "The files are in results/"

    for handler in logger.handlers:
        if isinstance(handler, ColorizingTextHandler):
            progress = Progress(handler.formatter, closing_line)
            handler.addFilter(progress)
            handler.setFormatter(progress)

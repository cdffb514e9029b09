"""A line on the console for each job that ends, in place of Snakemake's dozen.

Its own log, in `.snakemake/log/`, still has everything, and so has the console with `--verbose`.
"""

import logging
import re
from pathlib import Path
from typing import Any

from snakemake.logging import ColorizingTextHandler, logger
from snakemake_interface_logger_plugins.common import LogEvent

_ROUTINE_EVENTS = ("workflow_started", "run_info", "resources_info", "job_started")
_ROUTINE_MESSAGE = re.compile(
    "Select jobs|Removing (temporary|output)|Touching output|Using shell|Config file|Rules claiming"
    "|Cleaning up SLURM log|Updating checkpoint|DAG of jobs will|Complete log|Elapsed time"
    "|Shutting down|Exiting because|RuleException:\n(CalledProcess|Job)Error"  # the job said why
)


class Progress(logging.Formatter):
    """Both the filter and the formatter of Snakemake's console."""

    def __init__(self, usual: Any, workflow: Any, page: str) -> None:
        super().__init__()
        self._usual, self._workflow, self._page = usual, workflow, page
        self._messages: dict[int, str] = {}
        self._last_finished, self._is_interrupted = "", False

    def filter(self, record: Any) -> bool:
        event, text = getattr(record, "event", None), str(record.msg)
        self._is_interrupted |= text.startswith("Terminating processes on user request")
        if event == LogEvent.JOB_INFO:
            self._messages[record.jobid] = record.rule_msg or f"Finishing {record.rule_name}"
        elif event == LogEvent.JOB_FINISHED:
            self._last_finished = self._messages.get(record.job_id, text)
        elif not self._is_interrupted or record.levelno < logging.ERROR:
            return event not in _ROUTINE_EVENTS and not _ROUTINE_MESSAGE.match(text)
        return False

    def format(self, record: Any) -> str:
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_ERROR:
            return self._failure(record)
        if event == LogEvent.PROGRESS:
            line = f"[{record.done}/{record.total}] {self._last_finished}"
            return f"{line}\n{self._closing_line()}" if record.done == record.total else line
        text = self._usual.format(record)
        return f"{text}\n{self._closing_line()}" if text.startswith("Nothing to be done") else text

    def _failure(self, record: Any) -> str:
        lines = [f"Failed: {self._messages.get(record.jobid, record.rule_name)}", record.rule_msg]
        # What a cluster job says does not reach this console by itself.
        if record.rule_name == "evolve" and self._workflow.non_local_exec:
            log = Path(record.log[0])
            said = log.read_text("utf-8") if log.exists() else ""
            lines += re.findall(r"error: .*?(?=\n[^\n]* in detail:)", said, re.DOTALL)[:1]
        return "\n".join(filter(None, [*lines, *(f"  see {path}" for path in record.log)]))

    def _closing_line(self) -> str:
        has_page = any(self._page in job.output for job in self._workflow.dag.jobs)
        return f"Open {self._page}" if has_page else "The files are in results/"


def show_progress(workflow: Any, page: str) -> None:
    """Shorten the console's output, and end it with the path of `page` if that was asked for."""
    settings = workflow.output_settings
    if settings.dryrun or settings.verbose or settings.printshellcmds or workflow.remote_exec:
        return
    for handler in logger.handlers:
        if isinstance(handler, ColorizingTextHandler):
            progress = Progress(handler.formatter, workflow, page)
            handler.addFilter(progress)
            handler.setFormatter(progress)

"""Processes that serve many short jobs, which would otherwise each import the same libraries."""

from typing import Any

from loky import get_reusable_executor

from success_rates.workflow.job import job_environment, prepare_process, run_logged

IDLE_SECONDS = 30  # after which a process ends, even if Snakemake was killed
MOST_PROCESSES = 16  # the pool starts all of them at once


class JobError(Exception):
    """A job has failed, and has told the console why."""


def run_in_pool(request_text: str, log_file: str, workflow: Any) -> None:
    """Run a job as `job_command` would. Any of Snakemake's threads may call this."""
    # A safe path keeps a file such as `random.py` in the working folder from replacing a module.
    environment = job_environment() | {"PYTHONSAFEPATH": "1"}
    cores = workflow.resource_settings.local_cores if workflow.non_local_exec else workflow.cores
    pool = get_reusable_executor(
        min(cores, MOST_PROCESSES),
        timeout=IDLE_SECONDS,
        initializer=prepare_process,
        env=environment,
    )
    if not pool.submit(run_logged, request_text, log_file, {}).result():
        raise JobError(f"the job failed: see {log_file}")

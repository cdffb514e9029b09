"""Mends for Snakemake 9 and its Slurm plugin, without which a workflow can wait for ever.

They reach into both packages, so tests/workflow/test_slurm.py tries each of them.
"""

import re
import shlex
import subprocess
from typing import Any

States = dict[str, str]  # by job number


def mend_job_states(workflow: Any) -> None:
    """Make sure that the plugin learns of each job's end. Call this once the executor is known."""
    settings = workflow.executor_settings
    if not hasattr(settings, "status_command"):
        return  # another executor
    import snakemake_executor_plugin_slurm as plugin

    # Snakemake submits a pre-empted job again, so Slurm must not requeue it as well.
    settings.requeue, settings.no_requeue = False, True
    # The plugin prefers sacct wherever it is installed, even on a cluster that keeps no accounts.
    if settings.status_command == "squeue" or not _sacct_works():
        settings.status_command = "squeue"
        plugin.is_query_tool_available = lambda tool: tool != "sacct"
    check, query = plugin.Executor.check_active_jobs, plugin.query_job_status
    awaited: list[str] = []

    def note_and_check(executor: Any, jobs: list[Any]) -> Any:
        awaited[:] = [job.external_jobid for job in jobs]
        return check(executor, jobs)

    async def query_and_mend(command: str, logger: Any) -> tuple[States, float]:
        is_squeue = command.startswith("squeue")
        # Without these flags it omits jobs in hidden partitions, and an array's waiting ones.
        states, seconds = await query(f"{command} --all --array" if is_squeue else command, logger)
        if states is None:  # on which the plugin would forget every job
            logger.warning(f"{command.split()[0]} did not answer, and will be asked again")
            return {}, 0.0
        return understood(states, awaited if is_squeue else []), seconds

    plugin.Executor.check_active_jobs, plugin.query_job_status = note_and_check, query_and_mend


def understood(states: States, ended_unless_listed: list[str]) -> States:
    """The jobs' states in words that the plugin knows. It takes any other for "still running"."""
    # squeue lists a job from its submission until soon after its end. On UNKNOWN, outputs decide.
    known = dict.fromkeys(ended_unless_listed, "UNKNOWN")
    for job, state in states.items():
        word = state.partition(" ")[0]  # sacct says "CANCELLED by 1000"
        known[job] = "CANCELLED" if word == "PREEMPTED" else word
    return known


def take_names_as_typed(workflow: Any) -> None:
    """Snakemake evaluates them as Python, in which `all` is a function and 2024-123 is 1901.

    Call this before the first rule.
    """
    default_resources = workflow.resource_settings._parsed_default_resources
    for key in ("slurm_account", "slurm_partition"):
        typed = default_resources[key].raw if key in default_resources else None
        if isinstance(typed, str) and re.fullmatch(r"[\w.,+-]+", typed):
            default_resources[key] = typed


def _sacct_works() -> bool:
    """Asked as the plugin asks, which needs a database of accounts."""
    from snakemake_executor_plugin_slurm import query_job_status_sacct

    command = shlex.split(query_job_status_sacct("none"))
    return subprocess.run(command, capture_output=True).returncode == 0

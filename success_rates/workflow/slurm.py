"""Mends for Snakemake 9 and its Slurm plugin, without which a workflow can wait for ever.

They reach into both packages, so tests/workflow/test_slurm.py tries each on a real scheduler.
"""

import re
import subprocess
from typing import Any

States = dict[str, str]  # by job number


def mend_job_states(workflow: Any) -> None:
    """Make sure that the plugin learns of each job's end. Call this once the executor is known."""
    if not hasattr(workflow.executor_settings, "status_command"):
        return  # another executor
    import snakemake_executor_plugin_slurm as plugin

    # The plugin picks sacct wherever it is installed, even on a cluster that keeps no accounts.
    if workflow.executor_settings.status_command == "sacct" and not _sacct_works():
        workflow.executor_settings.status_command = "squeue"
    query, seen = plugin.query_job_status, set[str]()

    async def query_and_mend(command: str, logger: Any) -> tuple[States | None, float | None]:
        states, seconds = await query(command, logger)
        if states is None:
            return None, None
        seen.update(states)
        return understood(states, seen if command.startswith("squeue") else set()), seconds

    plugin.query_job_status = query_and_mend


def understood(states: States, seen_before: set[str]) -> States:
    """The jobs' states in words that the plugin knows. It takes any other for "still running"."""
    # squeue forgets a job some minutes after it ends. On UNKNOWN, the job's outputs decide.
    known = dict.fromkeys(seen_before, "UNKNOWN")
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
    return subprocess.run(["sacct", "--noheader", "-X"], capture_output=True).returncode == 0

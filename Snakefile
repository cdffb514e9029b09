# Barrero, R-Moreno and Camacho (2016), from the GP runs to the last figure.
#
#     snakemake --cores N [TARGET ...] [--config scale=0.01]
#
# docs/workflow.md lists the targets and the configuration.

import os
import sys

from snakemake.utils import min_version

from gp_problems.catalogue import PROBLEMS
from success_rates.workflow import layout
from success_rates.workflow.bank_plan import BankPlan, bank_files
from success_rates.workflow.config import load_config
from success_rates.workflow.console import show_progress
from success_rates.workflow.job import job_command
from success_rates.workflow.local_pool import run_in_pool
from success_rates.workflow.shard_plan import ShardPlan
from success_rates.workflow.slurm import mend_job_states, take_names_as_typed

min_version("9.27")


configfile: str(layout.DEFAULTS)


report: "workflow/captions/workflow.rst"


# The files are read again, because Snakemake's own reading drops a repeated key in silence.
try:
    settings = load_config(workflow.overwrite_configfiles, workflow.config_settings.config)
    shard_plan = ShardPlan(settings, lambda: workflow.non_local_exec or workflow.remote_exec)
    bank_plan = BankPlan(settings, shard_plan)
except ValueError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)

PAGE = str(layout.SUMMARY / "summary.html" if settings.is_study else layout.REPORT)
JOB_COMMAND = job_command()

show_progress(workflow, PAGE)
take_names_as_typed(workflow)


onstart:
    mend_job_states(workflow)


rule all:
    input:
        PAGE,


# One job makes all of an entry's banks, so one file stands for them: a missing one, if there is any.
# Snakemake's planning grows with the square of the files asked for.
rule banks:
    input:
        [
            min(bank_files(settings, entry), key=os.path.exists)
            for entry in (settings.entries if settings.is_study else PROBLEMS)
        ],


include: "workflow/rules/banks.smk"
include: "workflow/rules/study.smk" if settings.is_study else "workflow/rules/paper.smk"

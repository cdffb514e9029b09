# Barrero, R-Moreno and Camacho (2016), from the GP runs to the last figure.
#
#     snakemake --cores N [TARGET ...] [--config scale=0.01]
#
# docs/workflow.md lists the targets and the configuration.

import sys

from snakemake.utils import min_version

from gp_problems.catalogue import PROBLEMS
from success_rates.workflow import requests
from success_rates.workflow.bank_plan import BankPlan
from success_rates.workflow.config import load_config
from success_rates.workflow.job import python_command
from success_rates.workflow.layout import use_the_papers_packages

min_version("9.27")


configfile: workflow.basedir + "/workflow/config.yaml"


report: "workflow/captions/workflow.rst"


try:
    settings = load_config(config, workflow.overwrite_configfiles)
    bank_plan = BankPlan(settings)
except ValueError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)

PYTHON = python_command()
JOB = f"{PYTHON} -m success_rates.workflow.job"
MAIN_BANKS = list(settings.orders if settings.is_study else PROBLEMS)
if not settings.is_study:
    use_the_papers_packages()


rule all:
    input:
        "results/summary/summary.csv" if settings.is_study else "results/report.html",


rule banks:
    input:
        expand("results/banks/{experiment}.parquet", experiment=MAIN_BANKS),


include: "workflow/rules/banks.smk"
include: "workflow/rules/study.smk" if settings.is_study else "workflow/rules/paper.smk"

"""Rough costs of evolving, to size jobs and ask a scheduler for enough. No result uses them."""

import math
from collections.abc import Sequence

from gp_problems import catalogue
from success_rates.experiments.planned_banks import PlannedBank
from success_rates.workflow.config import Config

USERS_PROGRAM_SECONDS = 10
USERS_PROGRAM_MEGABYTES = 2000
SNAKEMAKE_MEGABYTES = 500  # a cluster job runs two Snakemake processes beside the worker

# Short jobs keep all of a machine's cores busy to the end. On a cluster each waits in a queue.
LOCAL_JOB_MINUTES = {"compiled": 1, "deap": 10}
CLUSTER_JOB_MINUTES = {"compiled": 10, "deap": 120}
USUAL_MOST_SHARDS = 1000  # of one bank: beyond it, shards grow instead
LONGEST_REQUEST_MINUTES = 240  # which most partitions allow. Further jobs go on from the shards
STARTING_MINUTES = 5  # for a cluster job to start, compile, and store its last runs
SECONDS_WORTH_A_CORE = 10  # of work, for which a process is started


def seconds(bank: PlannedBank, engine: str, shard: range | None = None) -> float:
    """The time for one shard, or else for the most runs that the bank can take."""
    return (len(shard) if shard else bank.longest) * seconds_per_run(bank, engine)


def seconds_per_run(bank: PlannedBank, engine: str) -> float:
    experiment = bank.experiment
    if bank.seconds_per_run or not experiment.is_built_in:
        return bank.seconds_per_run or experiment.timeout or USERS_PROGRAM_SECONDS
    return catalogue.seconds_per_run(experiment.problem, experiment.engine_settings(), engine)


def job_seconds(config: Config, on_cluster: bool) -> float:
    """How long a job should last."""
    usual = (CLUSTER_JOB_MINUTES if on_cluster else LOCAL_JOB_MINUTES)[config.engine]
    return 60 * (config.shard_minutes or usual)


def shard_size(bank: PlannedBank, config: Config, on_cluster: bool) -> int:
    if config.shard_size:
        return config.shard_size
    fitting = job_seconds(config, on_cluster) / seconds_per_run(bank, config.engine)
    # One significant digit gives the shards round names.
    size = int(float(f"{fitting:.1g}"))
    return max(1, size, math.ceil(bank.longest / USUAL_MOST_SHARDS))


def minutes_to_ask_for(
    banks: Sequence[PlannedBank],
    shard: range | None,
    repeated: Sequence[PlannedBank],  # a stored run of one of these is made again, as a check
    config: Config,
    attempt: int,
) -> int:
    """Three times the estimate, as a node may be slower, but for no run more than its time limit.

    The request is capped, unless the check and one more run would then not fit.
    """

    def slowest(bank: PlannedBank) -> float:
        return bank.experiment.timeout or 3 * seconds_per_run(bank, config.engine)

    def allowed(bank: PlannedBank) -> float:
        runs = len(shard) if shard else bank.longest
        return runs * min(slowest(bank), 3 * seconds_per_run(bank, config.engine))

    def minutes(work: float) -> int:
        return STARTING_MINUTES + math.ceil((work + max(map(slowest, repeated), default=0)) / 60)

    most = max(LONGEST_REQUEST_MINUTES, minutes(3 * job_seconds(config, on_cluster=True)))
    least = minutes(max(map(slowest, banks), default=0))
    return max(attempt * least, min(attempt * minutes(sum(map(allowed, banks))), most))


def megabytes_to_ask_for(bank: PlannedBank, workers: int) -> int:
    experiment = bank.experiment
    if not experiment.is_built_in:
        return SNAKEMAKE_MEGABYTES + workers * USERS_PROGRAM_MEGABYTES
    worker = catalogue.megabytes(experiment.problem, experiment.engine_settings())
    return SNAKEMAKE_MEGABYTES + workers * 100 * math.ceil(worker / 100)

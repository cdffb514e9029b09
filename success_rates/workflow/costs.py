"""Rough costs of evolving, to size shards and ask a scheduler for enough. No result uses them."""

import math

from gp_problems.catalogue import recorded_settings
from success_rates.workflow.config import Config, Order

# For one run at the paper's settings, on a recent processor. See docs/benchmarks.md.
SECONDS_PER_RUN: dict[str, dict[str, float]] = {
    "compiled": {"ant": 0.016, "multiplexer": 0.0012, "parity": 0.05, "regression": 0.008},
    "deap": {"ant": 15, "multiplexer": 4, "parity": 300, "regression": 4},
}
OWN_FUNCTION_SECONDS = 10
LENGTHENING = ("steps", "points", "tournament_size", "max_depth")
WORKER_MEGABYTES = 500
OWN_FUNCTION_MEGABYTES = 2000

# Short at home, where an interruption loses the shards in progress; long where each one queues.
LOCAL_SHARD_MINUTES = {"compiled": 1, "deap": 10}
CLUSTER_SHARD_MINUTES = {"compiled": 10, "deap": 120}
USUAL_MOST_SHARDS = 1000  # of one bank: beyond it, shards grow instead


def seconds_per_run(order: Order, engine: str) -> float:
    experiment = order.experiment
    if order.seconds_per_run or experiment.is_own_function:
        return order.seconds_per_run or OWN_FUNCTION_SECONDS
    # Trees grow with the generations, so each one costs more than the last.
    work = _relative(order, "population") * _relative(order, "generations") ** 1.5
    longer = max(1, *(_relative(order, key) for key in LENGTHENING))
    return SECONDS_PER_RUN[engine][experiment.problem] * work * longer


def shard_size(order: Order, config: Config, on_cluster: bool) -> int:
    if config.shard_size:
        return config.shard_size
    usual = (CLUSTER_SHARD_MINUTES if on_cluster else LOCAL_SHARD_MINUTES)[config.engine]
    fitting = 60 * (config.shard_minutes or usual) / seconds_per_run(order, config.engine)
    # One significant digit gives the shards round names.
    size = int(float(f"{fitting:.1g}"))
    return max(1, size, math.ceil(order.runs / USUAL_MOST_SHARDS))


def minutes(order: Order, engine: str, runs: int) -> int:
    """Three times the estimate, as a node may be slower, and time to start and compile."""
    return 5 + math.ceil(3 * runs * seconds_per_run(order, engine) / 60)


def megabytes(order: Order) -> int:
    if order.experiment.is_own_function:
        return OWN_FUNCTION_MEGABYTES
    trees = math.prod(_relative(order, key) for key in ("population", "generations", "points"))
    return math.ceil(WORKER_MEGABYTES * (1 + max(0, trees - 1) / 10))


def _relative(order: Order, setting: str) -> float:
    """A setting against the paper's value. One is added to each, as generations can be 0."""
    paper = recorded_settings(order.experiment.problem, {}).get(setting, 0)
    return (order.experiment.settings.get(setting, 0) + 1) / (paper + 1)

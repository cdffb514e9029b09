"""Evolve runs into a table."""

from collections.abc import Iterable
from itertools import islice

import pyarrow as pa

from success_rates.banks.format import Bank, schema_of
from success_rates.banks.provenance import evolved_here
from success_rates.experiments.experiment import Experiment

BATCH = 1000  # records are kept as Python objects, which are bulky, only this many at a time


def evolve_runs(experiment: Experiment, runs: Iterable[int], engine: str = "compiled") -> Bank:
    """Evolve the runs with the given numbers."""
    runner, schema = experiment.runner(engine), schema_of(experiment.history)
    rows = ({"run": run, **vars(runner(run))} for run in runs)
    batches = []
    while batch := list(islice(rows, BATCH)):
        batches.append(pa.RecordBatch.from_pylist(batch, schema))
    made_by = experiment.problem if experiment.is_own_function else engine
    return Bank(pa.Table.from_batches(batches, schema), experiment.identity | evolved_here(made_by))

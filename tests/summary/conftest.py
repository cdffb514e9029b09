from pathlib import Path

import pandas as pd
import pytest

import success_rates as sr

ROOT = Path(__file__).parents[2]


@pytest.fixture
def two_variants():
    def two_variants(**options):
        path = ROOT / "examples/logs/two_variants_long.csv"
        return sr.summarize(path, by="variant", target=0, **options)

    return two_variants


@pytest.fixture
def of_counts():
    """A summary of rows that hold the values of the columns `by`, the successes and the runs."""

    def of_counts(rows, by=("problem", "algorithm"), **options):
        frame = pd.DataFrame(rows, columns=[*by, "successes", "runs"])
        return sr.summarize(frame, by=by, **options)

    return of_counts


@pytest.fixture(scope="session")
def ioh():
    return sr.summarize(ROOT / "examples/logs/ioh", within="function", targets=[1e-2, 1e-8])

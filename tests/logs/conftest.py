from pathlib import Path

import pytest

from success_rates.logs.study import read_study


@pytest.fixture
def samples():
    return Path(__file__).parents[1] / "samples"


@pytest.fixture
def write(tmp_path):
    def write(text, name="runs.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def counts():
    def counts(paths, **options):
        groups = read_study(paths, **options).groups
        return {group.name: (group.successes, group.runs) for group in groups}

    return counts

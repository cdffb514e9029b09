import csv
import io
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from success_rates.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share slow fixtures go to one worker, and the slowest tests start first."""
    for item in items:
        folder = item.path.parent.name
        group = folder if folder == "figures" else f"{folder}/{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: item.path.parent.name not in ("workflow", "gp_problems"))


@pytest.fixture(autouse=True)
def own_modules_forgotten(tmp_path_factory):
    """Many tests write a `mine.py`, and none may meet the one that an earlier test imported."""
    loaded, scratch = sys.modules.copy(), str(tmp_path_factory.getbasetemp())
    yield
    for name in sys.modules.keys() - loaded.keys():
        if scratch in str(getattr(sys.modules[name], "__dict__", {}).get("__spec__")):
            del sys.modules[name]
    sys.modules.update(loaded)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def command(monkeypatch, capsys):
    """Call `success-rates` with these arguments, in this process."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["success-rates", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code, *capsys.readouterr())

    return command

import csv
import io
import sys
from typing import NamedTuple

import pytest

from success_rates.cli import main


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

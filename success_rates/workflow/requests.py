"""What a job is asked to do, and whether its outputs were made for that very request.

Snakemake forgets a job's parameters with its `.snakemake` folder. So each job leaves its request
beside the results, and planning compares with that. Planning itself writes nothing in `results/`.
"""

import json
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from success_rates.workflow.layout import REQUESTS


@dataclass(frozen=True)
class Request:
    """A call of the function `job` with `arguments`, which decide its outputs."""

    job: str  # as module.function
    arguments: dict[str, Any]
    record_as: str | None = None  # the name under which the finished job leaves its request

    @property
    def text(self) -> str:
        return json.dumps(vars(self))

    @property
    def record(self) -> Path:
        return REQUESTS / f"{self.record_as}.json"

    def inputs(self, _wildcards: Any = None) -> list[str]:
        """An input function that outdates the job's outputs if they answer another request."""
        is_answered = self.record.exists() and self.record.read_bytes() == self.text.encode()
        return [] if is_answered else [newest_file()]


@cache
def newest_file() -> str:
    """A file newer than every result. As a rule's input, it makes Snakemake run the job again."""
    path = Path(".snakemake", "changed-configuration")
    path.parent.mkdir(exist_ok=True)
    path.write_text(uuid.uuid4().hex)  # Snakemake overlooks a newer file with the same content
    return str(path)

"""What a job is asked to do, as JSON."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from success_rates.workflow.layout import REQUESTS


def encode(**arguments: Any) -> str:
    return json.dumps(arguments, default=asdict, sort_keys=True)


def on_file(name: str, request: str) -> Callable[[Any], str]:
    """An input function for a file that holds `request` and is rewritten only when that changes.

    Snakemake forgets a job's params with its `.snakemake` folder. With this file among its inputs,
    an output made under other settings is out of date regardless.
    """

    def path_of_request(_wildcards: Any) -> str:
        path = REQUESTS / f"{name}.json"
        if not path.exists() or path.read_text(encoding="utf-8") != request:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(request, encoding="utf-8")
        return str(path)

    return path_of_request

"""Where the workflow's own files are, and where it puts its results."""

import sys
from pathlib import Path
from types import ModuleType

CODE = Path(__file__).resolve().parents[2]  # the folder that holds the packages
# A wheel carries the workflow and the paper's code and data inside the package.
_BUNDLE = CODE / "success_rates" / "bundle"
HOME = _BUNDLE if _BUNDLE.is_dir() else CODE
PAPER_PACKAGES = ("analysis", "figures")

DEFAULTS = HOME / "workflow" / "config.yaml"
SCHEMA = HOME / "workflow" / "config.schema.yaml"
ARCHIVE = HOME / "data" / "banks"
PRINTED_VALUES = HOME / "data" / "paper"

RESULTS = Path("results")
SHARDS = RESULTS / "shards"
REQUESTS = RESULTS / ".requests"
RECEIPTS = RESULTS / ".receipts"
REPORT = RESULTS / "report.html"
SUMMARY = RESULTS / "summary"


def bank_path(name: str) -> Path:
    return RESULTS / "banks" / f"{name}.parquet"


def use_the_papers_packages() -> None:
    """In this process, let `analysis` and `figures` mean ours, whatever else has those names."""
    for name in PAPER_PACKAGES:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(HOME / name)]

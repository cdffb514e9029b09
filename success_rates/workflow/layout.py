"""Where the workflow's own files are, and where it puts its results."""

from pathlib import Path

CODE = Path(__file__).resolve().parents[2]  # the folder that holds the packages
# A wheel carries the Snakefile, workflow/, profiles/ and data/ inside the package.
_BUNDLE = CODE / "success_rates" / "bundle"
HOME = _BUNDLE if _BUNDLE.is_dir() else CODE

SCHEMA = HOME / "workflow" / "config.schema.yaml"
ARCHIVE = HOME / "data" / "banks"
PRINTED_VALUES = HOME / "data" / "paper"

RESULTS = Path("results")
SHARDS = RESULTS / "shards"
REQUESTS = RESULTS / ".requests"
RECEIPTS = RESULTS / ".receipts"


def bank_path(experiment: str) -> Path:
    return RESULTS / "banks" / f"{experiment}.parquet"

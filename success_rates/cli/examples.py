"""The command `examples`."""

import shutil
import stat
from pathlib import Path

from success_rates.workflow.layout import HOME

FOLDER = "examples"


def examples() -> None:
    """Copy the manual's examples into a new folder examples/, to run and to edit."""
    if Path(FOLDER).exists():
        raise ValueError(f"{FOLDER} exists already: rename it, or go to another folder")
    # Only the contents are copied, since an installed package may be read-only.
    for source in (HOME / FOLDER).rglob("*"):
        if source.is_file() and "__pycache__" not in source.parts:
            copy = source.relative_to(HOME)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            if source.suffix == ".sh":
                copy.chmod(copy.stat().st_mode | stat.S_IXUSR)
    print(f"The examples are in {FOLDER}/")

"""Refuse to join runs that loaded different versions of a package or a project's module."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from success_rates.banks.format import BankError

AFRESH = (
    "To start afresh and keep the old runs, give another --out (in Python another `out`, in a "
    "study a new `version`)."
)


class ChangedError(BankError):
    """Runs that would be joined are not of one version of the user's code."""


def declaring_harmless(changes: list[str]) -> str:
    flags = shlex.join(word for change in changes for word in ("--harmless", change))
    return (
        f"add {flags} (in Python harmless={changes}, in a study `harmless: {json.dumps(changes)}`)"
    )


class Versions:
    """What the runs of one piece of user code have loaded, going by their files' metadata.

    Raises unless each name has one version, apart from those declared harmless as "name==version".
    """

    def __init__(self, stored: Iterable[Mapping[str, Any]], harmless: Iterable[str]) -> None:
        self.seen: dict[str, dict[str, str]] = {}  # by name and version: a bank that loaded it
        self.harmless = set(harmless)
        for metadata in stored:
            self.harmless.update(metadata.get("harmless", ()))
            for name, versions in metadata.get("loaded", {}).items():
                for version in versions.split(", "):
                    self.seen.setdefault(name, {}).setdefault(version, metadata["experiment"])
        differing = []
        for name, banks in self.seen.items():
            counted = [version for version in banks if f"{name}=={version}" not in self.harmless]
            differing += [(name, counted[0], new, f"in {banks[new]}") for new in counted[1:]]
        self._refuse(differing)

    def admit(self, loaded: Mapping[str, str], bank: str) -> None:
        """Take note of what a new run has loaded, or would load. Raises if that has changed."""
        differing = []
        for name, version in loaded.items():
            known = self.seen.setdefault(name, {version: bank})
            if version not in known and f"{name}=={version}" not in self.harmless:
                differing.append((name, next(iter(known)), version, "now"))
        self._refuse(differing)

    def _refuse(self, differing: Sequence[tuple[str, str, str, str]]) -> None:
        if not differing:
            return
        lines = "".join(
            f"  {name}: {old} in the stored runs of {self.seen[name][old]}, but {new} {where}\n"
            for name, old, new, where in differing
        )
        remedy = declaring_harmless([f"{name}=={new}" for name, _, new, _ in differing])
        raise ChangedError(
            "runs of different versions cannot be joined, and what these load has changed:\n"
            f"{lines}{AFRESH}\nIf the change cannot alter a run, repeat the command for the newer "
            f"runs, and {remedy}."
        )


def check_one_version(banks: Iterable[Mapping[str, Any]], harmless: Sequence[str] = ()) -> None:
    """Compare finished banks, given by their metadata, which were made apart from one another."""
    by_code = defaultdict(list)
    for metadata in banks:
        by_code[metadata["protocol"]].append(metadata)
    for stored in by_code.values():
        Versions(stored, harmless)

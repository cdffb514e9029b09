"""Refuse to join runs that loaded different versions of a package or a project's module."""

import json
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from success_rates.banks.format import BankError

MOST_SHOWN = 10  # differences, in one message


class ChangedError(BankError):
    """Runs that would be joined are not of one version of the user's code."""


class Remedies(NamedTuple):
    """What a refusal tells the user to do, which is spelt otherwise in a study than in a call."""

    afresh: str
    harmless: Callable[[list[str]], str]
    unrepeatable: str


IN_A_STUDY = Remedies(
    "rename the folder results, or give the study's entry a new `version`",
    lambda versions: f"give the study's entry `harmless: {json.dumps(versions)}`",
    "give the study's entry `repeatable: false`",
)
IN_A_CALL = Remedies(
    "give another --out (in Python, another `out`)",
    lambda versions: (
        f"add {shlex.join(word for version in versions for word in ('--harmless', version))} "
        f"(in Python, harmless={versions})"
    ),
    "add --not-repeatable (in Python, repeatable=False)",
)
IN_A_SUMMARY = IN_A_CALL._replace(
    afresh="make the older bank again with another --out",
    harmless=lambda versions: f"repeat the newer bank's `run`, and {IN_A_CALL.harmless(versions)}",
)


class Versions:
    """What the runs of one piece of user code have loaded, going by their files' metadata.

    Each name has one version, apart from those that are declared harmless, as "name==version".
    """

    def __init__(
        self, stored: Iterable[Mapping[str, Any]], harmless: Iterable[str], remedies: Remedies
    ) -> None:
        self.seen: dict[str, dict[str, str]] = {}  # by name and version: a bank that loaded it
        self._harmless, self._remedies = set(harmless), remedies
        self._admitted: Mapping[str, str] = {}
        for metadata in stored:
            self._harmless.update(metadata.get("harmless", ()))
            for name, versions in metadata.get("loaded", {}).items():
                for version in versions.split(", "):
                    self.seen.setdefault(name, {}).setdefault(version, metadata["experiment"])

    def check_stored(self) -> None:
        differing = []
        for name, versions in self.seen.items():
            counted = [version for version in versions if not self._is_harmless(name, version)]
            differing += [(name, counted[0], v, f"in {versions[v]}") for v in counted[1:]]
        self._refuse(differing)

    def admit(self, loaded: Mapping[str, str], bank: str) -> None:
        """Take note of what a new run has loaded, or would load. Raises if that has changed."""
        if loaded is self._admitted:  # as it is for most runs
            return
        self._admitted, differing = loaded, []
        for name, version in loaded.items():
            known = self.seen.setdefault(name, {version: bank})
            if version not in known and not self._is_harmless(name, version):
                differing.append((name, next(iter(known)), version, "now"))
        self._refuse(differing)

    def _is_harmless(self, name: str, version: str) -> bool:
        return f"{name}=={version}" in self._harmless

    def _refuse(self, differing: Sequence[tuple[str, str, str, str]]) -> None:
        if not differing:
            return
        lines = [
            f"  {name}: {old} in the stored runs of {self.seen[name][old]}, but {new} {where}"
            for name, old, new, where in differing[:MOST_SHOWN]
        ]
        if len(differing) > MOST_SHOWN:
            lines.append(f"  and {len(differing) - MOST_SHOWN:,} more")
        declared = [f"{name}=={new}" for name, _, new, _ in differing]
        raise ChangedError(
            "runs of different versions cannot be joined, and what these load has changed:\n"
            + "\n".join(lines)
            + f"\nTo start afresh and keep the old runs, {self._remedies.afresh}."
            + f"\nIf the change cannot alter a run, {self._remedies.harmless(declared)}."
        )


def check_one_version(
    banks: Iterable[Mapping[str, Any]],
    harmless: Sequence[str] = (),
    remedies: Remedies = IN_A_STUDY,
) -> None:
    """Compare finished banks, given by their metadata, which were made apart from one another."""
    by_code = defaultdict(list)
    for metadata in banks:
        by_code[metadata["protocol"]].append(metadata)
    for stored in by_code.values():
        Versions(stored, harmless, remedies).check_stored()

"""Where the runs came from, how they were checked, and which code wrote the report."""

import hashlib
import platform
import subprocess
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

import pandas as pd

from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import UNALTERED, departures, in_words
from figures.sources import Sources
from figures.targets import LONG_PARITY_BANK, OLSON_BANKS, PARAMETER_GRIDS, VARIANT_BANKS
from success_rates import __version__
from success_rates.banks.format import Bank
from success_rates.render.markup import PrintedTable
from success_rates.wording import count, listing
from success_rates.workflow import layout

PACKAGES = ("numpy", "scipy", "pandas", "matplotlib", "snakemake")


def release(home: Path = layout.HOME) -> str:
    """The version and, where `home` is a checkout, the commit."""
    name = f"success-rates {__version__}"
    # Without this check, git would answer for any repository that holds the installed package.
    if not (home / ".git").exists():
        return f"{name} (not from a git checkout, so its commit is unknown)"
    try:
        commit, changes = (
            subprocess.check_output(["git", *words], cwd=home, text=True, stderr=subprocess.DEVNULL)
            for words in (["rev-parse", "HEAD"], ["status", "--porcelain", "--untracked-files=no"])
        )
    except (OSError, subprocess.CalledProcessError):
        return f"{name} (git could not tell its commit)"
    return f"{name}, commit {commit[:12]}{' with uncommitted changes' if changes else ''}"


def origins(banks: Mapping[str, Bank]) -> str:
    """How many runs were evolved, and how many came from the archive after what check."""
    archived, evolved = _by_origin(banks.values())
    sentences = []
    if archived:
        check = _checks(archived)
        sentences.append(
            "The archive is a set of banks that we evolved earlier and ship with the code, to "
            f"spare you the wait. It gave this page {count(_runs(archived), 'different run')}. As "
            f"a check, {check['replayed']:,} of these were evolved again, and "
            f"{_identical(check, '')} came out identical."
        )
        if check["deap_replayed"]:
            sentences.append(
                f"Of {check['deap_replayed']:,} that were repeated on DEAP, "
                f"{_identical(check, 'deap_')} did."
            )
        if check.filter(like="identical").sum() < check.filter(like="replayed").sum():
            sentences.append("Regression runs can differ on a platform that rounds otherwise.")
    if evolved:
        sentences.append(f"The workflow evolved banks of {count(_runs(evolved), 'run')} in all.")
    return " ".join(sentences)


def bank_table(sources: Sources) -> PrintedTable:
    """A row for each experiment, with the cells of a grid together."""
    rows = []
    for name, banks in sources.experiments().items():
        archived, evolved = _by_origin(banks)
        origin = listing(["archive"] * bool(archived) + ["evolved"] * bool(evolved))
        check = _checks(archived)
        replays = [
            f"{check[f'{engine}identical']:,} of {replayed:,}"
            if (replayed := check.get(f"{engine}replayed"))
            else "not checked" * bool(archived)
            for engine in ("", "deap_")
        ]
        rows.append(
            [_description(name, banks), origin, _made_by(banks), f"{_runs(banks):,}", *replays]
        )
    return PrintedTable(
        ["Experiment", "Origin", "Version", "Runs", "compiled engine", "DEAP"],
        rows,
        text_columns=2,
        groups=[("", 4), ("Identical when evolved again", 2)],
    )


def software(banks: Mapping[str, Bank]) -> dict[str, str]:
    """What evolved the runs, and what made everything else."""
    about = [bank.metadata for bank in banks.values()]
    versions: dict[str, set[str]] = {}
    for one in about:
        for package, used in one["versions"].items():
            versions.setdefault(package, set()).update(used.split(", "))
    del versions["success-rates"]  # `bank_table` gives it for each experiment
    evolved_with = [(package, " or ".join(sorted(used))) for package, used in versions.items()]
    # After the comma, a platform has a digest that is only for the archive's check.
    systems = {name.partition(",")[0] for one in about for name in one["platforms"]}
    drawn_with = [("python", platform.python_version()), *((p, version(p)) for p in PACKAGES)]
    return {
        "seeds": listing(sorted({one["seed"] for one in about})),
        "engines": listing(sorted({name for one in about for name in one["engines"]})),
        "systems": listing(sorted(systems)),
        "evolved_with": ", ".join(map(" ".join, sorted(evolved_with))),
        "drawn_with": ", ".join(map(" ".join, drawn_with)),
    }


def checksums(sources: Sources) -> dict[str, str]:
    """The SHA-256 of each bank's file, by its path in the results folder."""
    files = (layout.bank_path(name).relative_to(layout.RESULTS) for name in sources.banks)
    return {
        file.as_posix(): hashlib.sha256((sources.results / file).read_bytes()).hexdigest()
        for file in files
    }


def _description(name: str, banks: list[Bank]) -> str:
    problem = banks[0].metadata["problem"]
    if name in PARAMETER_GRIDS:
        return f"{PROBLEM_NAMES[PARAMETER_GRIDS[name]]}, grid of {count(len(banks), 'setting')}"
    if name in OLSON_BANKS:
        return f"Olson's figures, algorithm {name[-1].upper()}"
    if name == LONG_PARITY_BANK:
        return f"{PROBLEM_NAMES['parity']}, with further runs"
    if name not in {*PROBLEM_NAMES, *VARIANT_BANKS} or problem not in PROBLEM_NAMES:
        return name
    altered = departures(problem, banks[0].metadata["settings"])
    return PROBLEM_NAMES[problem] + ("" if altered == UNALTERED else f", {in_words(altered)}")


def _made_by(banks: list[Bank]) -> str:
    """The versions of success-rates that evolved these runs."""
    recorded = (bank.metadata["versions"]["success-rates"].split(", ") for bank in banks)
    return ", ".join(sorted(set().union(*recorded)))


def _by_origin(banks: Iterable[Bank]) -> tuple[list[Bank], list[Bank]]:
    archived: list[Bank] = []
    evolved: list[Bank] = []
    for bank in banks:
        (archived if bank.metadata["origin"] == "archive" else evolved).append(bank)
    return archived, evolved


def _checks(archived: list[Bank]) -> "pd.Series[int]":
    return pd.DataFrame([bank.metadata["archive_check"] for bank in archived]).sum()


def _identical(check: "pd.Series[int]", engine: str) -> str:
    identical = check[f"{engine}identical"]
    return "all" if identical == check[f"{engine}replayed"] else f"{identical:,}"


def _runs(banks: Iterable[Bank]) -> int:
    """A bank that continues another has the same identity, and holds that one's runs too."""
    longest = {repr(bank.identity): bank.runs for bank in sorted(banks, key=attrgetter("runs"))}
    return sum(longest.values())

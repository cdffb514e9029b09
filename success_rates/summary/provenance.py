"""What a reader needs to check a summary: its subject, its inputs, and how to make it again."""

import hashlib
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import success_rates
from success_rates.experiments.command import PREFIX
from success_rates.logs.options import flag
from success_rates.render.phrases import criterion_note
from success_rates.summary.results import Results
from success_rates.wording import count, listing, some

_WITH_COMMAS = ("targets", "names", "pass_at")  # other options are repeated for each value


class Inputs:
    """The sources as they were given, and the state of their files when they were read."""

    def __init__(self, sources: Sequence[Any], files: Sequence[Path]) -> None:
        self.paths = [source for source in sources if isinstance(source, Path)]
        self._in_code = [
            repr(str(source)) if isinstance(source, Path) else f"<{type(source).__name__}>"
            for source in sources
        ]
        self._stamps = {file: _stamp(file) for file in files if file.is_file()}

    def command(self, options: dict[str, Any], folder: Path) -> str:
        """The command that writes the same files, or the call if a source was no file."""
        if len(self.paths) < len(self._in_code):
            source = ", ".join(self._in_code)
            source = source if len(self._in_code) == 1 else f"[{source}]"
            keywords = "".join(f", {name}={value!r}" for name, value in options.items())
            return f"sr.summarize({source}{keywords}).write({str(folder)!r})"
        words = ["success-rates", "summarize", *map(str, self.paths)]
        for name, given in options.items():
            values = given if isinstance(given, tuple) else (given,)
            texts = [repr(v).removesuffix(".0") if isinstance(v, float) else str(v) for v in values]
            for text in [",".join(texts)] if name in _WITH_COMMAS else texts:
                words += [flag(name)] if given is True else [flag(name), text]
        return shlex.join([*words, "--out", str(folder)])

    def checksums(self) -> list[tuple[str, Path]]:
        """Each file's SHA-256."""
        lines = []
        for file, stamp in self._stamps.items():
            digest = "(changed since it was read)"
            if file.is_file() and _stamp(file) == stamp:
                with file.open("rb") as content:
                    digest = hashlib.file_digest(content, "sha256").hexdigest()
            lines.append((digest, file))
        return lines


def title(results: Results) -> str:
    roles = results.roles
    names = roles.label.unique().tolist()
    subject = listing(names) if len(names) < 3 else roles.algorithms_in_words
    problems = roles.problem_label.nunique()
    fixed = [roles.keys[name][0] for name in roles.within if name not in roles.varying]
    places = sorted({*map(_problem, results.banks)}) or fixed
    if problems > 1:
        subject += f", across {count(problems, roles.problem_noun)}"
    elif places and places != sorted(names):
        subject += f" on {some(places)}"
    return f"Success of {subject}{f', where {filters(results)}' * bool(results.options.where)}"


def overview(results: Results) -> str:
    """The runs and groups are counted once, however many targets judge them."""
    groups = results.table.groups.groupby(results.roles.name)["runs"].first()
    text = f"{count(int(groups.sum()), 'run')} in {count(len(groups), 'group')}"
    if len(results.table.targets) > 1:
        text += f", each judged at {len(results.table.targets)} targets"
    if (tasks := results.table.tasks) is not None:
        text += f", as trials of {count(tasks['task'].nunique(), 'task')}"
    elif results.pairing.column:
        text += f", paired by {results.pairing.column}"
    parts = [f"{text}.", _budget_note(results), success_note(results), stopping_note(results)]
    return " ".join(filter(None, parts))


def facts(results: Results) -> dict[str, str]:
    found = {"Version": f"success-rates {success_rates.__version__}"}
    for problem in dict.fromkeys(bank["problem"] for bank in results.banks):
        # A bank leaves out some settings while they have their defaults, but not a grid's levels.
        chosen = [
            bank["settings"] | bank.get("cell", {}).get("levels", {})
            for bank in results.banks
            if bank["problem"] == problem
        ]
        settings = []
        for name in dict.fromkeys(name for one in chosen for name in one):
            values = dict.fromkeys(str(one.get(name, "the default")) for one in chosen)
            settings.append(f"{name} = {some(list(values))}")
        found[f"Settings of {problem}"] = "; ".join(settings) or "None"
    return found


def stopping_note(results: Results) -> str:
    """For each table's file, since every one rests on the runs that the rule allowed."""
    if results.pairing.anytime:
        cause = "A race stopped the runs" if results.pairing.is_raced else "Runs stopped at will"
        return f"{cause}, so only intervals that hold at any time are given."
    widths = {bank["stopping"]["half_width"] for bank in results.banks if "stopping" in bank}
    if not widths:
        return ""
    goal = " or ".join(f"±{width:g}" for width in sorted(widths))
    return f"Runs were added until a rate was known to {goal}, and comparisons allow for that."


def success_note(results: Results) -> str:
    """What counts as a success, and the failures of a special kind."""
    groups = results.table.groups
    if results.races and results.options.redefines_success:
        raced = results.rates.loc[results.decision.index]
        note = criterion_note(raced).replace("A run", "In the race, a run", 1)
    elif not groups["banks"].all() or results.options.redefines_success:
        note = criterion_note(results.rates)
    else:
        meanings: dict[str, dict[str, None]] = {}
        for bank in results.banks:
            meanings.setdefault(_meaning_of_success(bank), {})[_problem(bank)] = None
        note = " ".join(
            f"A run{f' of {some(list(names))}' * (len(meanings) > 1)} succeeds if {way}."
            for way, names in meanings.items()
        )
    kinds = {"nan_runs": "with a NaN or missing fitness", "timed_out": "that timed out"}
    counts = groups.loc[results.at_hardest_target, list(kinds)].sum()
    found = [
        f"{count(counts[kind], 'run')} {words}" for kind, words in kinds.items() if counts[kind]
    ]
    return f"{note} The failures include {listing(found)}." if found else note


def filters(results: Results) -> str:
    conditions = results.options.conditions.items()
    return " and ".join(f"{column} is {' or '.join(values)}" for column, values in conditions)


def _problem(bank: dict[str, Any]) -> str:
    return bank["problem"].removeprefix(PREFIX)


def _meaning_of_success(bank: dict[str, Any]) -> str:
    if command := bank.get("command"):
        pattern, limit = command.get("success"), command.get("timeout")
        text = f"its output matches {pattern}" if pattern else "the command reports a success"
        return text + (f", within {limit:g} s" if limit else "")
    if ":" in bank["problem"]:  # module:function
        return "its function reports a success"
    tolerance = bank["settings"].get("tolerance")
    return f"it finds a program with an error of {f'at most {tolerance}' if tolerance else 0}"


def _budget_note(results: Results) -> str:
    table = results.table
    for column, unit in (
        ("budget_evaluations", table.cost_unit),
        ("budget_generations", "generations"),
    ):
        if (budgets := table.groups[column]).notna().all():
            span = dict.fromkeys(f"{budget:,.15g}" for budget in (budgets.min(), budgets.max()))
            return f"Each run has a budget of {' to '.join(span)} {unit}."
    return ""


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns

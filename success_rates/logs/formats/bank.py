"""Our own banks, each of which is a group named after its experiment."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from success_rates.banks.columns import COLUMNS, HISTORY_COLUMN, TRACE
from success_rates.banks.format import Bank, is_bank
from success_rates.logs.columns import read_labels
from success_rates.logs.judging import Rule
from success_rates.logs.log import ALLOW, UNITS, Declared, Log, differences, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import Sheet, plain
from success_rates.tables.text import Origin
from success_rates.wording import MISSING, count

_STOPPED = (
    "It stopped at its own success, and had no chance to meet a stricter target",
    f"run it again to that target, {ALLOW}",
)


def is_bank_file(path: Path) -> bool:
    """A file with a bank's columns is one even without its metadata, and is refused as damaged."""
    if path.suffix.lower() != ".parquet":
        return False
    return is_bank(path) or set(pq.read_schema(path).names) - set(HISTORY_COLUMN) == set(COLUMNS)


def bank_parsers(banks: list[tuple[Origin, Bank]]) -> dict[str, Callable[[SummaryOptions], Log]]:
    """By the name of each origin. Banks' names, seeds and clocks depend on one another."""
    banks = _with_shared_seeds(banks)
    parsers: dict[str, Callable[[SummaryOptions], Log]] = {}
    spelled = _spellings([_settings(bank) for _, bank in banks])
    names = _names([bank for _, bank in banks])
    clock = "seconds" if all(_has_only_seconds(bank) for _, bank in banks) else "evaluations"
    for (origin, bank), name, settings in zip(banks, names, spelled, strict=True):
        about, table = bank.metadata, bank.table
        facts = {"experiment": name, "grid": about.get("cell", {}).get("grid", about["experiment"])}
        facts |= {key: str(fact) for key, fact in (_facts(bank) | {"seed": about["seed"]}).items()}
        columns = {f.name: table[f.name] for f in table.schema if not pa.types.is_list(f.type)}
        taken = {*columns, *facts} - _settings(bank).keys()
        settings = {setting: text for setting, text in settings.items() if setting not in taken}
        place = replace(
            origin, unit="row", name=origin.name + ("" if origin.path else f" ({name})")
        )
        lines = np.arange(bank.runs) + 1
        runs = Sheet(place, list(columns), list(columns.values()), lines, facts=facts | settings)
        parsers[origin.name] = partial(_log, bank, runs, tuple(settings), clock)
        if rule := about.get("stopping"):
            goal = f"the interval was within ±{rule['half_width']:g}"
            origin.note(None, f"runs were added until {goal}, not a number fixed in advance")
            if not rule["reached"]:
                origin.warn(None, f"the limit of {rule['most_runs']:,} runs came before {goal}")
    return parsers


def _log(
    bank: Bank, runs: Sheet, settings: tuple[str, ...], clock: str, options: SummaryOptions
) -> Log:
    if options.successes or options.rate or options.matrix:
        raise ValueError(f"{runs.origin.name} is a bank, which holds runs and not counts")
    given, fitness = bank.metadata["settings"], runs.require(options.fitness or "best_fitness")
    population, generations = _whole(given.get("population")), _whole(given.get("generations"))
    # --generation asks for time in generations, and so for a budget in them.
    asked = plain(options.evaluations or ("" if options.generation else clock))
    has_count = runs.find(asked) is not None or asked not in ("", "evaluations")
    trace = _trace(bank, runs.origin, options.maximize) if asked == "evaluations" else None
    cost = population if asked and not has_count and trace is None else None
    if cost and options.budget is not None and options.budget < cost:
        raise ValueError(
            f"--budget is in evaluations here, and {options.budget:g} do not pay for the first "
            "generation; for a budget in a bank's generations, add --generation generation"
        )
    history = _by_generation(bank, "best_by_generation", "fitness", cost)
    end = generations or np.nan if history is None else np.bincount(history["run"]) - 1
    labels, judged = read_labels(runs, options) if options.success else (bank.labels, "success")
    judged = runs.names[fitness] if options.all_targets else judged
    # Any further column is known only at a run's end.
    is_at_end = plain("".join(options.success) or judged) not in ("success", "best_fitness")
    solved = runs.numbers(runs.require("success_generation"))
    stopped = (
        bank.labels & given.get("stop_at_success", True) & ~((end > solved) & (history is not None))
    )
    generation = np.where(stopped if is_at_end else bank.labels, solved, end)
    best, is_timed = runs.numbers(fitness), not np.isnan(generation).all()
    steps = steps_of(
        np.arange(bank.runs),
        runs.lines,
        label=labels,
        fitness=None if np.isnan(best).all() else best,
        generation=generation if is_timed else None,
        evaluations=cost * (generation + 1) if is_timed and cost else None,
    )
    if has_count:
        steps["evaluations"] = runs.numbers(runs.require(asked))
    maximize = None if trace is None or options.fitness else _rises(trace)
    if trace is not None:
        steps, history = _with_trace(steps, trace, has_count)
    if options.all_targets and not is_at_end:
        rules = [Rule(target, bool(maximize) or options.maximize) for target in options.all_targets]
        steps = _for_targets(runs.origin, steps, history, rules)
        steps = steps.assign(is_doubtful=(stopped & (options.budget is None))[steps["run"]])
    if (options.all_targets and is_at_end) or (has_count and options.budget and trace is None):
        history = None  # it is of another fitness, or nothing says where the budget ends in it
    budget: dict[str, float] = {"generation": generations} if generations else {}
    if (
        limit := _timeout(bank)
        if asked == "seconds"
        else cost and generations and cost * (generations + 1)
    ):
        budget["evaluations"] = limit
    # A failure holds until the next generation would be paid for, or until the time limit.
    if is_at_end or (asked == "seconds" and limit):
        steps = steps.assign(known_until=np.inf if is_at_end else limit)
    elif cost and "evaluations" in steps:
        steps = steps.assign(known_until=steps["evaluations"] + cost - 1)
    if "timed_out" in runs.names:
        steps = steps.assign(timed_out=np.array(bank.table["timed_out"], bool)[steps["run"]])
    declared = Declared(
        form="a bank",
        judged=judged if is_at_end or options.all_targets else "its bank records a success",
        maximize=maximize,
        by=("experiment",),
        has_progress=not is_at_end,
        cost_unit="seconds" if asked == "seconds" else "evaluations",
        budget=budget,
        population=population,
        early_end=None,
        doubt=_STOPPED,
        definition=_definition(bank),
        measures=("best_size",) if "best_size" in runs.names else (),
        settings=settings,
        bank=bank.metadata | {"labels": bank.labels},  # from which a summary replays a race
    )
    return Log(
        declared, runs, steps, history, _by_generation(bank, "size_by_generation", "size", cost)
    )


def _timeout(bank: Bank) -> float | None:
    return bank.metadata.get("command", {}).get("timeout")


def _has_only_seconds(bank: Bank) -> bool:
    clocks = {"seconds", "evaluations", "trace"}.intersection(bank.table.column_names)
    has_generations = bank.table["success_generation"].null_count < bank.runs
    return clocks == {"seconds"} and "timed_out" in bank.table.column_names and not has_generations


def _by_generation(bank: Bank, column: str, name: str, cost: int | None) -> pd.DataFrame | None:
    """A column of lists as steps, if every run has some. A generation takes `cost` evaluations."""
    if column not in bank.table.column_names or not pa.types.is_list(bank.table[column].type):
        return None
    lengths = pc.list_value_length(bank.table[column]).fill_null(0).to_numpy()
    if not lengths.all():
        return None
    values = {name: pc.list_flatten(bank.table[column]).to_numpy()}
    run = np.repeat(np.arange(bank.runs, dtype=np.int32), lengths)
    generation = np.arange(run.size, dtype=float) - (lengths.cumsum() - lengths)[run]
    spent = None if cost is None else cost * (generation + 1)
    return steps_of(run, run + 1, generation=generation, evaluations=spent, **values)


def _trace(bank: Bank, origin: Origin, maximize: bool) -> pd.DataFrame | None:
    """The best fitness so far against the evaluations, if every run gave that."""
    if "trace" not in bank.table.column_names or (column := bank.table["trace"]).type != TRACE:
        return None
    if column.null_count:
        origin.warn(None, f"no trace is used, as {count(column.null_count, 'run')} gave none")
        return None
    spent, best = pc.list_flatten(pc.list_flatten(column)).to_numpy().reshape(-1, 2).T
    run = np.repeat(np.arange(bank.runs), pc.list_value_length(column).to_numpy())
    trace = steps_of(run, run + 1, fitness=best, evaluations=spent)
    if _rises(trace) is None:  # a bank of format 3 may hold values that are not the best so far
        values = trace["fitness"].groupby(trace["run"])
        trace["fitness"] = values.cummax() if maximize else values.cummin()
    return trace


def _rises(trace: pd.DataFrame) -> bool | None:
    """A best so far shows which way is better, unless it never moves, or moves both ways."""
    changes = trace["fitness"].groupby(trace["run"]).diff()
    rises, falls = bool((changes > 0).any()), bool((changes < 0).any())
    return None if rises == falls else rises


def _with_trace(
    outcomes: pd.DataFrame, trace: pd.DataFrame, has_count: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each fills the other's gaps: a trace may hold improvements only, and stop before its run."""
    last = trace.groupby("run", as_index=False).last()
    spent = (
        outcomes["evaluations"].fillna(last["evaluations"]) if has_count else last["evaluations"]
    )
    ends = last.assign(evaluations=spent)[spent > last["evaluations"]]
    best = outcomes.get("fitness", last["fitness"]).fillna(last["fitness"])
    whole = pd.concat([trace, ends]).sort_values("run", kind="stable", ignore_index=True)
    # The end of a trace is not known to be the time of its run's success.
    is_untimed = outcomes["label"] & (outcomes["evaluations"].isna() if has_count else True)
    return outcomes.assign(evaluations=spent.mask(is_untimed), fitness=best), whole


def _for_targets(
    origin: Origin, outcomes: pd.DataFrame, history: pd.DataFrame | None, rules: list[Rule]
) -> pd.DataFrame:
    """The bank's own times are those of its own success; only a history has others."""
    if "fitness" not in outcomes:
        raise ValueError(f"{origin.name} records no fitness, so --target cannot apply to it")
    best, labels = outcomes["fitness"].to_numpy(), outcomes["label"].to_numpy()
    met = np.array([rule.is_met_by(best) for rule in rules])
    meets_any = pd.Series(met.any(axis=0))
    steps = outcomes.assign(**{u: outcomes[u].mask(meets_any) for u in UNITS if u in outcomes})
    # No run can have met the target before its own success if it only ever got as far as that.
    is_own = all((best[labels] == rule.target).all() for rule in rules)
    if history is not None:
        hits = (history[rule.is_met_by(history["fitness"])].groupby("run") for rule in rules)
        unit = next(unit for unit in UNITS if unit in history)
        firsts = np.array([own[unit].min().reindex(outcomes.index) for own in hits])
        # A history that lacks a run's best would count otherwise.
        if (met == ~np.isnan(firsts)).all():
            steps = history
            is_own = (firsts == outcomes[unit].to_numpy())[:, labels].all()
    if "evaluations" in outcomes and (steps is not history or "evaluations" not in steps):
        if is_own and (met == labels).all():
            return outcomes
        problem = "the bank has the evaluations until its own success, and not until this target"
        origin.note(None, f"{problem}, so there is no expected running time; drop --target for one")
    return steps


def _names(banks: list[Bank]) -> list[str]:
    """Banks of one experiment are pooled only if they are defined alike; else the names say how."""
    namesakes: defaultdict[str, list[int]] = defaultdict(list)
    for place, bank in enumerate(banks):
        namesakes[bank.metadata["experiment"]].append(place)
    names = {}
    for name, places in namesakes.items():
        definitions = [_definition(banks[place]) for place in places]
        keys = sorted(differences(definitions))
        for place, own in zip(places, _spellings(definitions), strict=True):
            text = ", ".join(f"{key}={own[key]}" for key in keys)
            names[place] = f"{name} ({text})" if text else name
    return [names[place] for place in range(len(banks))]


def _spellings(settings: list[dict[str, Any]]) -> list[dict[str, str]]:
    """Each bank's value of every setting. Text that would pass for another's value is quoted."""
    names = dict.fromkeys(name for own in settings for name in own)
    others = {(n, _text(v)) for own in settings for n, v in own.items() if not isinstance(v, str)}

    def spelled(name: str, value: Any) -> str:
        return (
            json.dumps(value)
            if isinstance(value, str) and (name, value) in others
            else _text(value)
        )

    return [{name: spelled(name, own.get(name, MISSING)) for name in names} for own in settings]


def _with_shared_seeds(banks: list[tuple[Origin, Bank]]) -> list[tuple[Origin, Bank]]:
    """A run's random numbers follow from its number and its experiment's name and seed.

    So banks that agree in those hold the same runs, or under other settings are pairs.
    """
    streams, shared = defaultdict(list), {}
    for origin, bank in banks:
        name = bank.metadata.get("shared_seeds", bank.metadata["experiment"])
        first = bank.table["run"][0].as_py()
        streams[name, bank.metadata["seed"]].append((first, origin.name, bank))
    for (name, _), members in streams.items():
        for (start, place, bank), (first, later, other) in combinations(sorted(members), 2):
            if first < start + bank.runs:
                if _definition(bank) == _definition(other):
                    cause = "which has the same experiment, seed and settings"
                    raise ValueError(f"{later}: run {first} is repeated from {place}, {cause}")
                shared[place] = shared[later] = {"shared_seeds": name}
    return [(o, Bank(bank.table, bank.metadata | shared.get(o.name, {}))) for o, bank in banks]


def _definition(bank: Bank) -> dict[str, Any]:
    """What must agree for runs to estimate one rate. A setting may be called `problem` too."""
    facts, settings = _facts(bank), bank.metadata["settings"]
    return facts | {f"setting {k}" if k in facts else k: value for k, value in settings.items()}


def _facts(bank: Bank) -> dict[str, Any]:
    facts = {fact: bank.metadata[fact] for fact in ("problem", "protocol")}
    if command := bank.metadata.get("command"):
        facts |= {"pattern": command["success"], "timeout": command["timeout"]}
    return facts


def _settings(bank: Bank) -> dict[str, Any]:
    """With a cell's levels, which its settings leave out where they are the default."""
    return bank.metadata["settings"] | bank.metadata.get("cell", {}).get("levels", {})


def _text(value: Any) -> str:
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else str(value)


def _whole(setting: Any) -> int | None:
    """A user's own function may mean anything by `population` and `generations`."""
    return setting if type(setting) is int and setting > 0 else None

"""The promise of the readers: a table is refused or rightly counted, however little the options
say, and a true answer to each refusal leads to the right count."""

import re

import numpy as np
import pandas as pd
import pytest

TARGET, LAST = 2, 6


def random_table(seed):
    """A study in a random layout and order, with options that may say too little.

    Also gives the options that are true of it, whether those are enough, and its counts.
    """
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    variants, size = pick(["A"], ["A", "B"], [50, 100, 200]), int(random.integers(1, 6))
    kept, share_seeds, is_flat = pick("all", "improvements", "last"), pick(0, 1), pick(0, 0, 1)
    chosen, rows, outcomes = pick(None, None, variants[-1]), [], []
    for place, variant in enumerate(variants):
        for number in range(size):
            # Two runs that ended in generations 0 and 1 would be the very table of one run's log.
            best = np.minimum.accumulate(random.integers([9, 9] + [0] * (LAST - 1), 20))
            best[2:] = best[-1] if is_flat else best[2:]
            end = int((best <= TARGET).argmax()) if best[-1] <= TARGET else LAST
            improves = np.diff(best, prepend=99) < 0
            spent = np.append(random.integers(2, 99, LAST).cumsum(), 999)
            outcomes += [best[-1] <= TARGET] * (chosen in (None, variant))
            rows += [
                (variant, number + 100 * place * (1 - share_seeds), g, g, spent[g], best[g])
                for g in range(end + 1)
                if g == end or kept == "all" or (kept == "improvements" and improves[g])
            ]
    run, time = pick("run", "seed", "job", None), pick("gen", "evals", "t", None)
    table = pd.DataFrame(rows, columns=["config", run, "gen", "t", "evals", "best"])
    table = table[[name for name in ("config", run, time, "best") if name]]
    order = pick(None, None, "best", time, "shuffled")
    if order == "shuffled":
        table = table.sample(frac=1, random_state=seed)
    elif order:
        table = table.sort_values(order, ascending=pick(True, False), kind="stable")
    options = {"target": TARGET, "by": pick("config", ())}
    options |= {"evaluations": "evals"} if time == "evals" and pick(0, 1) else {}
    options |= {"where": f"config={chosen}"} if chosen else {}
    is_enough = kept == "last" or bool(run and (time or not order))
    is_enough |= time in ("gen", "t") and not order
    truths = {"by": "config", "run_id": run}
    if kept == "last":
        truths["rows"] = "runs"
    elif is_enough:
        truths |= {"rows": "steps", "allow_uneven": time != "gen"}
        truths |= {"generation": time == "t" and time, "evaluations": time == "evals" and time}
    truths = {name: value for name, value in truths.items() if value}
    return table.reset_index(drop=True), options, truths, is_enough, (sum(outcomes), len(outcomes))


@pytest.mark.parametrize("first", [0, 100])
def test_a_table_is_refused_until_it_can_be_rightly_counted(read, first):
    at_once = on_advice = 0
    for seed in range(first, first + 100):
        table, options, truths, is_enough, counts = random_table(seed)
        for attempt in range(len(truths) + 1):
            try:
                found = read(table, **options)
            except ValueError as error:
                found = str(error)
            if isinstance(found, str):
                named = {flag.replace("-", "_") for flag in re.findall(r"--([\w-]+)", found)}
                answers = {n: v for n, v in truths.items() if n in named and options.get(n) != v}
                assert answers or not is_enough, (seed, options, found)
                options |= answers
                continue
            assert (found.groups.successes.sum(), found.groups.runs.sum()) == counts, seed
            assert "allow_uneven" in options or not found.warnings, seed
            at_once, on_advice = at_once + (attempt == 0), on_advice + (attempt > 0)
            break
    assert min(at_once, on_advice) >= 20

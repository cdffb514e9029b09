"""In any design, each interval agrees with its verdict: in the frames, as printed, and in words."""

import re

import numpy as np
import pandas as pd
import pytest

import success_rates as sr
from success_rates.summary.exhibits import OF_TESTS, exhibits

CLAIM = re.compile(r"(a\d) ([^:.]*(?:\.\d[^:.]*)?) than ([^:]*):")


def random_summary(seed):
    random = np.random.default_rng(seed)
    kind = ("independent", "paired", "anytime", "tasks")[seed % 4]
    problems, algorithms = random.choice([1, 1, 3]), random.integers(2, 6)
    runs, frames = random.choice([6, 30, 90]), []
    for problem, algorithm in np.ndindex(problems, algorithms):
        if problem and algorithm and random.random() < 0.2:
            continue
        n = random.choice([2, runs]) if kind == "independent" and random.random() < 0.2 else runs
        best = random.poisson(random.choice([0.3, 1, 2]), n)
        columns = {"problem": f"p{problem}", "algorithm": f"a{algorithm}", "run": np.arange(n)}
        columns |= {"best": best, "size": random.poisson(random.choice([20, 24]), n)}
        if kind == "tasks":
            columns["task"] = [f"t{run // 3}" for run in range(n)]
        frames.append(pd.DataFrame(columns))
    frame = pd.concat(frames, ignore_index=True)
    options = {"target": 0}
    if random.random() < 0.5:
        options = {"targets": [0, 1]}
    elif random.random() < 0.7:
        options = {"evaluations": "spent", "budget": 100, **options}
        frame["spent"] = np.where(frame["best"], 100, random.integers(1, 100, len(frame)))
    options |= {
        "paired": {"paired": "run"},
        "anytime": {"paired": "run", "anytime": True},
        "tasks": {"pass_at": [1, 2]},
    }.get(kind, {})
    return sr.summarize(
        frame,
        by=["problem", "algorithm"],
        within="problem" if problems > 1 or random.random() < 0.5 else (),
        baseline="a0" if problems > 1 and random.random() < 0.5 else None,
        measure="size",
        alpha=random.choice([0.01, 0.05, 0.2]),
        margin=0.3,
        **options,
    )


def leads_of(rows, prefix=""):
    """The winner and the loser of each row whose interval excludes no difference."""
    null = 0.5 if "superiority" in rows else 0
    ahead, behind = rows[f"{prefix}lower"] > null, rows[f"{prefix}upper"] < null
    assert (ahead | behind).tolist() == rows[f"{prefix}significant"].tolist()
    first, second = rows["first_algorithm"], rows["second_algorithm"]
    return {*zip(first[ahead], second[ahead], strict=True)} | {
        *zip(second[behind], first[behind], strict=True)
    }


@pytest.mark.parametrize("seed", range(24))
def test_intervals_and_verdicts_agree(seed):
    summary, leads = random_summary(seed), {}
    alpha = 1 - summary.rates["confidence"][0]
    for name in OF_TESTS:
        rows, leads[name] = getattr(summary, name), set()
        for prefix in ("", "these_"):
            if f"{prefix}lower" in rows:
                leads[name] |= leads_of(rows, prefix)
                is_small = rows[f"{prefix}p_adjusted"] < alpha - 1e-9
                assert is_small.tolist() == rows[f"{prefix}significant"].tolist()

    for part in exhibits(summary._results, OF_TESTS).values():
        header = list(part.table.header)
        place = header.index("p")
        null = 0.5 if "Superiority" in header else 0
        for row in part.table.rows:
            interval, p, verdict = (str(x).replace("−", "-") for x in row[place - 1 : place + 2])
            lower, upper = map(float, interval.strip("[]").split(","))
            first, second = row[place - 4 : place - 2]
            assert verdict == (first if lower > null else second if upper < null else "neither")
            assert (float(p.removeprefix("< ")) < round(alpha, 9)) == (verdict != "neither")

    found = {
        ("pass@2", "given 2 trials"): leads["pass_at_comparisons"],
        ("in success", "more often"): leads["comparisons"] | leads["overall"],
        ("in speed", "sooner"): leads["speed"],
        ("in fitness", "better fitness"): leads["fitness"],
        ("in size", "lower size"): leads["measures"],
    }
    for line in summary.answer.splitlines():
        assert not re.search(r"\bnan\b|–|  |, ,", line)
        if words := next((key for key in found if key[0] in line or key[1] in line), None):
            clear = found.pop(words)  # so a question has one line
            assert line.startswith("No difference") == (not clear)
            if clear:
                winner, _, losers = CLAIM.search(line).groups()
                assert winner in {first for first, _ in clear}
                assert {(winner, loser) for loser in re.findall(r"a\d", losers)} <= clear
                assert {(x, winner) for x in re.findall(r"But (a\d) is ahead", line)} <= clear
    assert not any(found.values())

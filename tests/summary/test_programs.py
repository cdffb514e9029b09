"""What banks bring unasked: the sizes of their programs, their seconds and their time-outs."""

import pytest
from matplotlib.figure import Figure

import success_rates as sr
from success_rates.banks.columns import table_of


def bank_of(name, rows, **facts):
    rows = [{"run": run, **row} for run, row in enumerate(rows)]
    about = {"experiment": name, "seed": 1, "problem": "mine:run", "settings": {"variant": name}}
    return sr.Bank(table_of(rows, False), about | {"protocol": 1, "history": False} | facts)


def growing(name, step, generations):
    rows = [
        {
            "success": last < 9,
            "best_size": step * 10 + run,
            "size_by_generation": [float(step * generation) for generation in range(last + 1)],
        }
        for run, last in enumerate(generations)
    ]
    return bank_of(name, rows, programs=True)


def test_sizes_are_compared_unasked_and_drawn_only_until_a_run_stops():
    banks = [growing("lean", 1, [9] * 7 + [4]), growing("plain", 3, [9] * 8)]
    summary = sr.summarize(banks, by="variant")
    assert "lean has smaller programs than plain: a median of 13.5 against 33.5." in summary.answer
    lean, plain = summary.plot("size_curves", ax=Figure().subplots()).lines
    assert lean.get_xydata().tolist() == [[generation, generation] for generation in range(5)]
    assert plain.get_xydata()[-1].tolist() == [9, 27]


def test_seconds_are_the_time_of_a_command_and_its_time_outs_are_counted():
    def solver(name, seconds):
        rows = [{"success": s < 5, "seconds": s, "timed_out": s >= 5} for s in seconds]
        return bank_of(name, rows, command={"success": "SAT", "exit_codes": [0], "timeout": 5.0})

    quick, slow = [0.01 * n for n in range(1, 12)], [1.5] * 8 + [5.0] * 3
    summary = sr.summarize([solver("quick", quick), solver("slow", slow)], by="variant")
    assert (
        "quick succeeds sooner than slow: a median of 0.06 seconds against 1.5." in summary.answer
    )
    assert summary.rates["timed_out"].tolist() == [0, 3]
    assert "The failures include 3 runs that timed out." in " ".join(str(summary).split())
    assert summary.ert["ert"][1] == pytest.approx(27 / 8)
    assert summary.plot("success_curves", ax=Figure().subplots()).get_xlabel() == "Seconds"

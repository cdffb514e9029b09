"""How often the interval of the expected running time holds the truth, on the archived banks.

Each bank is cut into consecutive blocks of runs, and the truth is the whole bank's value.
Run it with `python -m benchmarks.ert_coverage`.
"""

import numpy as np

import success_rates as sr
from success_rates.render.markup import Grid, markdown

PROBLEMS = ("ant", "multiplexer", "parity", "regression")
BLOCK_SIZES = (15, 30, 100)


def coverage_row(problem: str) -> list[str]:
    bank = sr.read_bank(f"data/banks/{problem}.parquet")
    settings, solved = bank.metadata["settings"], bank.labels
    last = bank.records["success_generation"].astype(float).fillna(settings["generations"])
    spent = settings["population"] * (last.to_numpy() + 1)
    truth = spent.sum() / solved.sum()
    row = [problem, f"{bank.runs:,}", f"{bank.rate:.2f}"]
    for size in BLOCK_SIZES:
        blocks = np.arange(bank.runs // size * size).reshape(-1, size)
        results = [sr.expected_running_time(spent[block], solved[block]) for block in blocks]
        row.append(f"{np.mean([lower <= truth <= upper for _, lower, upper in results]):.1%}")
    return row


if __name__ == "__main__":
    header = ["Bank", "Runs", "Rate", *(f"Blocks of {size}" for size in BLOCK_SIZES)]
    print(markdown(Grid(header, [*map(coverage_row, PROBLEMS)])), end="")

"""What the rates become under the other readings of the paper's Table 2."""

import pandas as pd
import pyarrow as pa

from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import against_paper
from figures.products import Table
from figures.sources import Sources
from figures.targets import PAPER_BANKS, VARIANT_BANKS
from success_rates.banks.format import Bank
from success_rates.render.markup import Grid
from success_rates.stats.curves import success_curve
from success_rates.wording import limits, p_value


def make(sources: Sources) -> Table:
    printed = sources.printed("table3")
    rows = []
    for problem in PAPER_BANKS:
        variants = [name for name, original in VARIANT_BANKS.items() if original == problem]
        for name in (problem, *variants):
            bank = sources.banks[name]
            last = bank.metadata["settings"]["generations"]
            curve = success_curve(bank.records["success_generation"], last)
            for generation in (last, last - 1) if name == problem and last else (last,):
                rows.append(
                    {"problem": problem, "bank": name, "generation": generation}
                    | {"lower": curve.lower[generation], "upper": curve.upper[generation]}
                    | against_paper(_stopped_after(generation, bank), problem, printed)
                )
    numbers = pd.DataFrame(rows)
    return Table(numbers, layout(numbers))


def layout(numbers: pd.DataFrame) -> Grid:
    records = numbers.to_dict("records")
    rows = [
        [
            "" if repeats else PROBLEM_NAMES[row["problem"]],
            row["altered_settings"],
            str(row["generation"]),
            f"{row['runs']:,}",
            f"{row['rate']:.4f}",
            limits(row["lower"], row["upper"], ".4f"),
            f"{row['paper_rate']:.4f}",
            p_value(row["p_value"]),
        ]
        for row, repeats in zip(records, numbers.duplicated("problem"), strict=True)
    ]
    note = (
        "A change is from the protocol that we take the paper to have run. Each rate counts the "
        "successes up to the generation shown, so rows that differ only in it share their runs. "
        "The p-value is that of Fisher's test against the paper's counts."
    )
    header = ["Problem", "Change", "Gen.", "Runs", "Rate", "Wilson, 95%", "Paper", "p-value"]
    return Grid(header, rows, text_columns=2, note=note)


def _stopped_after(generation: int, bank: Bank) -> Bank:
    succeeded = bank.records["success_generation"] <= generation
    return Bank(pa.table({"success": succeeded}), bank.metadata)

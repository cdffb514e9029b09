"""What the rates become under the other readings of the paper's Table 2."""

import pandas as pd

from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import UNALTERED, against_paper, in_words, stopped_after
from figures.sources import Sources
from figures.targets import PAPER_BANKS, VARIANT_BANKS
from success_rates.render.markup import PrintedTable
from success_rates.stats.intervals import interval
from success_rates.wording import limits, p_value

# Table 2 prints Progn4 for the ant, so there the printed reading is a departure from ours.
PRINTED_READINGS = {"ant": "progn4 = true"}
OUR_READINGS = {"ant": "without Progn4", "multiplexer": "population 500"}


def make(sources: Sources) -> pd.DataFrame:
    printed = sources.printed("table3")
    rows = []
    for problem in PAPER_BANKS:
        variants = [name for name, original in VARIANT_BANKS.items() if original == problem]
        for name in (problem, *variants):
            bank = sources.banks[name]
            last = bank.metadata["settings"]["generations"]
            for generation in (last, last - 1) if name == problem and last else (last,):
                runs = stopped_after(generation, bank)
                lower, upper = interval(runs.successes, runs.runs, "wilson")
                rows.append(
                    {"problem": problem, "bank": name, "generation": generation}
                    | {"lower": float(lower), "upper": float(upper)}
                    | against_paper(runs, problem, printed)
                )
    return pd.DataFrame(rows)


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = []
    for problem, readings in numbers.groupby("problem", sort=False):
        for place, row in enumerate(readings.to_dict("records")):
            is_cut_short = row["bank"] == problem and place > 0
            altered = row["altered_settings"]
            is_printed = altered == PRINTED_READINGS.get(row["problem"], UNALTERED)
            reading = ["as printed"] * is_printed + ["Table 3"] * (place == 0)
            settings = (
                OUR_READINGS.get(row["problem"], "") if altered == UNALTERED else in_words(altered)
            )
            rows.append(
                [
                    "" if place else PROBLEM_NAMES[row["problem"]],
                    f"to generation {row['generation']}" if is_cut_short else settings,
                    "" if is_cut_short else ", ".join(reading),
                    f"{row['runs']:,}",
                    f"{row['rate']:.4f}",
                    limits(row["lower"], row["upper"], ".4f"),
                    "" if place else f"{row['paper_rate']:.4f}",
                    p_value(row["p_value"]),
                ]
            )
    note = (
        "“As printed” marks the row with the population and the Progn4 of the paper's Table 2, and "
        "“Table 3” the row that we report. All rows share our other departures from Table 2. A row "
        "“to generation…” has the runs of the row above, stopped one generation sooner. The "
        "p-value is that of Fisher's test against the paper's counts, and is not adjusted."
    )
    header = ["Problem", "Settings", "Reading", "Runs", "Rate", "Wilson, 95%", "Paper", "p-value"]
    return PrintedTable(header, rows, text_columns=3, note=note)

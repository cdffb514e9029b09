"""Random studies, written in every layout, give back the counts that went in."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from deap import tools

TARGET, LAST = 2.0, 5
STEPS = {"rows": "steps"}
LAYOUTS = {}


def layout(function):
    LAYOUTS[function.__name__] = function
    return function


def random_study(seed):
    """Each variant's runs, as lists of fitness. A run may stop at its success, or lose it again."""
    random = np.random.default_rng(seed)
    study = {}
    for variant in ("A", "B", "C")[: random.integers(2, 4)]:
        study[variant] = []
        for _ in range(random.integers(2, 6)):
            run = np.append(20, random.integers(0, 40, LAST) / 2)
            stops = (run <= TARGET).any() and random.random() < 0.5
            study[variant].append(run[: (run <= TARGET).argmax() + 1 if stops else None].tolist())
    return study


def steps_of(study):
    rows = [
        (variant, number, generation, 10 * generation + 10, best)
        for variant, runs in study.items()
        for number, run in enumerate(runs)
        for generation, best in enumerate(run)
    ]
    return pd.DataFrame(rows, columns=["variant", "run", "gen", "spent", "best"])


def outcomes_of(study):
    return steps_of(study).groupby(["variant", "run"], as_index=False).best.min()


def each_run(study):
    return ((variant, n, run) for variant, runs in study.items() for n, run in enumerate(runs))


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@layout
def row_per_run(study, write):
    write(outcomes_of(study).to_csv(sep=";", decimal=","))
    return {"by": "variant"}


@layout
def shuffled_steps(study, write):
    write(
        gzip.compress(steps_of(study).sample(frac=1, random_state=0).to_csv().encode()), "s.csv.gz"
    )
    return {"by": "variant"}


@layout
def aligned_steps_in_evaluations(study, write):
    write(steps_of(study).drop(columns="gen").to_string(index=False), "steps.txt")
    return {"by": "variant", "evaluations": "spent"}


@layout
def improvements_only(study, write):
    steps = steps_of(study)
    so_far = steps.groupby(["variant", "run"]).best.cummin()
    write(steps[(steps.best == so_far) | (steps.gen == LAST)].to_csv(index=False))
    return {"by": "variant"}


@layout
def appended_under_one_header(study, write):
    write(steps_of(study).drop(columns="run").to_csv(index=False))
    return {"by": "variant", **STEPS}


@layout
def appended_with_headers(study, write):
    for variant, runs in study.items():
        write("".join("best\n" + lines(zip(run)) for run in runs), f"{variant}.csv")
    return STEPS


@layout
def row_per_measure(study, write):
    table = outcomes_of(study).assign(time=0.0).rename(columns={"run": "ExecutionId"})
    write(table.melt(["variant", "ExecutionId"]).to_csv(index=False))
    return {"by": "variant", "fitness": "value", "where": "variable=best"}


@layout
def file_per_run_without_generations(study, write):
    for variant, number, run in each_run(study):
        write("best\n" + lines(zip(run)), f"{variant}/{number}.csv")
    return STEPS


@layout
def file_per_run_without_header(study, write):
    for variant, number, run in each_run(study):
        write("# 1: update\n# 2: error\n\n" + lines(enumerate(run)), f"{variant}/{number}.dat")
    return {"names": ("gen", "best")}


@layout
def folder_per_run_with_side_files(study, write):
    for variant, number, run in each_run(study):
        write(
            "best,size\n" + lines(((best, 7) for best in run), ","), f"{variant}/{number}/log.csv"
        )
        write(json.dumps({"seed": number}), f"{variant}/{number}/settings.json")
        write("", f"{variant}/{number}/errors.log")
    return {"folder_per_run": True}


@layout
def column_per_run(study, write):
    for variant, runs in study.items():
        write(
            pd.concat(map(pd.Series, runs), axis=1).to_csv(index=False, header=variant == "A"),
            f"{variant}.csv",
        )
    return {"wide": True}


@layout
def workbook(study, write):
    outcomes_of(study).to_excel(write("", "runs.xlsx"), startrow=2, startcol=1, index=False)
    return {"by": "variant"}


@layout
def parquet(study, write):
    steps_of(study).set_index(["variant", "run"]).to_parquet(write("", "runs.parquet"))
    return {"by": "variant"}


@layout
def json_records(study, write):
    write(outcomes_of(study).to_json(orient="records", indent=1), "runs.json")
    return {"by": "variant"}


@layout
def json_lines(study, write):
    write(steps_of(study).to_json(orient="records", lines=True), "runs.jsonl")
    return {"by": "variant"}


@layout
def json_file_per_run(study, write):
    for variant, number, run in each_run(study):
        write(
            json.dumps({"seed": number, "result": {"best": min(run)}}), f"{variant}/{number}.json"
        )
    return {"fitness": "result.best"}


@layout
def printed_logbooks_one_after_another(study, write):
    for variant, runs in study.items():
        printed = ""
        for run in runs:
            book = tools.Logbook()
            book.header = ["gen", "nevals", "fitness", "size"]
            for generation, best in enumerate(run):
                book.record(gen=generation, nevals=9, fitness={"min": best}, size={"min": 0})
            printed += f"Another run\n{book}\n"
        write(printed, f"{variant}.txt")
    return {}


@layout
def ecj(study, write):
    def individual(error):
        return (
            f"Subpopulation 0:\nFitness: Standardized={error} Adjusted={1 / (1 + error)} Hits=0\n"
        )

    for variant, number, run in each_run(study):
        blocks = [f"Generation: {g}\nBest Individual:\n{individual(e)}" for g, e in enumerate(run)]
        closing = f"Best Individual of Run:\n{individual(min(run))}"
        write("".join(blocks) + closing, f"{variant}/job.{number}.out.stat")
    return {}


@layout
def iohprofiler(study, write):
    for variant, runs in study.items():
        blocks = ["evaluations raw_y\n" + lines(enumerate(run, 1)) for run in runs]
        write("".join(blocks), f"{variant}/data_f1_F/IOHprofiler_f1_DIM2.dat")
        bests = [{"evals": run.index(min(run)) + 1, "y": min(run)} for run in runs]
        listed = [
            {"instance": 1, "evals": len(r), "best": b} for r, b in zip(runs, bests, strict=True)
        ]
        scenario = {"dimension": 2, "path": "data_f1_F/IOHprofiler_f1_DIM2.dat", "runs": listed}
        about = {"function_id": 1, "function_name": "F", "maximization": False}
        about |= {"algorithm": {"name": variant}, "scenarios": [scenario]}
        write(json.dumps(about), f"{variant}/IOHprofiler_f1_F.json")
    return {"by": "algorithm"}


@layout
def coco(study, write):
    header = "% f evaluations | g evaluations | best noise-free fitness - Fopt ({}) | x1...\n"
    for variant, runs in study.items():
        rows = [[(n, 0, b, 1, 2) for n, b in enumerate(np.minimum.accumulate(r), 1)] for r in runs]
        blocks = [header.format(number) + lines(block) for number, block in enumerate(rows)]
        write("".join(blocks), f"{variant}/data_f1/bbobexp_f1_DIM2.dat")
    return {"by": "algorithm"}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_counts_come_back(write, counts, tmp_path, name):
    for seed in range(5):
        study = random_study(seed)
        options = LAYOUTS[name](
            study, lambda text, file="runs.csv", s=seed: write(text, f"{s}/{file}")
        )
        expected = {
            v: (sum(min(r) <= TARGET for r in runs), len(runs)) for v, runs in study.items()
        }
        assert counts(tmp_path / str(seed), target=TARGET, **options) == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_budget_and_several_targets_follow_from_the_steps(read, seed):
    study, targets, budget = random_study(seed), (8, TARGET), 45
    table = read(steps_of(study), by="variant", evaluations="spent", targets=targets, budget=budget)
    for group, runs in table.runs.groupby("group"):
        (variant, _), target = table.groups.key[group], table.groups.target[group]
        firsts = [
            next((10 * g + 10 for g, best in enumerate(run) if best <= target), np.inf)
            for run in study[variant]
        ]
        assert runs.success.tolist() == [first <= budget for first in firsts]
        assert runs.evaluations.tolist() == [min(first, budget) for first in firsts]
    assert table.groups.target.tolist() == [*targets] * len(study)
    assert (table.steps.evaluations.max(), table.groups.last_evaluations.max()) == (40, budget)

"""Results folders made from artificial banks, with the largest grids thinned for speed."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from analysis.claims import catalogue
from analysis.replication import PAPER_SETTINGS
from figures.extras import koza_effort, power
from figures.output import write_target
from figures.paper import banks_against_theory, fig1, fig3, fig4, fig5, table4
from figures.report.page import write_report
from figures.sources import Sources
from figures.targets import TARGETS
from gp_problems.catalogue import described
from success_rates.banks.format import Bank, write_bank
from success_rates.render import style

PRINTED = Path(__file__).parents[2] / "data/paper"
HOSTILE = r"<script>alert(1)</script> & $x_1$ \input{|}"


def artificial_bank(problem, runs, rate, *, error=None, **changes):
    """Exactly `rate` of the runs succeed, in a random order. `error` adds falling histories."""
    rng = np.random.default_rng([runs, *problem.encode(), *repr(changes).encode()])
    settings = PAPER_SETTINGS[problem] | changes
    last = settings["generations"]
    success = rng.permutation(runs) < round(rate * runs)
    generation = np.where(success, rng.integers(last + 1, size=runs), np.nan)
    records = pd.DataFrame(
        {"run": range(runs), "success": success, "success_generation": generation}
    )
    if error is not None:
        records["best_by_generation"] = [
            np.linspace(60, 0, int(stop) + 1) if won else np.linspace(60, end, last + 1)
            for won, stop, end in zip(success, generation, rng.poisson(error, runs), strict=True)
        ]
    platforms = [f"{HOSTILE}, maths 256bda5b"]
    about = {"experiment": problem, "problem": problem, "settings": settings, "seed": 1}
    about |= {"protocol": 1, "history": error is not None, "origin": "evolved"}
    versions = {"deap": "1.4", "success-rates": "0.2.0"}
    about |= {"engines": ["compiled"], "versions": versions, "platforms": platforms}
    return Bank(pa.Table.from_pandas(records), about)


def artificial_grid(problem, runs, rates, reached=True):
    """`rates` has the rate of each (population, tournament size)."""
    cells, defaults = {}, PAPER_SETTINGS[problem]
    for (population, size), rate in rates.items():
        generations = 51 * defaults["population"] // population - 1
        settings = {"population": population, "tournament_size": size, "generations": generations}
        cells[f"parameters-{problem}+population={population}+tournament_size={size}"] = (
            artificial_bank(problem, runs, rate, **settings).noting(
                experiment=f"parameters-{problem}",
                cell={"grid": f"parameters-{problem}"},
                stopping={"half_width": 0.02, "at_least": runs, "reached": reached},
            )
        )
    return cells


@pytest.fixture(scope="session")
def make_bank():
    return artificial_bank


@contextmanager
def thin_grids():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(style._RC, "savefig.dpi", 50)
        patch.setattr(fig1, "RUNS", (30,))
        patch.setattr(fig3, "RATES", fig3.RATES[49::50])
        patch.setattr(fig4, "RATES", fig4.RATES[::50])
        patch.setattr(fig5, "RUNS", (20, 500))
        patch.setattr(banks_against_theory, "RUNS", range(5, 101, 19))
        patch.setattr(table4, "REPETITIONS", 2)
        patch.setattr(power, "BANKS", 5)
        patch.setattr(power, "CORRELATIONS", (0, 0.2))
        patch.setattr(catalogue, "RUNS", range(5, 101, 5))
        patch.setattr(koza_effort, "BLOCK_SIZES", (50,))
        yield


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """Banks of a fair size with the paper's rates, the first as if from the archive."""
    rates = {"ant": 0.1317, "multiplexer": 0.9563, "parity": 0.061, "regression": 0.2946}
    banks = {problem: artificial_bank(problem, 5000, rate) for problem, rate in rates.items()}
    check = {"replayed": 50, "identical": 49, "deap_replayed": 3, "deap_identical": 2}
    banks["ant"].metadata.update(origin="archive", archive_check=check)
    banks["ant"].metadata["versions"]["success-rates"] = "0.1.0"
    banks["ant-progn4"] = artificial_bank("ant", 200, 0.02, progn4=True)
    banks["multiplexer-1024"] = artificial_bank("multiplexer", 200, 1, population=1024)
    banks["olson-a"] = artificial_bank("ant", 400, 0.1, error=20)
    banks["olson-b"] = artificial_bank("ant", 400, 0.1, error=23, tournament_size=4)
    banks["parity-50000"] = artificial_bank("parity", 20_000, 0.0695)
    for problem in rates:
        papers = PAPER_SETTINGS[problem]["population"]
        cells = {(papers, 7): 0.3, (papers, 2): 0.1, (4 * papers, 7): 0.5, (4 * papers, 2): 0.49}
        banks |= artificial_grid(problem, 1000, cells)
    settings = {problem: {"runs": 5000, **described(problem, {})} for problem in rates}
    settings["regression"]["terminals"] = [HOSTILE]
    return Sources(1, tmp_path_factory.mktemp("ordinary"), PRINTED, banks, settings)


@thin_grids()
def write_all(targets, sources):
    for name, bank in sources.banks.items():
        write_bank(bank, sources.results / f"banks/{name}.parquet")
    for target in targets:
        banks = {n: bank for n, bank in sources.banks.items() if n.split("+")[0] in target.banks}
        settings = sources.settings if target.reads_settings else {}
        write_target(target, replace(sources, banks=banks, settings=settings))
    write_report(sources)
    return sources


@pytest.fixture(scope="session")
def write():
    return thin_grids()(write_target)


@pytest.fixture(scope="session")
def ordinary(sources):
    return write_all(TARGETS.values(), sources)


def save_png_only(figure, path, caption, save=style.save):
    """A PDF is the same drawing again, and `ordinary` has written one for every figure."""
    if path.suffix == ".png":
        save(figure, path, caption)


@pytest.fixture(scope="session")
def degenerate(ordinary, tmp_path_factory):
    """Single runs, rates of exactly 0 and 1, and settings that are not the paper's."""
    banks = {
        "ant": artificial_bank("ant", 1, 0),
        "multiplexer": artificial_bank("multiplexer", 600, 1, generations=0),
        "parity": artificial_bank("parity", 600, 0, population=20, generations=3),
        "regression": artificial_bank("regression", 1, 1),
        "ant-progn4": artificial_bank("ant", 1, 0, progn4=True),
        "multiplexer-1024": artificial_bank("multiplexer", 1, 1, population=1024),
        "olson-a": artificial_bank("ant", 1, 1, error=0, generations=3),
        "olson-b": artificial_bank("ant", 2, 0, error=20, mutation_rate=0.1),
        "parity-50000": artificial_bank("parity", 3, 0),
        **artificial_grid("ant", 1, {(500, 7): 0}, reached=False),
        **artificial_grid("multiplexer", 1, {(250, 2): 1, (250, 4): 1}, reached=False),
        **artificial_grid("parity", 2, {(500, 2): 0, (1000, 2): 0.5}, reached=False),
        "parameters-regression": artificial_bank("regression", 1, 1, elites=1),
    }
    results = shutil.copytree(ordinary.results, tmp_path_factory.mktemp("degenerate") / "results")
    affected = [target for target in TARGETS.values() if target.banks or target.needs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(style, "save", save_png_only)
        return write_all(affected, replace(ordinary, results=results, banks=banks))


@pytest.fixture(params=["ordinary", "degenerate"])
def made(request):
    return request.getfixturevalue(request.param)

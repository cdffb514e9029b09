"""A user's own experiments in place of the paper's."""

import shutil
from pathlib import Path

import pandas as pd
import yaml

from success_rates.banks.format import read_bank

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_shipped_example_beside_one_of_the_papers_problems(new_project):
    study = yaml.safe_load((EXAMPLES / "onemax.yaml").read_text())["study"]
    study["größer"] = {"problem": "multiplexer", "runs": 50, "settings": {"population": 600}}
    project = new_project({"study": study, "scale": 0.4})
    shutil.copy(EXAMPLES / "onemax.py", project.folder.parent)  # beside the config file

    assert project.run(cores=2).jobs == {"evolve": 3, "merge": 3, "summary": 1, "all": 1}
    summary = pd.read_csv(project.folder / "results" / "summary" / "summary.csv", index_col=0)
    assert summary["runs"].to_dict() == dict.fromkeys(study, 20)
    assert summary["successes"].to_dict() == {
        n: read_bank(project.bank(n)).successes for n in study
    }
    assert not (project.folder / "results" / "figures").exists()

    assert project.run(study={"größer": study["größer"]}).jobs == {"summary": 1, "all": 1}
    left = {path.stem for path in (project.folder / "results" / "summary").iterdir()}
    assert left == {"summary", "forest", "success_curves", "effort"}


def test_an_exception_stops_its_shard_and_is_no_failure(new_project):
    project = new_project({"study": {"mine": {"function": "analysis:run", "runs": 3}}})
    project.folder.mkdir()
    # Named like one of our packages, as a researcher's script may well be.
    (project.folder / "analysis.py").write_text(
        "def run(seed, settings):\n    raise KeyError(seed)"
    )

    outcome = project.attempt()
    seed = outcome.output.partition("KeyError(")[2].partition(")")[0]
    assert outcome.status != 0
    assert f"error: analysis:run stopped in run 0, seed {seed}: KeyError" in outcome.output
    assert project.shard_files() == []

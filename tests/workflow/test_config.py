from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from success_rates.workflow import costs
from success_rates.workflow.bank_plan import BankPlan
from success_rates.workflow.config import load_config

DEFAULTS = Path(__file__).parents[2] / "workflow" / "config.yaml"


def configured(overrides):
    config = yaml.safe_load(DEFAULTS.read_text())
    update_config(config, yaml.safe_load(overrides))
    return load_config(config)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("scael: 2", "unknown key 'scael'"),
        ("scale: 0", "scale: 0 is less than"),
        ("scale: .nan", "scale"),
        ("scale: 1000", "experiments.ant: scale 1000 asks for 100,000,000 runs"),
        ("engine: fast", "engine: 'fast' is not one of"),
        ("archive: perhaps", "archive: 'perhaps'"),
        ("shard_size: 1\narchive: no", "shard_size: 1 cuts the 100,000 runs of ant"),
        ("experiments: {aunt: {runs: 5}}", "unknown key 'aunt'.*under `study`"),
        ("experiments: {ant: {problem: aunt}}", "experiments.ant.problem: 'aunt' is not one of"),
        ("experiments: {ant: {problem: parity}}", "experiments.ant: problem must stay ant"),
        ("experiments: {ant: {settings: {populaton: 5}}}", "ant has no setting 'populaton'"),
        ("study: {a: {problem: ant, rnus: 5}}", "study.a: unknown key 'rnus'"),
        ("study: {a: {runs: 5}}", "study.a: 'problem' is a required"),
        ("study: {../a: {problem: ant, runs: 5}}", "'../a' must do as a file name"),
        ("study: {a: {function: mine.py, runs: 5}}", "not of the form module:function"),
        ("study: {a: {function: 'nowhere:run', runs: 5}}", "study.a: no module 'nowhere'"),
    ],
)
def test_a_mistake_is_named(overrides, message):
    with pytest.raises(ValueError, match=message):
        BankPlan(configured(overrides))


def test_values_that_the_command_line_leaves_as_text_mean_the_same():
    as_text = "{archive: 'no', scale: '1e-2', experiments: {ant: {settings: {progn4: 'true'}}}}"
    typed = "{archive: false, scale: 0.01, experiments: {ant: {settings: {progn4: true}}}}"
    assert configured(as_text) == configured(typed)
    assert configured(typed).orders["parity"].runs == 50


def test_the_default_banks_are_the_archived_ones():
    assert BankPlan(configured("{}")).names(archived=True) == "ant|multiplexer|parity|regression"
    one_changed = configured("experiments: {ant: {settings: {steps: 400}}}")
    assert BankPlan(one_changed).names(archived=True) == "multiplexer|parity|regression"


@pytest.mark.parametrize("engine", ["compiled", "deap"])
def test_cluster_shards_last_between_five_minutes_and_three_hours(engine):
    config = configured(f"{{engine: {engine}}}")
    for order in config.orders.values():
        size = costs.shard_size(order, config, on_cluster=True)
        assert 5 * 60 < size * costs.seconds_per_run(order, engine) < 3 * 3600


def test_a_mistake_stops_snakemake_before_any_job(new_project):
    project = new_project()
    outcome = project.attempt("--config", "experiments={ant: {settings: {population: 0}}}")
    assert outcome.status == 2
    assert "error: config: experiments.ant: population must be" in outcome.output
    assert "Traceback" not in outcome.output
    assert not (project.folder / "results").exists()

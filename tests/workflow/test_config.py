import json
from pathlib import Path

import pytest

from success_rates.workflow import costs
from success_rates.workflow.bank_plan import BankPlan
from success_rates.workflow.config import load_config
from success_rates.workflow.shard_plan import ShardPlan

OWN = "function: 'json:dumps', runs: 5"
ECHO = "command: 'echo {seed}', runs: 5"


@pytest.fixture
def configured(tmp_path):
    def configured(text, name="mine.yaml"):
        (tmp_path / name).write_text(text)
        return load_config([tmp_path / name])

    return configured


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scael: 2", "unknown key 'scael'"),
        ("scale: 0", "scale: 0 is less than"),
        ("scale: .nan", "scale"),
        ("scale: 1000", "experiments.ant: scale 1000 asks for 100,000,000 runs"),
        ("engine: fast", "engine: 'fast' is not one of"),
        ("archive: perhaps", "archive: 'perhaps'"),
        ("shard_size: 1\narchive: no", "ant: shard_size 1 cuts its 100,000 runs"),
        ("summary: {alpha: 0.01}", "summary is for a study"),
        ("experiments: {aunt: {runs: 5}}", "unknown key 'aunt'.*under `study`"),
        ("experiments: {ant: {problem: aunt}}", "experiments.ant.problem: 'aunt' is not one of"),
        ("experiments: {ant: {problem: parity}}", "experiments.ant: problem must stay ant"),
        ("experiments: {ant: {settings: {populaton: 5}}}", "ant has no setting 'populaton'"),
        ("experiments: {ant: {grid: {population: [5]}}}", "unknown key 'grid'"),
        ("study: {a: {problem: ant, rnus: 5}}", "study.a: unknown key 'rnus'"),
        ("study: {a: {runs: 5}}", "study.a: give exactly one of problem, function, command"),
        (f"study: {{a: {{{OWN}, command: echo}}}}", "study.a: give exactly one of"),
        (f"study: {{a: {{{OWN}, timeout: 5}}}}", "unknown key 'timeout' for a function"),
        (f"study: {{a: {{{OWN}, programs: yes}}}}", "unknown key 'programs' for a function"),
        (f"study: {{a: {{{OWN}, repeatable: seldom}}}}", "repeatable: 'seldom' is not of type"),
        (f"study: {{a: {{{OWN}, harmless: scipy==1.15}}}}", r"list, such as \[scipy==1.15\]"),
        (f"study: {{a: {{{ECHO}, exit_codes: 10}}}}", r"exit_codes: give a list, such as \[10\]"),
        (f"study: {{a: {{{ECHO}, timeout: 1m}}}}", "timeout: '1m' is not of type 'number'"),
        (f"study: {{a: {{{ECHO}, success: '('}}}}", "study.a: .*success"),
        ("study:\n  a:\n    command: {solver} {seed}", "line 3: .*put the text in single quotes"),
        ('study:\n  a:\n    success: "\\d+"', "line 3: .*put the text in single quotes"),
        ("study: {a: {problem: ant}}", "study.a: 'runs' is a required"),
        ("study: {../a: {problem: ant, runs: 5}}", "'../a' must do as a file name"),
        ("study: {a: {function: mine.py, runs: 5}}", "not of the form module:function"),
        ("study: {a: {function: 'nowhere:run', runs: 5}}", "study.a: no module 'nowhere'"),
        (f"study: {{a: {{{OWN}, inputs: [absent.csv]}}}}", "inputs: there is no .*absent.csv"),
        (f"study: {{a: {{{OWN}, grid: {{day: [2020-01-01]}}}}}}", "JSON cannot hold"),
        ("study: {a: {problem: ant, until: {half_width: 3}}}", "until.half_width: 3 is greater"),
        ("study: {a: {problem: ant, runs: 5, grid: {steps: 5}}}", "steps: give a list"),
        ("study: {a: {problem: ant, runs: 5, grid: {steps: [5, 0]}}}", "steps must be"),
        ("study: {a: {problem: ant, runs: 5, grid: {steps: [5, 5.0]}}}", "the level 5 twice"),
        *[
            (f"study: {{a: {{problem: ant, {entry}}}}}", message)
            for entry, message in {
                "runs: 5, until: {decided: yes}": "decided applies to the cells of a grid",
                "runs: 5, shared_seeds: yes": "shared_seeds applies to the cells of a grid",
                "grid: {steps: [5, 6]}, until: {decided: yes}": "needs runs or a margin",
                "grid: {steps: [5, 6]}, until: {decided: no}": "either half_width or decided",
                "until: {decided: yes, half_width: 0.1}": "either half_width or decided",
                "until: {half_width: 0.1, margin: 0.1}": "margin goes with decided",
                "until: {decided: yes, at_least: 5}": "at_least goes with half_width",
                "grid: {steps: [5]}, until: {decided: steps, margin: 0.1}": "two or more",
                "grid: {steps: [5]}, runs: 5, shared_seeds: [step]": "'step' is not among the grid",
            }.items()
        ],
        (f"study: {{a: {{{OWN}, settings: {{n: 1}}, grid: {{n: [2]}}}}}}", "n is under both"),
        (f"study: {{a: {{{OWN}, grid: {{n: [2]}}}}, a+n=2: {{{OWN}}}}}", "called a\\+n=2 too"),
        (f"study: {{a: {{{OWN}, grid: {{m: &m {[*range(50)]}, n: *m}}}}}}", "grid has 2,500 cells"),
        (f"study: {{a: {{{OWN}}}}}\nsummary: {{within: n}}", "summary.within: 'n' is not among"),
        (f"study: {{a: {{{OWN}}}}}\nsummary: {{basline: a}}", "summary: unknown key 'basline'"),
        (f"study: {{a: {{{OWN}}}}}\nsummary: {{wide: yes}}", "summary: unknown key 'wide'"),
        (f"study: {{a: {{{OWN}}}}}\nsummary: {{anytime: yes}}", "summary: .*anytime needs"),
        ("study:\n  a: {runs: 5}\n  a: {runs: 6}", "line 3: 'a' is given again, .* line 2"),
        ("study:\n  a:\n    settings: {}\n    settings: {}", "line 4: 'settings' is given again"),
        ("seed: 1\nscale: 010", "line 2: YAML would read 010 as 8"),
        ("shard_minutes: 1:30", "line 1: YAML would read 1:30 as 90"),
        ("study:\n  a:\n\truns: 5", r"mine\.yaml, line 3: found character '\\t'"),
        ("seed: 1\nstudy: {a: [1, 2}\n", "line 2: expected ',' or ']'"),
        ("- ant", "must begin with a key"),
    ],
)
def test_a_mistake_is_named(configured, text, message):
    with pytest.raises(ValueError, match=message):
        configured(text)


def test_names_and_versions_are_as_typed_and_numbers_are_numbers(configured):
    config = configured(f"""
study:
  off: {{{OWN}, version: 1.10, settings: {{rate: 1e-3, on: yes, version: 2}}}}
  010: {{{OWN}, version: 1.1}}
  grid: {{{OWN}, version: 010}}
summary: {{baseline: off}}
""")
    experiments = {name: bank.experiment for name, bank in config.banks.items()}
    versions = {name: experiment.protocol for name, experiment in experiments.items()}
    assert versions == {"off": "version 1.10", "010": "version 1.1", "grid": "version 010"}
    assert experiments["off"].settings == {"rate": 0.001, "on": True, "version": 2}
    assert config.summary == {"baseline": "off", "by": []}


def test_a_built_in_selection_shares_a_grid_with_ones_own(configured, tmp_path):
    (tmp_path / "picks.py").write_text("def select(population, count, rng, share): ...")
    banks = configured("""
study:
  a:
    problem: ant
    runs: 5
    version: 1.10
    settings: {selection.share: 0.5}
    grid: {selection: [tournament, "picks:select"]}
""").banks
    assert list(banks) == ["a+selection=tournament", "a+selection=picks.select"]
    usual, own = (bank.experiment for bank in banks.values())
    assert (usual.user_code, "selection.share" in usual.settings) == (None, False)
    assert own.protocol.endswith("version 1.10")
    assert own.settings["selection.share"] == 0.5


def test_each_hook_has_its_options_only_in_the_cells_where_it_is_the_users(configured, tmp_path):
    (tmp_path / "ops.py").write_text("def cross(a, b, rng, share): ...\ndef pick(p, n, rng): ...")
    banks = configured("""
study:
  a:
    problem: ant
    runs: 5
    programs: true
    repeatable: false
    settings: {selection: "ops:pick", initial_depth: [2, 4]}
    grid: {crossover: [subtree, "ops:cross"], crossover.share: [0.5]}
""").banks
    assert list(banks) == [f"a+crossover={c}+crossover.share=0.5" for c in ("subtree", "ops.cross")]
    experiments = [bank.experiment for bank in banks.values()]
    assert [each.settings.get("crossover.share") for each in experiments] == [None, 0.5]
    assert [(each.programs, each.repeatable) for each in experiments] == [(True, False)] * 2


def test_a_command_gets_its_settings_as_they_were_typed(configured):
    (bank,) = configured("""
study:
  a:
    command: echo {seed} {luby} {release} {steps} {mask} {noise} {restarts}
    success: 10
    runs: 5
    settings: {luby: no, release: 1.10, steps: 1e6, mask: 010, noise: 0.5, restarts: 3}
""").banks.values()
    assert list(bank.experiment.settings.values()) == ["no", "1.10", "1e6", "010", 0.5, 3]
    assert bank.experiment.identity["command"]["success"] == "10"


def test_the_summary_takes_every_option_for_banks_with_names_as_typed(configured):
    options = "expect: 5, paired: 010, anytime: yes, by: [1.10], where: {n: 2}"
    summary = configured(f"study: {{a: {{{OWN}}}}}\nsummary: {{{options}}}").summary
    assert list(summary.values()) == [5, "010", True, ["1.10"], {"n": 2}]


def test_at_least_is_scaled_like_the_runs(configured):
    entry = "{problem: ant, until: {half_width: 0.05, at_least: 3000}}"
    (bank,) = configured(f"scale: 0.1\nstudy: {{a: {entry}}}").banks.values()
    assert bank.stopping_rule.looks == (300, 327, 393)


def test_json_serves_as_well(configured):
    expected = configured("seed: 12")
    assert configured('{\n\t"seed": 12\n}', "mine.json") == expected


def test_values_that_the_command_line_leaves_as_text_mean_the_same():
    def overridden(archive, scale, progn4):
        ant = {"ant": {"settings": {"progn4": progn4}}}
        return load_config(overrides={"archive": archive, "scale": scale, "experiments": ant})

    assert overridden("no", "1e-2", "true") == overridden(False, 0.01, True)
    assert overridden(False, 0.01, True).banks["parity"].runs == 50


def test_an_experiment_may_be_called_like_a_key():
    entry = {"problem": "ant", "runs": "5", "settings": {"steps": "400"}}
    study = dict.fromkeys(["baseline", "function", "version", "settings"], entry)
    banks = load_config(overrides={"study": study}).banks.values()
    assert [(bank.runs, bank.experiment.settings["steps"]) for bank in banks] == [(5, 400)] * 4


def test_the_resampling_seed_follows_the_seed_and_changes_no_run(configured):
    assert configured("seed: 5").resampling_seed == 5
    assert configured("resampling_seed: 5").resampling_seed == 5
    assert configured("resampling_seed: 5").banks == load_config().banks


def test_the_further_parity_runs_follow_the_settings_of_the_first(configured):
    banks = configured("experiments: {parity: {settings: {population: 9}}}").banks
    assert banks["parity-50000"].experiment == banks["parity"].experiment


def test_every_default_bank_is_archived(configured):
    def evolved(config):
        plan = BankPlan(config, ShardPlan(config, on_cluster=lambda: False))
        return [entry for entry in config.entries if not plan.is_archived(entry)]

    assert evolved(load_config()) == []
    assert evolved(configured("experiments: {ant: {settings: {steps: 400}}}")) == ["ant"]
    finer = "experiments: {parameters-ant: {until: {half_width: 0.019}}}"
    assert evolved(configured(finer)) == ["parameters-ant"]


@pytest.mark.parametrize("engine", ["compiled", "deap"])
def test_a_cluster_job_is_given_time_to_spare(engine):
    """The archive's manifest has what the runs really took on the compiled engine."""
    config = load_config(overrides={"engine": engine})
    manifest = json.loads((Path(config.archive) / "manifest.json").read_text())["banks"]
    for name, bank in config.banks.items():
        size = min(costs.shard_size(bank, config, on_cluster=True), manifest[name]["runs"])
        minutes = costs.minutes_to_ask_for([bank], range(size), [], config, attempt=1)
        slower = 100 if engine == "deap" else 1  # and usually several times more
        measured = slower * manifest[name]["cpu_seconds"] / manifest[name]["runs"] * size / 60
        assert measured < minutes < 24 * 60, name


@pytest.mark.parametrize(
    ("entry", "minutes"),
    [
        # Five to start, and one run more for the check.
        (f"{ECHO}, timeout: 60", [5 + 6, 2 * 11]),
        (f"{ECHO}, timeout: 600, seconds_per_run: 4", [5 + 20, 2 * 25]),
        (f"{ECHO}, timeout: 10800", [5 + 360, 2 * 365]),
        (
            "function: 'json:dumps', grid: {n: [1, 2, 3]}, until: {decided: yes, margin: 0.05}",
            [240] * 2,
        ),
    ],
)
def test_a_request_follows_from_the_time_limit_and_is_capped(configured, entry, minutes):
    config = configured(f"study: {{a: {{{entry}}}}}")
    banks = config.entries["a"]
    assert [costs.minutes_to_ask_for(banks, None, banks, config, n) for n in (1, 2)] == minutes

"""Commands and one's own operators, with all that a study's entry can ask for."""

from pathlib import Path

import pytest

import success_rates as sr
from success_rates.workflow import layout

SOLVER = """#!/bin/sh
echo "$1" >>"seeds-$2"
if [ $(($1 % 10)) -lt "$2" ]; then echo "solved at $(($1 % 7))"; else exit 20; fi
"""
COMMAND = {
    "command": "./solver {seed} {tenths}",
    "success": r"solved at (?P<success_generation>\d+)",
    "exit_codes": [0, 20],
    "timeout": 300,
    "grid": {"tenths": [1, 9]},
    "shared_seeds": True,
}


@pytest.mark.parametrize(
    "length",
    [{"runs": 12}, {"until": {"half_width": 0.2}}, {"runs": 60, "until": {"decided": True}}],
    ids=["fixed", "width", "race"],
)
def test_a_grid_of_a_command_on_shared_seeds(make_banks, length):
    Path("solver").write_text(SOLVER)
    Path("solver").chmod(0o755)
    make_banks({"study": {"a": COMMAND | length}}, cores=2)
    seeds = [set(Path(f"seeds-{tenths}").read_text().split()) for tenths in (1, 9)]
    assert seeds[0] <= seeds[1] or seeds[1] <= seeds[0]
    for tenths, used in zip((1, 9), seeds, strict=True):
        bank = sr.read_bank(layout.bank_path(f"a+tenths={tenths}"))
        assert bank.runs == len(used) < 60
        assert bank.successes == sum(int(seed) % 10 < tenths for seed in used)
        assert not bank.records["timed_out"].any()


def test_a_crossover_of_ones_own_races_the_usual_one_and_keeps_its_programs(make_banks):
    Path("ops.py").write_text("def copy(first, second, rng): return first.nodes, second.nodes")
    entry = {"problem": "multiplexer", "runs": 10, "until": {"decided": True}, "programs": True}
    entry |= {"grid": {"crossover": ["subtree", "ops:copy"]}, "shared_seeds": True}
    entry["settings"] = {"population": 20, "generations": 3, "initial_depth": [2, 4]}
    entry["settings"] |= {"max_size": 31, "stop_at_success": False}
    assert make_banks({"study": {"a": entry}}) == ["banks-0-1"]
    assert make_banks({"study": {"a": entry}}) == []
    for cell in "subtree", "ops.copy":
        records = sr.read_bank(layout.bank_path(f"a+crossover={cell}")).records
        assert records["best_size"].between(1, 31).tolist() == [True] * 10
        assert records["size_by_generation"].map(len).tolist() == [4] * 10

import json
import re
import subprocess
import sys

import pytest
from scipy.stats import binom

from success_rates.stats.intervals import METHODS


@pytest.fixture
def numbers(command):
    return lambda *arguments: json.loads(command(*arguments, "--format", "json").out)


def test_known_intervals(numbers):
    assert numbers("interval", "38/38")["upper"] == 1
    assert numbers("interval", "0/77")["lower"] == 0
    assert numbers("interval", "0/10")["upper"] == pytest.approx(0.277533, abs=5e-7)
    exact = numbers("interval", "0/18", "--method", "clopper-pearson", "--alpha", 0.01)
    assert (exact["lower"], exact["upper"]) == (0, pytest.approx(0.254985, abs=5e-7))


@pytest.mark.parametrize("method", METHODS)
def test_successes_and_failures_are_treated_alike(numbers, method):
    for k in (0, 1, 7, 20):
        lower = numbers("interval", f"{k}/20", "--method", method)["lower"]
        upper = numbers("interval", f"{20 - k}/20", "--method", method)["upper"]
        assert lower + upper == pytest.approx(1, abs=1e-15)


def test_each_method_gives_its_own_interval(numbers):
    """The limits of statsmodels' proportion_confint(3, 20)."""
    expected = {
        "wilson": (0.052369, 0.360419),
        "wald": (0, 0.306491),
        "agresti-coull": (0.043939, 0.368849),
        "clopper-pearson": (0.032071, 0.378927),
        "jeffreys": (0.044131, 0.348578),
    }
    for method, limits in expected.items():
        found = numbers("interval", "3/20", "--method", method)
        assert (found["lower"], found["upper"]) == pytest.approx(limits, abs=1e-6)


def test_the_default_is_modified_wilson(command, numbers):
    found = numbers("interval", "1/30")
    assert (found["method"], round(found["lower"], 7)) == ("modified-wilson", 0.0017098)
    assert command("interval", "0/50").err == command("compare", "1/10", "3/300").err == ""


def test_a_small_rate_is_not_rounded_to_nothing(command):
    assert re.search(r"0.000010 +\[0.000001, 0.000057\]", command("interval", "1/100000").out)


def test_compare_gives_first_minus_second(command):
    (row,) = command("compare", "63/93", "38/92", "--format", "csv").rows
    found = [float(row[column]) for column in ("difference", "lower", "upper")]
    assert found == pytest.approx([63 / 93 - 38 / 92, 0.11113, 0.40599], abs=5e-5)


@pytest.mark.parametrize(
    ("counts", "phrase"),
    [
        (("12/50", "29/50"), "is lower than the second, by an estimated 34.0 percentage points"),
        (("5/10", "5/10"), "does not show that the rates are equal"),
        (("30/30", "25/30"), "anywhere from 0.1 percentage points lower to 34.7 higher"),
    ],
)
def test_the_verdict_in_words(command, counts, phrase):
    assert phrase in " ".join(command("compare", *counts).out.split())


@pytest.mark.parametrize(
    ("first", "phrase", "equivalent"),
    [
        ("410/1000", "The rates are equivalent within ±6 percentage points", True),
        ("41/100", "do not settle", False),
        ("600/1000", "are not equivalent", False),
    ],
)
def test_a_margin_asks_for_equivalence(command, numbers, first, phrase, equivalent):
    arguments = ("compare", first, "400/1000", "--margin", 0.06)
    assert phrase in " ".join(command(*arguments).out.split())
    assert numbers(*arguments)["equivalent"] is equivalent


@pytest.mark.parametrize("alpha", [0.01832, 0.01834, 0.05, 0.001])
def test_the_printed_interval_shows_the_verdict_however_close(command, alpha):
    printed = command("compare", "3493/50000", "305/5000", "--alpha", alpha).out
    lower = float(re.search(r"\[(.*),", printed)[1].replace("−", "-"))
    assert lower != 0
    assert (lower > 0) == ("not significant" not in printed) == (alpha > 0.01833)


def test_a_sequential_plan_can_start_later(numbers):
    plan = numbers("plan", "--half-width", 0.1, "--sequential", "--rate", 0, "--at-least", 40)
    assert plan["looks"][0] == plan["expected_runs"] == 40


def test_plans(numbers):
    plan = numbers("plan", "--half-width", 0.1)
    assert plan["runs"] == 93
    assert plan["coverage"] == pytest.approx(binom.pmf(range(38, 56), 93, 0.5).sum())
    assert numbers("plan", "--half-width", 0.1, "--rate", 0.05)["runs"] == 25
    assert numbers("plan", "--half-width", 0.1, "--rate", 0)["runs"] == 16
    assert numbers("plan", "--detect", 0.3, 0.5, "--power", 0.9)["power"] >= 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("interval 51/50", "more successes than runs"),
        ("interval 0/0", "runs must number from 1"),
        ("interval 0.24/50", "not a rate"),
        ("interval 1/999999999999", "100,000,000"),
        ("interval 1/2 --alpha 0.95", "a 95% interval has --alpha 0.05"),
        ("compare 1/2 24%", "'24%' is not successes/runs"),
        ("compare 1/2 1/2 --margin 5", "margin must lie strictly between 0 and 1"),
        ("plan --half-width 0.1 --at-least 9", "--at-least limits a plan with --sequential"),
        ("plan", "give either"),
        ("plan --half-width 0.1 --detect 0.1 0.2", "give either"),
        ("plan --half-width nan", "half-width must lie"),
    ],
)
def test_bad_input_ends_with_one_line_and_status_2(command, arguments, message):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("name", ["interval", "compare", "plan", "summarize"])
def test_help_has_an_example(command, name):
    assert f"Example: success-rates {name}" in command(name, "--help").out


def test_counts_are_answered_without_the_slow_imports():
    script = """
import sys
from success_rates.cli.app import app
for line in ("interval 0/9", "compare 1/9 5/9", "plan --half-width .1", "plan --detect .1 .9"):
    app(line.split(), standalone_mode=False)
print(sorted({"matplotlib", "numba", "pandas", "scipy.stats"} & set(sys.modules)))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.endswith("\n[]\n"), result.stdout + result.stderr


def test_a_limit_is_not_rounded_onto_the_margin(command):
    printed = command("compare", "29/50", "12/50", "--margin", 0.523).out
    assert "[0.130, 0.5232]" in printed
    assert "do not settle" in printed

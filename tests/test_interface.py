"""`import success_rates as sr`: its names, their examples, and the page that lists them."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import success_rates as sr

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "python.md"
FLAGS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    """A working folder that an example may write to, with the checkout's examples and data."""
    for folder in ("examples", "data"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_the_examples")
@pytest.mark.parametrize("name", sr.__all__)
def test_a_public_name_is_documented_and_its_examples_hold(name):
    public = getattr(sr, name)
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for examples in doctest.DocTestFinder().find(public, name, globs={"sr": sr}):
        runner.run(examples)
    assert runner.failures == 0
    assert public.__doc__
    if inspect.isfunction(public):
        assert runner.tries > 0
        assert "Parameters\n" in public.__doc__


@pytest.mark.usefixtures("beside_the_examples")
def test_the_examples_of_the_package_and_the_page_hold():
    assert doctest.testmod(sr).failed == 0
    assert doctest.testfile(str(PAGE), False, optionflags=FLAGS, encoding="utf-8").failed == 0


def test_the_page_lists_exactly_the_public_names():
    assert set(re.findall(r"`sr\.(\w+)", PAGE.read_text(encoding="utf-8"))) == set(dir(sr))


def test_type_checkers_see_the_same_names():
    (block,) = (node for node in ast.parse(inspect.getsource(sr)).body if isinstance(node, ast.If))
    typed = {alias.asname: line.module for line in block.body for alias in line.names}
    assert typed == {name: f"success_rates.{module}" for name, module in sr._MODULE_OF.items()}


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'intervall'"):
        sr.intervall  # noqa: B018


def test_nothing_heavy_is_loaded_until_it_is_needed():
    program = """
import sys
import success_rates as sr
loaded = lambda *names: [name for name in names if name in sys.modules]
print(loaded("numpy", "pandas", "typer"))
sr.interval(12, 50), sr.read_bank
print(loaded("deap", "pandas"))
from success_rates import *
print(loaded("numba", "snakemake", "matplotlib"))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n" * 3

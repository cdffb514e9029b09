"""The pages on the statistics commands, followed to the letter. `...` stands for any output."""

import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return found


def follow(page, command):
    for block in blocks(page, "console"):
        line, shown = block.split("\n", 1)
        result = command(*shlex.split(line.removeprefix("$ success-rates")))
        printed = result.out + result.err
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def test_the_tour_prints_what_it_shows_and_its_paper_compiles(command):
    follow("your-runs.md", command)
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    Path("paper.tex").write_text(*blocks("your-runs.md", "latex"))
    result = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], capture_output=True)
    assert result.returncode == 0, result.stdout[-1500:]
    assert b"Overfull" not in result.stdout


def test_the_reference_prints_what_it_shows(command):
    follow("statistics.md", command)

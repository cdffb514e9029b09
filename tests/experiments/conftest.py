import pytest

from success_rates import Experiment


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Write files into the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.fixture
def experiment_of(project):
    """The experiment of a function with this body."""

    def make(body, header="", **options):
        start = f"import os, random, sys\nimport numpy as np\n{header}\n"
        project({"mine.py": f"{start}def run(seed, settings):\n    {body}\n"})
        return Experiment.of_function("mine:run", {"seen": []}, **options)

    return make

import sys

import pytest

from success_rates import Experiment


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Write files into the working folder. The modules are forgotten after the test."""
    monkeypatch.chdir(tmp_path)
    loaded = sys.modules.copy()

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    yield write
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(vars(module).get("__spec__") if module else ""):
            del sys.modules[name]
    sys.modules.update(loaded)


@pytest.fixture
def experiment_of(project):
    """The experiment of a function with this body."""

    def make(body, header="", **options):
        start = f"import os, random, sys\nimport numpy as np\n{header}\n"
        project({"mine.py": f"{start}def run(seed, settings):\n    {body}\n"})
        return Experiment.of_function("mine:run", {"seen": []}, **options)

    return make

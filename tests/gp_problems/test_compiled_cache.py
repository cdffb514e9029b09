import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba

from gp_problems.catalogue import PROBLEMS, make_engine, make_problem
from gp_problems.compiled import jit

ONE_RUN = """
from gp_problems.catalogue import make_engine, make_problem
from gp_problems.compiled import breeding, jit
print(make_engine(make_problem("multiplexer"))(1).best_errors)
print(jit.cache_folder(), sum(breeding.breed.stats.cache_hits.values()))
"""


def test_two_kinds_of_processor_and_a_race_share_one_home_folder(tmp_path):
    def start(**variables):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), **variables}
        command = [sys.executable, "-c", ONE_RUN]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def finish(processes):
        return [process.communicate()[0].splitlines() for process in processes]

    cold = finish([start(), start(), start(NUMBA_CPU_NAME="generic")])
    warm = finish([start(), start(NUMBA_CPU_NAME="generic")])
    assert len({errors for errors, _ in cold + warm}) == 1
    (own_folder, own_hits), (other_folder, other_hits) = (line.rsplit(" ", 1) for _, line in warm)
    assert own_folder != other_folder
    assert own_hits == other_hits == "1"


def test_each_kernel_has_one_signature():
    """Numba numbers a function's cached versions without a lock: with one, no race can mix them."""
    for name in PROBLEMS:
        make_engine(make_problem(name, {"population": 7, "crossover_rate": 1}))(1)
    modules = [module for name, module in sys.modules.items() if name.startswith(jit.__package__)]
    kernels = {
        function
        for module in modules
        for function in vars(module).values()
        if numba.extending.is_jitted(function) and function.stats.cache_path
    }
    assert len(kernels) > 10
    assert all(len(kernel.signatures) <= 1 for kernel in kernels)


def test_editing_any_source_changes_the_cache_folder(tmp_path, monkeypatch):
    copy = shutil.copytree(Path(jit.__file__).parents[1], tmp_path / "gp_problems")
    monkeypatch.setattr(jit, "__file__", str(copy / "compiled" / "jit.py"))
    folders = {jit.cache_folder()}
    for source in ("regression.py", "compiled/twister.py"):
        with (copy / source).open("a") as file:
            file.write("# edited\n")
        folders.add(jit.cache_folder())
    assert len(folders) == 3

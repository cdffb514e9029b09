import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gp_problems.catalogue import PROBLEMS, evolver
from gp_problems.compiled import jit

# One small kernel stands for all, which are cached in the same way and take long to compile.
ONE_KERNEL = """
import random
from gp_problems.compiled import jit, twister
print(twister.take_over(random.Random(1)).sum())
print(jit.cache_folders()[0], sum(twister._temper.stats.cache_hits.values()))
"""


def test_two_kinds_of_processor_and_a_race_share_one_home_folder(tmp_path):
    def start(**variables):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), **variables}
        command = [sys.executable, "-c", ONE_KERNEL]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def finish(processes):
        return [process.communicate()[0].splitlines() for process in processes]

    cold = finish([start(), start(), start(NUMBA_CPU_NAME="generic")])
    warm = finish([start(), start(NUMBA_CPU_NAME="generic")])
    assert len({result for result, _ in cold + warm}) == 1
    (this_folder, these_hits), (other_folder, other_hits) = (
        line.rsplit(" ", 1) for _, line in warm
    )
    assert this_folder != other_folder
    assert these_hits == other_hits == "1"


def doubled(number):
    return 2 * number


def cache_hits_of_a_fresh_kernel(*arguments):
    fresh = jit.kernel(doubled)
    assert [fresh(argument) for argument in arguments] == [2 * a for a in arguments]
    return sum(fresh.stats.cache_hits.values())


@pytest.mark.parametrize(
    "damaged",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code[:2000] + bytes([code[2000] ^ 1]) + code[2001:],
    ],
    ids=["emptied", "truncated", "a flipped bit"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(damaged, tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_CACHE_FOLDERS", [tmp_path])
    assert cache_hits_of_a_fresh_kernel(3) == 0
    (file,) = tmp_path.iterdir()
    file.write_bytes(damaged(file.read_bytes()))
    assert cache_hits_of_a_fresh_kernel(3) == 0
    assert cache_hits_of_a_fresh_kernel(3) == 1


def test_each_signature_has_a_file_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_CACHE_FOLDERS", [tmp_path])
    assert cache_hits_of_a_fresh_kernel(3) == cache_hits_of_a_fresh_kernel(0.25) == 0
    assert cache_hits_of_a_fresh_kernel(0.25, 3) == 2


def test_every_kernel_that_a_run_needs_is_cached():
    for name in PROBLEMS:
        evolver(name, {"population": 7}, "compiled")(1)
    modules = [module for name, module in sys.modules.items() if name.startswith(jit.__package__)]
    called = {
        function
        for module in modules
        for function in vars(module).values()
        if isinstance(getattr(function, "_cache", None), jit.CheckedCache) and function.signatures
    }
    assert len(called) > 10
    for kernel in called:
        for types in kernel.signatures:
            assert any(map(Path.exists, kernel._cache.paths(types))), kernel


def test_editing_any_source_changes_the_cache_folder(tmp_path, monkeypatch):
    copy = shutil.copytree(Path(jit.__file__).parents[1], tmp_path / "gp_problems")
    monkeypatch.setattr(jit, "__file__", str(copy / "compiled" / "jit.py"))
    folders = {jit.cache_folders()[0]}
    for source in ("regression.py", "compiled/twister.py"):
        with (copy / source).open("a") as file:
            file.write("# edited\n")
        folders.add(jit.cache_folders()[0])
    assert len(folders) == 3


def test_an_edit_takes_effect_where_the_cache_folder_cannot_be_written(tmp_path):
    source, no_code = Path(jit.__file__).parents[1], shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(source, tmp_path / "gp_problems", ignore=no_code)
    (tmp_path / "home").touch()  # not even root can make a folder in a file
    (tmp_path / "use.py").write_text(
        "from gp_problems.compiled.jit import kernel\n"
        "from gp_problems.edited import NUMBER\n"
        "@kernel\n"
        "def number(): return NUMBER\n"
        "print(number(), len(number.stats.cache_hits))\n"
    )

    def result_and_hits(number):
        (copy / "edited.py").write_text(f"NUMBER = {number}")
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "home" / "cache")}
        command = [sys.executable, "-B", "use.py"]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [result_and_hits(n) for n in (1, 1, 22)] == [["1", "0"], ["1", "1"], ["22", "0"]]


def test_a_kernel_runs_where_no_folder_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(jit, "_CACHE_FOLDERS", [tmp_path / "file" / "cache"])
    assert cache_hits_of_a_fresh_kernel(3) == cache_hits_of_a_fresh_kernel(3) == 0

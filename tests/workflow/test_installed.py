"""The package as a user gets it: a wheel, in a read-only environment outside the checkout.

That environment borrows its dependencies from the one that runs the tests, which saves installing
them again. So a test here checks that every import is declared.
"""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import success_rates

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OURS = {"analysis", "figures", "gp_problems", "success_rates"}
BUNDLED = ("Snakefile", "analysis", "data", "examples", "figures", "profiles", "workflow")

pytestmark = pytest.mark.installed


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that what either leaves out is missed."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory, can_unshare):
    """Run one of the environment's programs in a folder."""
    home = tmp_path_factory.mktemp("home")
    environment = home / "env"
    venv.create(environment, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", environment / "bin" / "python")
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel.filename)
    # The .pth files of a folder that is added so are not read, and so the checkout stays unseen.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    launcher = ()
    if can_unshare("--mount"):  # permissions do not hold for root
        script = 'mount --bind -o ro "$0" "$0" && ! test -w "$0" && exec "$@"'
        launcher = ("unshare", "--mount", "sh", "-c", script, environment)
    else:
        run("chmod", "-R", "a-w", environment)
    variables = os.environ | {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(home / "cache")}
    variables.pop("PYTHONPATH", None)

    def call(folder, program, *arguments):
        return run(*launcher, environment / "bin" / program, *arguments, cwd=folder, env=variables)

    yield call
    run("chmod", "-R", "u+w", environment)


def files_under(name):
    paths = [CHECKOUT / name, *(CHECKOUT / name).rglob("*")]
    names = (path.relative_to(CHECKOUT) for path in paths if path.is_file())
    return {
        name.as_posix()
        for name in names
        if not any(part == "__pycache__" or part.startswith(".") for part in name.parts)
    }


def test_the_wheel_holds_the_code_templates_and_data_and_nothing_else(wheel):
    expected = files_under("success_rates") | files_under("gp_problems")
    expected |= {f"success_rates/bundle/{file}" for name in BUNDLED for file in files_under(name)}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert "success_rates/py.typed" in expected
    assert "analysis/__init__.py" not in expected


def test_every_import_is_a_declared_dependency(wheel):
    imported = set()
    for name in wheel.namelist():
        if name.endswith(".py"):
            for node in ast.walk(ast.parse(wheel.read(name))):
                if isinstance(node, ast.Import):
                    imported |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module)
        elif name.endswith((".smk", "Snakefile")):
            imported |= set(re.findall(r"^(?:from|import) (\w+)", wheel.read(name).decode(), re.M))
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    providers = packages_distributions()
    modules = {name.partition(".")[0] for name in imported} - OURS - sys.stdlib_module_names
    assert "llvmlite" in modules
    for module in modules:
        assert declared & set(map(canonicalize_name, providers[module])), module


def test_the_pins_and_the_citation_are_up_to_date():
    lines = (CHECKOUT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for wanted in map(
        Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"]
    ):
        versions = [
            str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)
        ]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted
    citation = yaml.safe_load((CHECKOUT / "CITATION.cff").read_bytes())
    assert citation["version"] == success_rates.__version__


FUNCTION = "WHOSE = 'theirs'\nrun = lambda seed, settings: seed % 2 == 0\n"
LAYOUTS = {
    "plain folders": ("{}/mine.py", "{}.mine"),
    "packages": ("{}/__init__.py", "{}"),
    "single modules": ("{}.py", "{}"),
}
SCRIPT = """
import importlib, sys
import success_rates as sr

assert sr.__file__.startswith(sys.prefix)
assert [importlib.import_module(name).WHOSE for name in sys.argv[1:]] == ["theirs"] * 2
everything = [getattr(sr, name) for name in sr.__all__]
print(sr.summarize("a.parquet").rates["runs"][0])
"""


def write_users_code(folder, layout):
    """An `analysis` and `figures` of the user's own. Returns the names of their two modules."""
    file, module = LAYOUTS[layout]
    for name in ("analysis", "figures"):
        path = folder / file.format(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FUNCTION)
    return module.format("analysis"), module.format("figures")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_beside_a_users_own_analysis_and_figures(installed, tmp_path, layout):
    modules = write_users_code(tmp_path, layout)
    function = f"{modules[layout == 'packages']}:run"
    # `python -m` puts the working folder first, and so is the harder case for the command.
    command = ("python", "-m", "success_rates")
    installed(tmp_path, *command, "run", function, "--first=1", "--runs=9", "--out=a.parquet")
    (tmp_path / "script.py").write_text(SCRIPT)
    assert installed(tmp_path, "python", "script.py", *modules) == "9\n"


def test_reproduce_in_a_folder_with_an_awkward_name(installed, tmp_path):
    work = tmp_path / "résultats d'essai $HOME"
    write_users_code(work, "single modules")
    reproduce = (work, "success-rates", "reproduce")
    output = installed(*reproduce, "results/banks/multiplexer.parquet", "table2", "--cores", "2")
    assert "of 100,000 runs succeeded; taken from the archive" in output
    assert "Population" in (work / "results" / "tables" / "table2.md").read_text(encoding="utf-8")
    # Planning the whole workflow finds every file that its rules read.
    output = installed(*reproduce, "--profile", "profiles/slurm", "--dry-run")
    assert "success_rates/bundle/profiles/slurm" in output


def test_the_examples_run_without_a_clone_and_an_edited_copy_is_kept(installed, tmp_path):
    installed(tmp_path, "success-rates", "examples")
    log = "examples/logs/two_variants_long.csv"
    output = installed(tmp_path, "success-rates", "summarize", log, "--by=variant", "--target=0")
    assert "29" in output
    study = ("--configfile", "examples/onemax.yaml", "--dry-run")
    assert "onemax" in installed(tmp_path, "success-rates", "reproduce", *study)
    assert os.access(tmp_path / "examples/random_sat.sh", os.X_OK)
    (tmp_path / log).write_text("edited")
    with pytest.raises(AssertionError, match="examples exists already"):
        installed(tmp_path, "success-rates", "examples")
    assert (tmp_path / log).read_text() == "edited"

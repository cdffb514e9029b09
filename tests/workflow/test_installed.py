"""The package as a user installs it: in an environment of its own, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parents[2]

pytestmark = pytest.mark.installed


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def last_commit(folder):
    return f"git+{CHECKOUT.as_uri()}"


def read_only(folder, can_unshare):
    """The words that run a command with `folder` read-only, which permissions cannot do to root."""
    if not can_unshare("--mount"):
        run("chmod", "-R", "a-w", folder)
        return ()
    script = 'mount --bind -o ro "$0" "$0" && ! test -w "$0" && exec "$@"'
    return ("unshare", "--mount", "sh", "-c", script, folder)


@pytest.mark.parametrize("package", [wheel, last_commit])
def test_reproduce_in_an_empty_folder(package, tmp_path, tiny_paper, can_unshare):
    environment, work = tmp_path / "env", tmp_path / "résultats d'essai"
    run(sys.executable, "-m", "venv", environment)
    pinned = ("--constraint", CHECKOUT / "requirements.txt")
    run(environment / "bin" / "pip", "install", *pinned, package(tmp_path))

    # Parity keeps its full size, and so comes from the packaged archive.
    small = {name: entry for name, entry in tiny_paper["experiments"].items() if name != "parity"}
    (tmp_path / "small.yaml").write_text(yaml.safe_dump({"experiments": small}))
    work.mkdir()
    launcher = read_only(environment, can_unshare)
    reproduce = (*launcher, environment / "bin" / "success-rates", "reproduce")
    options = {"cwd": work, "env": {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}}
    output = run(*reproduce, "--cores", "2", "--configfile", tmp_path / "small.yaml", **options)

    assert "of 5,000 runs succeeded; taken from the archive" in output
    assert (work / "results" / "report.html").stat().st_size > 100_000
    assert "profiles/slurm" in run(
        *reproduce, "--profile", "profiles/slurm", "--dry-run", **options
    )

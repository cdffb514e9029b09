"""Run a job with its own log. As a program, it evolves: `python -m ….job LOG CORES MINUTES`.

Standard input then holds the request as JSON. The cores and the minutes change no result.
"""

import atexit
import gc
import importlib
import json
import logging
import os
import resource
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import process_time

from success_rates.interrupts import stop_at_once_on_ctrl_c
from success_rates.workflow.layout import CODE, use_the_papers_packages
from success_rates.workflow.requests import Request

# Snakemake sets these to a job's cores. Each core has a worker, whose sums must not depend on them.
_LIBRARIES = ("OMP_NUM", "GOTO_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "NUMEXPR_NUM")


def job_environment() -> dict[str, str]:
    """The variables with which a job runs on the very code that the Snakefile has imported."""
    path = os.pathsep.join(filter(None, (str(CODE), os.environ.get("PYTHONPATH"))))
    return {"PYTHONPATH": path} | {f"{library}_THREADS": "1" for library in _LIBRARIES}


def job_command() -> str:
    """-P keeps a file such as `random.py` in the working folder from standing in for a module."""
    variables = (f"{name}={value}" for name, value in job_environment().items())
    return shlex.join(["env", *variables, sys.executable, "-P", "-m", __name__])


def main(log_file: str, cores: str, minutes: str) -> None:
    prepare_process()
    options = {"cores": int(cores), "minutes": int(minutes)}
    sys.exit(0 if run_logged(sys.stdin.read(), log_file, options) else 1)


def prepare_process() -> None:
    gc.set_threshold(100_000)  # collecting garbage would slow the imports, and Numba's compiling
    atexit.register(gc.freeze)  # and the way out
    stop_at_once_on_ctrl_c()


def run_logged(request_text: str, log_file: str, options: dict[str, int]) -> bool:
    """Run a job with its own log, and return whether it succeeded."""
    started = process_time()
    with _logging_to(log_file) as log:
        try:
            run_job(Request(**json.loads(request_text)), options)
        except Exception as error:
            log.error("error: %s", str(error) or repr(error))
            log.debug("in detail:", exc_info=True)
            return False
        seconds, peak = process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        log.debug("finished in %.1f CPU seconds, with a peak of %d MB", seconds, megabytes)
    return True


def run_job(request: Request, options: dict[str, int]) -> None:
    module, _, function = request.job.rpartition(".")
    if not module.startswith("success_rates."):
        use_the_papers_packages()
    if request.record_as:
        request.record.unlink(missing_ok=True)
    getattr(importlib.import_module(module), function)(**request.arguments, **options)
    if request.record_as:
        request.record.parent.mkdir(parents=True, exist_ok=True)
        request.record.write_text(request.text, encoding="utf-8")


@contextmanager
def _logging_to(log_file: str) -> Iterator[logging.Logger]:
    logging.raiseExceptions = False  # a log that cannot be written must not hide the real error
    to_file, to_console = logging.FileHandler(log_file, "w", "utf-8"), logging.StreamHandler()
    to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    to_console.setLevel(logging.INFO)
    log = logging.getLogger("success_rates")
    log.handlers, log.propagate = [to_file, to_console], False
    log.setLevel(logging.DEBUG)
    try:
        yield log
    finally:
        log.handlers = []
        with suppress(OSError):
            to_file.close()


if __name__ == "__main__":
    main(*sys.argv[1:])

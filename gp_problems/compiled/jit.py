"""How the engine's functions are compiled, and where the machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from llvmlite import binding as llvm

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code allocates nothing, so it can do without Numba's reference counting (_nrt), which
# would cost more than the work. There is no fastmath: every result must equal Python's.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def cache_folder() -> Path:
    """A folder for exactly this source code, compiler and processor.

    Numba alone misses edits to a callee in another module, and lets machines that share a home
    folder overwrite each other's code.
    """
    sources = sorted(Path(__file__).parents[1].glob("*.py")) + sorted(
        Path(__file__).parent.glob("*.py")
    )
    build = (
        numba.__version__,
        numba.config.BOUNDSCHECK,
        numba.config.CPU_NAME or llvm.get_host_cpu_name(),
        numba.config.CPU_FEATURES or llvm.get_host_cpu_features().flatten(),
    )
    key = hashlib.sha256(repr(build).encode() + b"".join(map(Path.read_bytes, sources)))
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("success-rates")
    return Path(root, key.hexdigest()[:16])


_CACHE_FOLDER = cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it."""
    others_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE_FOLDER)
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = others_folder


def inline(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


@inline
def unsigned(index: int) -> int:
    """An index that spares Numba its test for one that counts from the end."""
    return np.uint32(index)  # type: ignore[return-value]

"""How the engine's functions are compiled, and where the machine code is kept."""

import hashlib
import os
import pickle
import sys
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import intrinsic

from gp_problems.compiled.lowering import Function, KernelCompiler
from gp_problems.compiled.lowering import inline as inline

# Compiled code allocates nothing, so it can do without Numba's reference counting (_nrt), which
# would cost more than the work. There is no fastmath, which would change results.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def cache_folders() -> list[Path]:
    """Folders for exactly this source code, compiler and processor, the preferred one first.

    Numba's own cache misses edits to a callee in another module, and lets machines that share a
    home folder overwrite each other's code.
    """
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    build = (
        sys.implementation.cache_tag,
        numba.__version__,
        numba.config.BOUNDSCHECK,
        numba.config.OPT,
        numba.config.ENABLE_AVX,
        numba.config.CPU_NAME or llvm.get_host_cpu_name(),
        numba.config.CPU_FEATURES or llvm.get_host_cpu_features().flatten(),
    )
    key = hashlib.sha256(repr(build).encode() + b"".join(map(Path.read_bytes, sources)))
    usual = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("success-rates")
    roots = usual, Path(__file__).with_name("__pycache__")  # a compute node's home may be read-only
    return [Path(root, key.hexdigest()[:16]) for root in roots]


_CACHE_FOLDERS = cache_folders()


class CheckedCache(NullCache):
    """Keeps a kernel's machine code in one checksummed file for each signature.

    Numba's own files have no checksum, so that damage ends in a crash, and are numbered without a
    lock, so that two processes can mix up two signatures.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def paths(self, signature: Any) -> list[Path]:
        digest = hashlib.sha256(str(signature).encode()).hexdigest()[:16]
        return [folder / f"{self.name}.{digest}.z" for folder in _CACHE_FOLDERS]

    def load_overload(self, signature: Any, context: Any) -> Any:
        """None, which makes Numba compile again, if the file is missing or damaged."""
        context.refresh()
        for path in self.paths(signature):
            with suppress(OSError, zlib.error):
                code = pickle.loads(zlib.decompress(path.read_bytes()))
                return CompileResult._rebuild(context, *code)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses, which hold for this process alone
            return
        code = zlib.compress(dumps(result._reduce()), level=1)
        for path in self.paths(signature):
            unfinished = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(code)
                unfinished.replace(path)
                return
            except OSError:  # a full or read-only disk costs another compilation, and not this run
                with suppress(OSError):
                    unfinished.unlink()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it."""
    compiled = numba.njit(function, pipeline_class=KernelCompiler, **_OPTIONS)
    compiled._cache = CheckedCache(f"{function.__module__}.{function.__name__}")
    return compiled


def pinned(compiled: Function) -> Function:
    """A kernel, for a caller whose arguments always have the types of its first call.

    Numba works out the types anew at each call, which takes as long as a small generation does.
    """
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


@inline
def unsigned(index: int) -> int:
    """An index that spares Numba its test for one that counts from the end."""
    return np.uint32(index)  # type: ignore[return-value]


@intrinsic
def either(typing: Any, condition: Any, when_true: Any, when_false: Any) -> Any:
    """`when_true if condition else when_false`, for integers, and never compiled to a branch.

    The processor has to guess at a branch, and loses time whenever the condition is random.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # An empty piece of assembly hides a value's origin, which LLVM might move into a branch.
        hidden = ir.FunctionType(ir.IntType(64), [ir.IntType(64)])
        values = [builder.asm(hidden, "", "=r,0", [value], False) for value in arguments[1:]]
        choice = builder.select(arguments[0], *values)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return numba.int64(numba.boolean, numba.int64, numba.int64), generate


@intrinsic
def count_ones(typing: Any, word: Any) -> Any:
    """`int.bit_count`, for the 64 bits of a word."""
    return numba.int64(numba.int64), lambda context, builder, _, words: builder.ctpop(*words)


@intrinsic
def keep_apart(typing: Any) -> Any:
    """Keep the calling helper a function of its own, and not copied into each of its callers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")

    return numba.void(), generate

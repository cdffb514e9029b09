"""A function that no module holds, as in a notebook, packed for other processes."""

import hashlib
import io
import random
from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
from deap import creator

from success_rates.experiments.loaded import file_of
from success_rates.experiments.user_code import is_users

_CACHED: Any = type(lru_cache(len))
_generator_of = attrgetter("random.__self__")


class Pickled(NamedTuple):
    content: bytes  # with the globals that it uses, as they were
    digest: str
    modules: tuple[str, ...]  # of the user's project, which it refers to by name


def name_of(function: Callable) -> str:
    while isinstance(function, partial):
        function = function.func
    name = getattr(function, "__name__", type(function).__name__)
    return f"__main__:{name.strip('<>')}"


def pickled(function: Callable) -> Pickled:
    content, essence = io.BytesIO(), io.BytesIO()
    try:
        _Pickler(content).dump(function)
        (essential := _EssencePickler(essence)).dump(function)
    except Exception as error:
        raise ValueError(
            f"{name_of(function).partition(':')[2]} cannot be sent to another process ({error}): "
            "make that object inside the function, or keep the function in a module"
        ) from None
    digest = hashlib.sha256(essence.getvalue()).hexdigest()
    files = {name: file_of(name) for name in essential.modules}
    modules = sorted(name for name, file in files.items() if file and is_users(name, file))
    return Pickled(content.getvalue(), digest, tuple(modules))


class _Pickler(cloudpickle.Pickler):
    """For what cloudpickle would copy though it is shared, or name though no module has it."""

    def reducer_override(self, value: Any) -> Any:
        # A toolbox holds `random.randint`, a method. `random.seed` would not reach a copy of it.
        for module in random, np.random:
            if value is _generator_of(module):
                return _generator_of, (module,)
        if isinstance(value, _CACHED) and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, creator.MetaCreator):
            return creator.meta_create, value.reduce_args
        if value is creator:
            made = [kind for kind in vars(creator).values() if type(kind) is creator.MetaCreator]
            return _creator_after, (made,)
        return super().reducer_override(value)


def _cached(function: Callable, parameters: dict[str, Any]) -> Callable:
    return lru_cache(**parameters)(function)


def _creator_after(_classes: list[type]) -> ModuleType:
    return creator


class _EssencePickler(_Pickler):
    """Leaves out what differs between two sessions with the same code. Nothing can load it."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> Any:
        """What to write in place of a value, or None to write the value."""
        if isinstance(value, ModuleType | FunctionType | type):
            module = value.__name__ if isinstance(value, ModuleType) else value.__module__
            self.modules |= {module} - {"__main__"}
        if type(value) is str:  # as bytes, or it would matter which equal texts are one object
            is_random = value in cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID
            return b"" if is_random else value.encode(errors="surrogatepass")
        if isinstance(value, CodeType):  # without its file, which is the cell's, and its lines
            names = value.co_names, value.co_varnames, value.co_freevars
            return [
                value.co_code,
                value.co_exceptiontable,
                list(value.co_consts),
                *map(list, names),
            ]
        if type(value) in (set, frozenset):
            return ["set", *sorted(value, key=repr)]
        if type(value) is dict and {"__file__", "__name__"} <= value.keys():  # a script's globals
            return [value["__name__"]]
        return None

    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            return tuple, ([value.py_func, value.targetoptions],)  # without its random name
        return super().reducer_override(value)

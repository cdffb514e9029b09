"""Calling a user's selection, crossover or mutation, in the same way on both engines.

docs/your-operators.md says what they are given. Kernels check no bounds, so nothing that such a
function returns may reach one unchecked.
"""

import reprlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gp_problems.algorithm import HOOKS as HOOKS
from gp_problems.algorithm import Algorithm

Integers = NDArray[np.int64]


class HookError(ValueError):
    """A user's function has failed. The message lacks only the run and the function's name."""

    hook = ""  # the setting that names the function


class Population:
    """One generation, as a selection sees it. The arrays are read-only copies."""

    def __init__(
        self,
        generation: int,
        errors: ArrayLike,
        sizes: ArrayLike,
        case_errors: Callable[[], ArrayLike] | None,
    ) -> None:
        self.generation = generation
        self.errors, self.sizes = read_only(errors, np.float64), read_only(sizes, np.int64)
        self._compute, self._is_current = case_errors, True
        self._case_errors: NDArray[np.float64] | None = None

    @property
    def case_errors(self) -> NDArray[np.float64]:
        if self._case_errors is None:
            if self._compute is None:
                raise ValueError("this problem has no case errors, only one error for a program")
            if not self._is_current:
                raise ValueError("case_errors must first be read in the population's own call")
            self._case_errors = read_only(self._compute(), np.float64)
        return self._case_errors


@dataclass(slots=True, eq=False)
class Parent:
    """A tree, as a crossover or a mutation sees it: read-only arrays in prefix order.

    It is no tuple, whose `len` would be taken for the tree's size.
    """

    nodes: Integers
    arities: Integers
    sizes: Integers
    levels: Integers

    @property
    def _numba_type_(self) -> Any:
        from gp_problems.compiled.hook_calls import PARENT  # Numba is slow to import

        return PARENT


class Hook:
    """A user's function, for one run. Its options are the keywords of a `partial`."""

    def __init__(self, name: str, function: Any, rng: np.random.Generator) -> None:
        self.name, self.function, self.rng = name, function, rng
        self.options: dict[str, Any] = {}
        if isinstance(function, partial) and not function.args:
            # Copies, so that no run can change the options of the next.
            self.function, self.options = function.func, deepcopy(function.keywords)
        self.generation = 0  # of the parents

    def choose_parents(self, population: Population, count: int) -> Integers:
        """The `count` parents, and the first again, to mate in a crossover in the last place."""
        returned = self._call(population, count)
        indices = self._integers(returned, "a list of integers")
        population._is_current = False  # the engine is about to overwrite what they come from
        if len(indices) != count:
            self._refuse(f"{count} indices", len(indices))
        size = len(population.errors)
        for place in indices.argmin(), indices.argmax():  # faster than min and max
            if not 0 <= indices[place] < size:
                self._refuse(f"indices from 0 to {size - 1}", np.asarray(returned)[place])
        return np.concatenate([indices, indices[:1]])

    def make_children(self, parents: list[Parent], arities: Integers) -> list[Integers]:
        """A child for each parent: by a mutation of each, or by a crossover of each pair."""
        wanted = "each child as an array of nodes"
        if self.name == "mutation":
            return [self._integers(self._call(parent, arities), wanted) for parent in parents]
        children: list[Integers] = []
        for pair in map(self._call, parents[::2], parents[1::2]):
            try:
                one, other = pair
            except (TypeError, ValueError):
                self._refuse("two children", _described(pair))
            children += self._integers(one, wanted), self._integers(other, wanted)
        return children

    def check_child(self, child: Integers, arities: Integers, known_nodes: int) -> None:
        """Nodes past the primitives, up to `known_nodes`, are the constants drawn so far."""
        open_slots, arity_of = 1, dict(enumerate(arities.tolist()))
        for position, node in enumerate(child.tolist()):
            if not 0 <= node < known_nodes:
                self._refuse(f"nodes from 0 to {known_nodes - 1}", node)
            if not open_slots:
                self._refuse("whole trees", f"one that ends after {position} of {len(child)} nodes")
            open_slots += arity_of.get(node, 0) - 1
        if open_slots:
            self._refuse("whole trees", f"{len(child)} nodes that lack {open_slots} subtree(s)")

    def stopped_by(self, error: BaseException) -> HookError:
        return self._error(f"stopped in generation {self.generation} with {error!r}")

    def _call(self, first: Any, second: Any) -> Any:
        try:
            return self.function(first, second, self.rng, **self.options)
        except (Exception, SystemExit) as error:
            raise self.stopped_by(error) from error

    def _integers(self, returned: Any, wanted: str) -> Integers:
        """A copy, since the function may write to the same array in its next call."""
        try:
            array = np.asarray(returned)
        except (TypeError, ValueError):  # such as lists of unequal lengths
            array = np.asarray(None)
        if array.ndim != 1 or (array.dtype.kind not in "iu" and len(array)):
            self._refuse(wanted, _described(returned))
        return array.astype(np.int64)

    def _refuse(self, wanted: str, found: object) -> NoReturn:
        when = f"in generation {self.generation}"
        raise self._error(f"must return {wanted}, and {when} returned {found}")

    def _error(self, message: str) -> HookError:
        error = HookError(message)
        error.hook = self.name
        return error


def hooks_of(algorithm: Algorithm, seed: int) -> dict[str, Hook]:
    """A run's hooks, by setting. In a generation they draw from one generator, in this order."""
    given = {name: value for name in HOOKS if callable(value := getattr(algorithm, name))}
    if not given:
        return {}
    rng = np.random.default_rng(seed)
    return {name: Hook(name, function, rng) for name, function in given.items()}


def read_only(values: ArrayLike, kind: type) -> np.ndarray:
    array: np.ndarray = np.array(values, kind, order="C")
    array.setflags(write=False)
    return array


def _described(returned: Any) -> str:
    if isinstance(returned, np.ndarray):
        return f"an array of {returned.dtype} with shape {returned.shape}"
    return "a tree, and not its .nodes" if isinstance(returned, Parent) else reprlib.repr(returned)

"""What a problem's trees are made of, numbered alike on both engines and for users' operators."""

from typing import TypeAlias

import numpy as np
from deap import gp

from gp_problems.hooks import read_only
from gp_problems.problem import Problem, functions_of, terminals_of

Node: TypeAlias = gp.Primitive | gp.Terminal
# The last terminal of a problem with random constants. In a tree, a new `Constant` takes its place.
RANDOM_CONSTANT = gp.Terminal("random_constant", True, object)


class Constant(gp.Terminal):
    def __init__(self, value: float, number: int) -> None:
        super().__init__(value, False, object)
        self.number = number


class Primitives:
    """The functions, then the terminals, then the run's random constants in the order of use."""

    def __init__(self, problem: Problem) -> None:
        self.deap_set, self.constant_range = problem.primitive_set(), problem.constant_range()
        self.functions = functions_of(self.deap_set)
        self.terminals = terminals_of(self.deap_set) + [RANDOM_CONSTANT] * bool(self.constant_range)
        self.listed = self.functions + self.terminals
        self.arities = read_only([node.arity for node in self.listed], np.int64)
        self._numbers = {node.name: number for number, node in enumerate(self.listed)}
        self.known = np.array([len(self.listed)])  # the numbers in use, where kernels can count on

    def start_run(self, seed: int) -> None:
        self.known[0], self._values = len(self.listed), np.zeros(len(self.listed))
        if self.constant_range:  # NumPy promises these bits in every version
            self._bits = np.random.PCG64(seed).jumped()

    def constants(self) -> np.ndarray:
        """The values by number. They have a generator to themselves, so they can be drawn ahead."""
        if self.constant_range and len(self._values) < self.known[0]:
            low, high = self.constant_range
            shares = (self._bits.random_raw(self.known.item()) >> 11) / 2.0**53
            self._values = np.concatenate([self._values, low + (high - low) * shares])
        return self._values

    def node(self, number: int) -> Node:
        if number < len(self.listed):
            return self.listed[number]
        return Constant(self.constants().item(number), number)

    def number(self, node: Node) -> int:
        return node.number if isinstance(node, Constant) else self._numbers[node.name]

    def with_constants(self, nodes: list[Node]) -> list[Node]:
        """Put a new constant for each `RANDOM_CONSTANT`, last node first, as `plant` does."""
        nodes = list(nodes)
        for position in reversed(range(len(nodes))):
            if nodes[position] is RANDOM_CONSTANT:
                self.known[0] += 1
                nodes[position] = self.node(self.known.item() - 1)
        return nodes

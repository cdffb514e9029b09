"""A regression program as a formula that SymPy parses.

Division and `log` are protected at 0, which SymPy's are not. Spelling that out everywhere would
make a formula unreadable, so it is done only where the protection acts on one of the run's cases.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from deap import gp

from gp_problems.fit import Line
from gp_problems.formula import Point

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a part of a formula holds together
# For each function: its text, how tight that is, and how tight each argument must be.
TEMPLATES: dict[str, tuple[Any, ...]] = {
    "add": ("{} + {}", SUM, SUM, PRODUCT),
    "sub": ("{} - {}", SUM, SUM, PRODUCT),
    "mul": ("{}*{}", PRODUCT, PRODUCT, POWER),
    "div": ("{}/{}", PRODUCT, PRODUCT, POWER),
    "log": ("log(Abs({}))", ATOM, SUM),
    "sqrt": ("sqrt(Abs({}))", ATOM, SUM),
    "square": ("{}**2", POWER, ATOM),
}
# Anything to the power of 0 is 1. Without Lambda, each nesting would double the text.
PROTECTED: dict[str, tuple[Any, ...]] = {
    "div": ("Lambda((a, b), (a/b)**sign(Abs(b)))({}, {})", ATOM, SUM, SUM),
    "log": ("Lambda(a, log(Abs(a)**sign(Abs(a))))({})", ATOM, SUM),
}
PLAIN_NAME = re.compile(r"[a-z]_?\d*|X\d*")  # SymPy has meanings of its own for E, S, gamma...


class Part(NamedTuple):
    text: str
    tightness: int
    outputs: Sequence[float]

    def held(self, needed: int) -> str:
        """The brackets keep the program's order of operations, and so its rounding."""
        return self.text if self.tightness >= needed else f"({self.text})"


def sympy_text(
    tree: gp.PrimitiveTree, primitives: gp.PrimitiveSet, points: list[Point], scaling: Line | None
) -> str:
    columns = dict(zip(primitives.arguments, zip(*points, strict=True), strict=True))
    parts: list[Part] = []
    for node in reversed(tree):
        if node.arity:
            arguments = [parts.pop() for _ in range(node.arity)]
            outputs = map(primitives.context[node.name], *(part.outputs for part in arguments))
            parts.append(_call(node.name, arguments, list(outputs)))
        elif (name := node.value) in columns:
            text = name if PLAIN_NAME.fullmatch(name) else f"Symbol({name!r})"
            parts.append(Part(text, ATOM, columns[name]))
        else:
            tightness = SUM if node.value < 0 else ATOM
            parts.append(Part(repr(node.value), tightness, [node.value] * len(points)))
    if scaling is None:
        return parts[0].text
    intercept, slope = scaling
    return f"{intercept!r} {'-' if slope < 0 else '+'} {abs(slope)!r}*{parts[0].held(POWER)}"


def _call(name: str, arguments: list[Part], outputs: list[float]) -> Part:
    plain = f"{name}({', '.join(['{}'] * len(arguments))})", ATOM, *[SUM] * len(arguments)
    form = TEMPLATES.get(name, plain)
    if name in PROTECTED and 0 in arguments[-1].outputs:
        if not any(arguments[-1].outputs):  # as in x/(x - x)
            return Part(f"{outputs[0]:g}", ATOM, outputs)
        form = PROTECTED[name]
    template, tightness, *needs = form
    return Part(template.format(*map(Part.held, arguments, needs)), tightness, outputs)

"""A walking ant as one 32-bit number, so that a step is two look-ups and an addition.

From the lowest bit up: TURNED, the column (5 bits), a spare bit, the row (5), a spare bit, ATE, and
a place in a table (18). The row and column are those of the cell ahead, which is the one that the
ant senses and eats. A step off the edge carries into a spare bit, and clearing that wraps around.

The table holds the ant's machine once for each heading, so a place stands for a row and a heading.
It holds what to add to the cell to get the next state. The next place holds that for food ahead.
"""

import numpy as np

from gp_problems import ant
from gp_problems.compiled.ant_machines import (
    ACTION_BITS,
    ACTION_MASK,
    LEFT,
    LINKS,
    MOVE,
    RIGHT,
    rows_of,
)
from gp_problems.compiled.ant_vectors import WIDTH, indices, load, store, where
from gp_problems.compiled.jit import inline, unsigned

HEADINGS = len(ant.HEADINGS)
TURNED = 1
ONE_COLUMN = 2
ONE_ROW = 2 * ant.SIDE * ONE_COLUMN
CELLS = ant.SIDE * ONE_ROW
ATE = 2 * CELLS
CELL_BITS = (ant.SIDE - 1) * (ONE_ROW + ONE_COLUMN)
PLACE_SHIFT = ATE.bit_length()
PLACES = 1 << (32 - PLACE_SHIFT)


def _cell(row: int, column: int) -> int:
    return row % ant.SIDE * ONE_ROW + column % ant.SIDE * ONE_COLUMN


def _effects() -> tuple[np.ndarray, np.ndarray]:
    """What each action does at each heading, found by trying the DEAP problem's own terminals."""
    shifts, headings = np.zeros((2, HEADINGS, ACTION_MASK + 1), np.int64)
    terminals = ant.Ant().primitive_set().context
    for heading in range(HEADINGS):
        for action, name in ((LEFT, "left"), (RIGHT, "right"), (MOVE, "move")):
            walk = ant.Walk(0)
            walk.heading = heading
            row, column = walk.cell_ahead()
            terminals[name](walk)
            new_row, new_column = walk.cell_ahead()
            shifts[heading, action] = _cell(new_row - row, new_column - column)
            headings[heading, action] = walk.heading
    return shifts, headings


CELL_SHIFT, NEXT_HEADING = _effects()
FIRST_CELL = _cell(*ant.Walk(0).cell_ahead())
FOOD_CELLS = np.array(sorted(_cell(*cell) for cell in ant.FOOD), np.uint16)


@inline
def tabulate(pool: np.ndarray, machine: int, table: np.ndarray, first: int) -> int:
    """Write a machine into the table from place `first` on, and return the ant's first state."""
    length = 2 * rows_of(pool, machine)
    apart = (length + WIDTH - 1) & -WIDTH  # from one heading's copy to the next
    start, food_ahead = machine + LINKS + length - 2, indices() & 1
    restart = where(food_ahead, pool[unsigned(start + 1)], pool[unsigned(start)])
    for i in range(0, length, WIDTH):
        links = load(pool, machine + LINKS + i)
        links = where(links, links, restart)
        actions, places = links & ACTION_MASK, (links >> ACTION_BITS) * 2 + first
        for heading in range(HEADINGS):
            left = _change(heading, LEFT, apart) + TURNED
            right = _change(heading, RIGHT, apart) + TURNED
            move = food_ahead * ATE + _change(heading, MOVE, apart)
            changes = where(actions == LEFT, left, where(actions == RIGHT, right, move))
            store(table, first + heading * apart + i, changes + (places << PLACE_SHIFT))
    return ((first + length - 2) << PLACE_SHIFT) + FIRST_CELL


@inline
def _change(heading: int, action: int, apart: int) -> int:
    return (NEXT_HEADING[heading, action] * apart << PLACE_SHIFT) + CELL_SHIFT[heading, action]

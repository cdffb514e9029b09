"""An ant's place as one number, to which an action adds a constant.

From the lowest bit up: heading (2 bits), column (5), a spare bit, row (5), a spare bit, and the
food eaten. The row and column are those of the cell ahead, which is the one that the ant senses
and eats. A step off the edge carries into a spare bit, and clearing that wraps the trail around.
"""

import numpy as np

from gp_problems import ant
from gp_problems.compiled.ant_machines import ACTION_BITS, LEFT, MOVE, RIGHT
from gp_problems.compiled.jit import inline

ACTIONS = 1 << ACTION_BITS
EAT = 3  # the fourth action: a move onto food
HEADINGS = len(ant.HEADINGS)
ONE_COLUMN = HEADINGS
ONE_ROW = 2 * ant.SIDE * ONE_COLUMN
ONE_MEAL = 2 * ant.SIDE * ONE_ROW
SPARE_BITS = ant.SIDE * (ONE_ROW + ONE_COLUMN)


def _place(row: int, column: int, heading: int) -> int:
    return row % ant.SIDE * ONE_ROW + column % ant.SIDE * ONE_COLUMN + heading


def _changes() -> np.ndarray:
    """What each action adds at each heading, found by trying the DEAP problem's own terminals."""
    changes = np.zeros((HEADINGS, ACTIONS), np.int32)
    terminals = ant.Ant().primitive_set().context
    for heading in range(HEADINGS):
        for action, name in ((LEFT, "left"), (RIGHT, "right"), (MOVE, "move")):
            walk = ant.Walk(0)
            walk.heading = heading
            row, column = walk.cell_ahead()
            terminals[name](walk)
            new_row, new_column = walk.cell_ahead()
            changes[heading, action] = _place(new_row - row, new_column - column, walk.heading)
            changes[heading, action] -= heading
    changes[:, EAT] = changes[:, MOVE] + ONE_MEAL
    return changes.ravel()


_CHANGES = _changes()
FIRST_PLACE = _place(*ant.Walk(0).cell_ahead(), heading=0)
# Whether there is food, for each value of `cell_ahead`.
FULL_TRAIL = np.array([c == "#" for row in ant.TRAIL for c in row.ljust(2 * ant.SIDE)], np.uint8)


@inline
def cell_ahead(place: int) -> int:
    return place % ONE_MEAL // ONE_COLUMN


@inline
def after_action(place: int, action: int) -> int:
    return (place + _CHANGES[place % HEADINGS * ACTIONS + action]) & ~SPARE_BITS

"""An ant's program as a state machine, and the pool that holds the machines of a run.

Only leaves take time, and which leaf comes next depends on nothing but the last one and on whether
there is food ahead. So a machine has a row for each leaf, from the last to the first, and then one
for the start of the program. A row holds two links: without food ahead, and with it. A link is the
row of the next leaf, shifted left, plus that leaf's action. Link 0 ends the program.

A leaf that can never run gets no row: in `if_food_ahead(if_food_ahead(a, b), c)`, `b` would need
food both to be ahead and not to be. Programs that differ only in such leaves have equal machines.
"""

import numpy as np

from gp_problems.compiled.jit import inline, unsigned

ACTION_BITS = 2
ACTION_MASK = (1 << ACTION_BITS) - 1
LEFT, RIGHT, MOVE = 1, 2, 3  # an action is the number of its terminal's node in the arena

# A machine is named by its first index in the pool, where these three parts follow each other.
ROWS, ERROR, LINKS = range(3)
NO_MACHINE = 0  # has no rows, so that it equals no other
FIRST_MACHINE = LINKS


@inline
def rows_of(pool: np.ndarray, machine: int) -> int:
    return int(np.int64(pool[unsigned(machine + ROWS)]))

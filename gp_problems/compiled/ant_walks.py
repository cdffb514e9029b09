"""Walking the trail, eight ants at a time.

Each step of a walk waits for the one before it. Stepping several ants in turn, each in a lane of
its own, gives the processor independent work to do meanwhile.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem

from gp_problems.compiled.ant_machines import (
    ACTION_BITS,
    ACTION_MASK,
    ERROR,
    LINKS,
    MOVE,
    NO_MACHINE,
    rows_of,
)
from gp_problems.compiled.ant_states import (
    ATE,
    CELL_BITS,
    CELL_SHIFT,
    CELLS,
    FIRST_CELL,
    FOOD_CELLS,
    HEADINGS,
    NEXT_HEADING,
    ONE_COLUMN,
    PLACE_SHIFT,
    PLACES,
    tabulate,
)
from gp_problems.compiled.ant_vectors import WIDTH, bits, load
from gp_problems.compiled.arena import aligned_zeros
from gp_problems.compiled.jit import count_ones, either, inline, keep_apart, unsigned

LANES = 8
MOST_ROWS = 4000  # of a machine in a lane: LANES of them, at all headings, fit in the table
ROUND = 60  # steps between two looks at whether a walk is over
TRACK = 64  # a lane's room for the states of one round: whole vectors
WALKER = np.dtype(
    [
        ("machine", np.int64),  # NO_MACHINE while the lane is idle
        ("steps_left", np.int64),
        ("meals", np.int64),
        ("hungry_rounds", np.int64),  # since the last meal
        ("landmark", np.int64),  # a state that it has been in since then
    ]
)
Walker = Any  # one element of an array of WALKER
_A_STATE_FOR_EACH_LANE = (0,) * LANES


class Lanes(NamedTuple):
    steps: int  # those on which a move eats
    most_rows: int
    walkers: np.ndarray
    tracks: np.ndarray
    food: np.ndarray
    table: np.ndarray

    @classmethod
    def of(cls, steps: int) -> Self:
        walkers, food = np.zeros(LANES, WALKER), np.zeros(CELLS // ONE_COLUMN * LANES, np.uint8)
        # Idle lanes go on stepping through whatever the table holds, so every place must exist.
        tracks, table = (aligned_zeros((n,), np.uint32) for n in (LANES * TRACK, PLACES + 1))
        return cls(steps, MOST_ROWS, walkers, tracks, food, table)


@inline
def walk_all(pool: np.ndarray, machines: np.ndarray, lanes: Lanes) -> None:
    """Fill in these machines' errors. Each walks in the first lane that comes free."""
    started = finished = 0
    while finished < len(machines):
        for lane in range(LANES):
            walker = lanes.walkers[lane]
            if walker.machine == NO_MACHINE and started < len(machines):
                _set_out(pool, machines[unsigned(started)], lanes, lane)
                started += 1
        _walk_round(lanes.tracks, lanes.food, lanes.table)
        for lane in range(LANES):
            walker = lanes.walkers[lane]
            if walker.machine != NO_MACHINE and _review_round(walker, lanes.tracks, lane):
                pool[unsigned(walker.machine + ERROR)] = len(FOOD_CELLS) - walker.meals
                walker.machine = NO_MACHINE
                finished += 1


@inline
def _food_index(cell: int, lane: int) -> int:
    return unsigned(cell) * (LANES // ONE_COLUMN) + unsigned(lane)


@inline
def _set_out(pool: np.ndarray, machine: int, lanes: Lanes, lane: int) -> None:
    for cell in FOOD_CELLS:
        lanes.food[_food_index(cell, lane)] = 1
    walker = lanes.walkers[lane]
    walker.machine, walker.hungry_rounds = machine, 0
    if rows_of(pool, machine) <= lanes.most_rows:
        walker.meals, walker.steps_left = 0, lanes.steps
        walker.landmark = tabulate(pool, machine, lanes.table, lane * HEADINGS * 2 * MOST_ROWS)
        lanes.tracks[lane * TRACK + ROUND - 1] = walker.landmark
    else:
        walker.meals, walker.steps_left = _walk_alone(pool, machine, lanes, lane), 0


@inline
def _walk_alone(pool: np.ndarray, machine: int, lanes: Lanes, lane: int) -> int:
    """The meals of a machine that is too large for the table, by plain steps."""
    links = pool[machine + LINKS :]
    row = start = rows_of(pool, machine) - 1
    cell, heading, meals = FIRST_CELL, 0, 0
    for _ in range(lanes.steps):
        food_ahead = int(np.int64(lanes.food[_food_index(cell, lane)]))
        link = links[2 * row + food_ahead] or links[2 * start + food_ahead]
        row, action = int(np.int64(link)) >> ACTION_BITS, link & ACTION_MASK
        if action == MOVE:
            meals += food_ahead
            lanes.food[_food_index(cell, lane)] = 0
        cell = (cell + CELL_SHIFT[heading, action]) & CELL_BITS
        heading = NEXT_HEADING[heading, action]
    return meals


@inline
def _walk_round(tracks: np.ndarray, food: np.ndarray, table: np.ndarray) -> None:
    keep_apart()
    states = _A_STATE_FOR_EACH_LANE  # a tuple, unlike an array, stays in the processor's registers
    for lane in range(LANES):
        states = tuple_setitem(states, lane, np.int64(tracks[lane * TRACK + ROUND - 1]))
    for time in range(ROUND):
        for lane in range(LANES):
            cell, place = states[lane] & CELL_BITS, states[lane] >> PLACE_SHIFT
            food_ahead = food[_food_index(cell, lane)]
            state = np.uint32(cell + table[np.uint64(place + food_ahead)])
            food[_food_index(cell, lane)] = food_ahead & state  # food stays if the ant TURNED
            tracks[lane * TRACK + time] = state
            states = tuple_setitem(states, lane, np.int64(state))


@inline
def _review_round(walker: Walker, tracks: np.ndarray, lane: int) -> bool:
    """Count the round's meals, and say whether the walk is over.

    An ant that is back in an earlier state, with no meal since, will circle for ever. The landmark
    is renewed after 0, 1, 2, 4 ... hungry rounds, so a circle of any length is noticed (Brent).
    """
    ate = returned = 0  # a bit for each step
    for time in range(0, ROUND, WIDTH):
        states = load(tracks, lane * TRACK + time)
        ate |= bits(states & ATE) << time
        returned |= bits(states == walker.landmark) << time
    in_time = (1 << min(walker.steps_left, ROUND)) - 1
    meals = count_ones(ate & in_time)
    walker.meals += meals
    walker.steps_left -= ROUND
    walker.hungry_rounds = hungry = (walker.hungry_rounds + 1) * (meals == 0)
    latest = tracks[lane * TRACK + ROUND - 1]
    walker.landmark = either(count_ones(hungry) <= 1, latest, walker.landmark)
    return bool((walker.steps_left <= 0) | ((meals == 0) & (returned & in_time != 0)))

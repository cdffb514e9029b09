"""The ant: state machines walk the trail side by side, by table look-ups alone.

Each step of a walk waits for the one before it. Stepping several ants in turn gives the processor
independent work to do meanwhile.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from gp_problems import ant
from gp_problems.compiled import ant_machines
from gp_problems.compiled.ant_machines import ACTION_BITS, Machines
from gp_problems.compiled.arena import Arena, with_room
from gp_problems.compiled.jit import inline, kernel
from gp_problems.compiled.scorer import Scorer
from gp_problems.compiled.seeding import STACK_SIZE

LEFT, RIGHT, MOVE = 1, 2, 3
ACTIONS = 1 << ACTION_BITS
HEADINGS = len(ant.HEADINGS)
LANES = 8


class Lanes(NamedTuple):
    """The ants that are walking now."""

    rows: np.ndarray
    poses: np.ndarray
    food: np.ndarray  # a trail for each, interleaved so that ants in one cell share a cache line
    links: np.ndarray


def _pose(walk: ant.Walk) -> int:
    """Where an ant stands, told by the cell ahead because that is the one it senses and eats."""
    row, column = walk.cell_ahead()
    return (row * ant.SIDE + column) * HEADINGS + walk.heading


def _pose_table() -> np.ndarray:
    """The pose after each pose and action, taken from the DEAP problem's own terminals."""
    table = np.zeros(ant.SIDE**2 * HEADINGS * ACTIONS, np.uint16)
    terminals = ant.Ant().primitive_set().context
    walk = ant.Walk(0)
    for row, column, heading in product(range(ant.SIDE), range(ant.SIDE), range(HEADINGS)):
        for action, name in ((LEFT, "left"), (RIGHT, "right"), (MOVE, "move")):
            walk.cell, walk.heading = (row, column), heading
            before = _pose(walk)
            terminals[name](walk)
            table[before * ACTIONS + action] = _pose(walk)
    return table


NEXT_POSE = _pose_table()
FIRST_POSE = _pose(ant.Walk(0))
FOOD_CELLS = np.array(sorted(row * ant.SIDE + column for row, column in ant.FOOD), np.uint32)


class WalkScorer(Scorer):
    def __init__(self, problem: ant.Ant) -> None:
        self.eating_steps = problem.steps - 1
        self.machines, self.spare = (
            Machines(
                np.zeros(problem.population + 1, np.int64),
                np.empty(0, np.uint32),
                np.empty(0, np.bool_),
            )
            for _ in range(2)
        )
        self.to_walk = np.empty(problem.population, np.int64)
        self.stack = np.empty((STACK_SIZE, 4), np.int64)
        self.lanes = Lanes(
            rows=np.empty(LANES, np.uint32),
            poses=np.empty(LANES, np.uint32),
            food=np.zeros(ant.SIDE**2 * LANES, np.uint8),
            links=np.empty(0, np.uint32),
        )

    def forget_nodes(self) -> None:
        """Machines do not refer to nodes."""

    def score(
        self, arena: Arena, roots: np.ndarray, births: np.ndarray | None, errors: np.ndarray
    ) -> None:
        starts, steps, executed = self.spare
        rows = ant_machines.lay_out(arena.nodes, roots, starts)
        machines = Machines(starts, with_room(steps, 2 * rows), with_room(executed, rows))
        machines.executed[:rows] = False
        if births is None:
            ant_machines.build(arena.nodes, roots, machines, self.stack)
            to_walk = np.arange(len(roots))
        else:
            listed = ant_machines.splice(arena.nodes, births, self.machines, machines, self.to_walk)
            to_walk = self.to_walk[:listed]
            errors[:] = errors[births["parent"]]
        self.lanes = self.lanes._replace(links=with_room(self.lanes.links, 2 * rows))
        _walk_all(machines, to_walk, self.eating_steps, self.lanes, errors)
        self.machines, self.spare = machines, self.machines


@kernel
def _walk_all(
    machines: Machines, to_walk: np.ndarray, steps: int, lanes: Lanes, errors: np.ndarray
) -> None:
    for first in range(0, len(to_walk), LANES):
        ants = to_walk[first : first + LANES]
        for lane in range(LANES):
            walker = ants[min(lane, len(ants) - 1)]  # spare lanes repeat the last ant
            _link(machines, walker, lanes.links)
            lanes.rows[lane], lanes.poses[lane] = machines.starts[walker], FIRST_POSE
        for cell in FOOD_CELLS:
            for lane in range(LANES):
                lanes.food[cell * LANES + lane] = 1
        for _ in range(steps):
            for lane in range(LANES):
                _step(lanes, lane, machines.executed)
        for lane in range(len(ants)):
            left = 0
            for cell in FOOD_CELLS:
                left += lanes.food[cell * LANES + lane]
            errors[ants[lane]] = left


@inline
def _link(machines: Machines, walker: int, links: np.ndarray) -> None:
    """Copy a machine so that it restarts by itself, and counts rows as the population does."""
    start, stop = machines.starts[walker], machines.starts[walker + 1]
    steps, linked = machines.steps[2 * start : 2 * stop], links[2 * start :]
    without_food, with_food = steps[0], steps[1]
    for i in range(len(steps)):
        restart = with_food if i & 1 else without_food
        linked[i] = (steps[i] if steps[i] else restart) + (start << ACTION_BITS)


@inline
def _step(lanes: Lanes, lane: int, executed: np.ndarray) -> None:
    pose = lanes.poses[lane]
    ahead = pose // HEADINGS * LANES + lane
    food_ahead = lanes.food[ahead]
    step = lanes.links[2 * lanes.rows[lane] + food_ahead]
    row, action = step >> ACTION_BITS, step % ACTIONS
    executed[row] = True
    lanes.food[ahead] = food_ahead & (action != MOVE)
    lanes.rows[lane], lanes.poses[lane] = row, NEXT_POSE[pose * ACTIONS + action]

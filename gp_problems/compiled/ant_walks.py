"""The ant: state machines walk the trail side by side, by table look-ups alone.

Each step of a walk waits for the one before it. Stepping several ants in turn, each in a lane of
its own, gives the processor independent work to do meanwhile.
"""

from typing import Any

import numpy as np

from gp_problems import ant
from gp_problems.algorithm import Algorithm
from gp_problems.compiled import ant_machines
from gp_problems.compiled.ant_machines import ACTION_BITS, MOVE, PADDING, Machines, padded
from gp_problems.compiled.ant_places import (
    ACTIONS,
    EAT,
    FIRST_PLACE,
    FULL_TRAIL,
    ONE_MEAL,
    after_action,
    cell_ahead,
)
from gp_problems.compiled.arena import Arena, with_room
from gp_problems.compiled.brood import Brood
from gp_problems.compiled.initialization import STACK_SIZE
from gp_problems.compiled.jit import inline, kernel, unsigned
from gp_problems.compiled.scorer import Scorer
from gp_problems.problem import functions_of

ALL_FOOD = len(ant.FOOD)
LANES = 8
ROUND = 60  # steps between two looks at whether a walk is over
MEMORY = 2 * ROUND  # a cycle is noticed if it is shorter than this
LANE = np.dtype(
    [
        ("ant", np.int64),  # -1 while the lane is idle
        ("steps_left", np.int64),
        ("rows", np.uint32, MEMORY),  # the ant's latest states, in a ring
        ("places", np.uint32, MEMORY),
        ("food", np.uint8, len(FULL_TRAIL)),
    ]
)
Lane = Any  # one element of an array of LANE


class WalkScorer(Scorer):
    def __init__(self, problem: ant.Ant, algorithm: Algorithm) -> None:
        self.eating_steps = problem.steps - 1
        names = [function.name for function in functions_of(problem.primitive_set())]
        self.sensor = names.index("if_food_ahead") if "if_food_ahead" in names else -1
        self.machines, self.spare = (
            Machines(
                np.zeros(algorithm.population + 1, np.int64),
                np.empty(0, np.uint32),
                np.empty(0, np.bool_),
            )
            for _ in range(2)
        )
        self.to_walk = np.empty(algorithm.population, np.int64)
        self.stack = np.empty((STACK_SIZE, 4), np.int64)
        self.lanes = np.zeros(LANES, LANE)
        self.links = np.empty(0, np.uint32)

    def forget_nodes(self) -> None:
        """Machines do not refer to nodes."""

    def score_initial(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self._score(arena, brood.roots, None, errors)

    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self._score(arena, brood.roots, brood.births, errors)

    def _score(
        self, arena: Arena, roots: np.ndarray, births: np.ndarray | None, errors: np.ndarray
    ) -> None:
        starts, steps, executed = self.spare
        if births is None:
            rows = ant_machines.lay_out(arena.nodes, roots, starts)
        else:
            rows = ant_machines.lay_out_children(arena.nodes, births, self.machines.starts, starts)
        rows += PADDING
        machines = Machines(starts, with_room(steps, 2 * rows), with_room(executed, rows))
        if births is None:
            ant_machines.build(arena.nodes, self.sensor, roots, machines, self.stack)
            to_walk = np.arange(len(roots))
        else:
            listed = ant_machines.splice(
                arena.nodes, self.sensor, births, self.machines, machines, self.to_walk, self.stack
            )
            to_walk = self.to_walk[:listed]
            errors[:] = errors.take(births["parent"])
        if len(to_walk):
            self.links = with_room(self.links, 2 * rows)
            _walk_all(machines, to_walk, self.eating_steps, self.lanes, self.links, errors)
        self.machines, self.spare = machines, self.machines


@kernel
def _walk_all(
    machines: Machines,
    to_walk: np.ndarray,
    steps: int,
    lanes: np.ndarray,
    links: np.ndarray,
    errors: np.ndarray,
) -> None:
    """Walk the listed ants, each in the first lane that comes free.

    Lanes run in whole rounds, and idle ones go on walking some ant. At worst that marks a leaf as
    executed that was not, which costs a later walk and changes no result.
    """
    for lane in lanes:
        lane.ant, lane.rows[:], lane.places[:] = -1, machines.starts[to_walk[0]], FIRST_PLACE
    started = finished = now = 0
    while finished < len(to_walk):
        for lane in lanes:
            if lane.ant < 0 and started < len(to_walk):
                lane.ant, lane.steps_left = to_walk[started], steps
                _link(machines, lane.ant, links)
                _set_out(lane, machines.starts[lane.ant], (now - 1) % MEMORY)
                started += 1
        _walk_round(lanes, now, links, machines.executed)
        for lane in lanes:
            if lane.ant >= 0 and (lane.steps_left <= ROUND or _goes_in_circles(lane, now)):
                last_step = (now + min(lane.steps_left, ROUND) - 1) % MEMORY
                errors[lane.ant] = ALL_FOOD - lane.places[last_step] // ONE_MEAL
                lane.ant = -1
                finished += 1
            lane.steps_left -= ROUND
        now = (now + ROUND) % MEMORY


@inline
def _set_out(lane: Lane, row: int, time: int) -> None:
    lane.rows[time], lane.places[time] = row, FIRST_PLACE
    for cell in range(len(FULL_TRAIL)):
        lane.food[cell] = FULL_TRAIL[cell]


@inline
def _link(machines: Machines, walker: int, links: np.ndarray) -> None:
    """Copy a machine so that it restarts and eats, and counts rows as the population does."""
    start, stop = machines.starts[walker], machines.starts[walker + 1]
    steps, linked = machines.steps[2 * start :], links[2 * start :]
    without_food, with_food = steps[0], steps[1]
    for i in range(padded(2 * (stop - start))):
        food_ahead = i & 1
        step = steps[i] if steps[i] else with_food if food_ahead else without_food
        linked[i] = step + (step & food_ahead) * (EAT - MOVE) + (start << ACTION_BITS)
    machines.executed[start:stop] = False


@inline
def _walk_round(lanes: np.ndarray, now: int, links: np.ndarray, executed: np.ndarray) -> None:
    """All lanes choose their step before any takes it, which keeps each chain of waits short."""
    before = unsigned((now - 1) % MEMORY)
    for time in range(now, now + ROUND):
        after = unsigned(time)
        for number in range(LANES):
            lane = lanes[number]
            place = lane.places[before]
            food_ahead = lane.food[cell_ahead(place)]
            step = links[2 * lane.rows[before] + food_ahead]
            lane.food[cell_ahead(place)] = food_ahead & ~step  # only MOVE and EAT are odd
            lane.rows[after] = step  # with its action, until it is taken
        for number in range(LANES):
            lane = lanes[number]
            step = lane.rows[after]
            lane.places[after] = after_action(lane.places[before], step % ACTIONS)
            lane.rows[after] = step >> ACTION_BITS
            executed[step >> ACTION_BITS] = True
        before = after


@inline
def _goes_in_circles(lane: Lane, now: int) -> bool:
    """An ant that is back in an earlier state has eaten nothing since, and never will again."""
    row, place, visits = lane.rows[now + ROUND - 1], lane.places[now + ROUND - 1], np.uint32(0)
    for time in range(MEMORY):
        visits = np.uint32(visits + ((lane.rows[time] == row) & (lane.places[time] == place)))
    return bool(visits > 1)

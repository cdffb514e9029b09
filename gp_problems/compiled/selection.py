"""Choosing parents: the twin of `gp_problems/selection.py`."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from gp_problems.algorithm import Algorithm
from gp_problems.compiled.jit import count_ones, either, inline, kernel, unsigned
from gp_problems.compiled.lowering import dispatched
from gp_problems.compiled.twister import below, next_word, next_words, spare_bits


class Tournament(NamedTuple):
    # Errors are never negative, so as integers their bits sort as they do, and compare faster.
    error_bits: np.ndarray
    population: int
    size: int


def tournament_selector(algorithm: Algorithm) -> tuple[Tournament, np.ndarray]:
    """With the array that it reads the errors from. Draws past its end meet an infinite error."""
    population, size = algorithm.population, algorithm.tournament_size
    padded = np.full(1 << population.bit_length(), np.inf, np.float32)
    return Tournament(padded.view(np.int32), population, size), padded[:population]


def tournament(selector: Tournament, stream: np.ndarray) -> int:
    error_bits, population, missing = selector
    best, winner = 1 << 62, 0
    while missing:
        position, stop = next_words(stream, missing)
        while position < stop:
            entrant = unsigned(stream[np.uint64(position)] >> spare_bits(population))
            position += 1
            missing -= entrant < unsigned(population)
            error = np.int64(error_bits[entrant])
            winner, best = either(error < best, entrant, winner), either(error < best, error, best)
    return winner


class Lexicase(NamedTuple):
    """Sets of individuals are bits, 64 to a word, so that most cases filter by one AND a word."""

    case_errors: np.ndarray  # (individuals, cases)
    best_on: np.ndarray  # for each case, the set of those with the population's least error
    order: np.ndarray  # the cases, as shuffled
    words: np.ndarray  # the candidates' set: the numbers of its words that are not empty,
    bits: np.ndarray  # and those words


def lexicase_selector(case_errors: np.ndarray) -> Lexicase:
    individuals, cases = case_errors.shape
    words = (individuals + 63) // 64
    best_on = np.zeros((cases, words), np.int64)
    _find_best(case_errors, case_errors.min(axis=0), best_on)
    return Lexicase(
        case_errors, best_on, np.empty(cases, np.uint32), *np.empty((2, words), np.int64)
    )


@kernel
def _find_best(case_errors: np.ndarray, least: np.ndarray, best_on: np.ndarray) -> None:
    for individual in range(len(case_errors)):
        for case in range(len(least)):
            is_best = case_errors[individual, case] == least[case]
            best_on[case, individual // 64] |= is_best << (individual % 64)


def lexicase(selector: Lexicase, stream: np.ndarray) -> int:
    case_errors, best_on, order, words, bits = selector
    _shuffle_range(stream, order)
    left = len(words)
    for word in range(left):
        words[word], bits[word] = word, -1
    bits[left - 1] = (2 << (len(case_errors) - 1) % 64) - 1
    for case in order:
        best = others = 0
        for i in range(left):
            best |= bits[i] & best_on[case, unsigned(words[i])]
            others |= bits[i] & ~best_on[case, unsigned(words[i])]
        # If errors are bytes, they are right or wrong, and the others are all just as wrong.
        if (others != 0) & ((best != 0) | (case_errors.itemsize > 1)):
            if best:
                for i in range(left):
                    bits[i] &= best_on[case, unsigned(words[i])]
            else:
                _keep_least(case_errors[:, case], words[:left], bits)
            left = _drop_empty(words[:left], bits)
            if left == 1 and count_ones(bits[0]) == 1:
                break
    return _draw_member(stream, words[:left], bits)


@inline
def _shuffle_range(stream: np.ndarray, order: np.ndarray) -> None:
    """`random.shuffle` on 0, 1, 2..."""
    for place in range(len(order)):
        order[place] = place
    place = len(order) - 1
    while place > 0:  # a word that Python rejects swaps a case with itself, which saves a branch
        drawn = next_word(stream) >> spare_bits(place + 1)
        own, other = unsigned(place), unsigned(either(drawn <= place, drawn, place))
        order[own], order[other] = order[other], order[own]
        place -= drawn <= place


@inline
def _keep_least(errors: np.ndarray, words: np.ndarray, bits: np.ndarray) -> None:
    least = np.inf
    for i in range(len(words)):
        unseen, bits[i] = bits[i], 0
        while unseen:
            bit = trailing_zeros(unseen)
            unseen &= unseen - 1
            error = errors[64 * words[i] + bit]
            if error < least:
                least, bits[: i + 1] = error, 0
            bits[i] |= (error == least) << bit


@inline
def _drop_empty(words: np.ndarray, bits: np.ndarray) -> int:
    kept = 0
    for i in range(len(words)):
        members = bits[i]
        words[unsigned(kept)], bits[unsigned(kept)] = words[i], members
        kept += members != 0
    return kept


@inline
def _draw_member(stream: np.ndarray, words: np.ndarray, bits: np.ndarray) -> int:
    """`random.choice` among the members of a set, in the population's order."""
    members = 0
    for i in range(len(words)):
        members += count_ones(bits[i])
    rank, i = below(stream, members), 0
    while rank >= count_ones(bits[i]):
        rank -= count_ones(bits[i])
        i += 1
    for _ in range(rank):
        bits[i] &= bits[i] - 1
    return 64 * words[i] + trailing_zeros(bits[i])


class Chosen(NamedTuple):
    """The parents that a user's function has chosen, to be taken in order."""

    parents: np.ndarray
    taken: np.ndarray  # one number


def next_chosen(selector: Chosen, stream: np.ndarray) -> int:
    selector.taken[0] += 1
    return selector.parents[selector.taken[0] - 1]


def select(selector: Any, stream: np.ndarray) -> int:
    """One parent's place in the population, by the method that the selector's class stands for."""
    raise NotImplementedError("only kernels can call this")


# A kernel that was given the method itself as an argument could not be cached.
_METHODS: dict[type, Any] = {Tournament: tournament, Lexicase: lexicase, Chosen: next_chosen}
dispatched(select, lambda kinds: _METHODS[kinds[0].instance_class])


def elites(errors: np.ndarray, count: int) -> np.ndarray:
    """The places of the best individuals, the very best first, and the earlier first in a tie."""
    contenders = np.flatnonzero(errors <= np.partition(errors, count - 1)[count - 1])
    return contenders[errors[contenders].argsort(kind="stable")[:count]]

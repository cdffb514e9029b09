"""Python's `random`, draw for draw: the Mersenne Twister and the ways that Python uses it."""

import random
import struct

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from gp_problems.compiled.jit import inline, keep_apart, kernel, unsigned

WORDS = 624
LAG = 397

# A stream is one array: the generator's state, the block of words made from it, and the position.
BLOCK = WORDS
POSITION = 2 * WORDS


def take_over(generator: random.Random) -> np.ndarray:
    """A stream that goes on from where `generator` stands."""
    words = np.frombuffer(struct.pack(f"{WORDS + 1}I", *generator.getstate()[1]), np.uint32)
    stream = np.empty(POSITION + 1, np.uint32)
    stream[:WORDS], stream[POSITION] = words[:WORDS], words[WORDS]
    _temper(stream)
    return stream


@kernel
def _temper(stream: np.ndarray) -> None:
    for i in range(WORDS):
        word = np.int64(stream[i])
        word ^= word >> 11
        word ^= (word << 7) & 0x9D2C5680
        word ^= (word << 15) & 0xEFC60000
        stream[BLOCK + i] = word ^ (word >> 18)


@inline
def _twist_word(stream: np.ndarray, i: int, following: int, lagged: int) -> None:
    joined = (stream[i] & 0x80000000) | (stream[following] & 0x7FFFFFFF)
    stream[i] = stream[lagged] ^ (joined >> 1) ^ (-(joined & 1) & 0x9908B0DF)


@inline
def _next_block(stream: np.ndarray) -> None:
    keep_apart()
    # Split where the indices wrap around, so that each loop vectorises.
    for i in range(WORDS - LAG):
        _twist_word(stream, i, i + 1, i + LAG)
    for i in range(WORDS - LAG, WORDS - 1):
        _twist_word(stream, i, i + 1, i + LAG - WORDS)
    _twist_word(stream, WORDS - 1, 0, LAG - 1)
    _temper(stream)
    stream[POSITION] = 0


@inline
def next_word(stream: np.ndarray) -> int:
    if stream[POSITION] == WORDS:
        _next_block(stream)
    position = stream[POSITION]
    stream[POSITION] = position + 1
    return int(np.int64(stream[BLOCK + position]))


@inline
def next_words(stream: np.ndarray, most: int) -> tuple[int, int]:
    """Take one word or more, up to that many. Returns where in `stream` they start and stop."""
    if stream[POSITION] == WORDS:
        _next_block(stream)
    start = stream[POSITION]
    stream[POSITION] = stop = unsigned(min(start + most, WORDS))
    return BLOCK + start, BLOCK + stop


@inline
def uniform(stream: np.ndarray) -> float:
    """`random.random()`: 53 bits from two words."""
    high = next_word(stream) >> 5
    return ((high << 26) | (next_word(stream) >> 6)) / 2.0**53


@inline
def spare_bits(limit: int) -> int:
    """Python draws a number below `limit` by shifting words this far, until one is small enough."""
    return int(np.int64(leading_zeros(np.uint32(limit))))


@inline
def below(stream: np.ndarray, limit: int) -> int:
    """`random.randrange(limit)`, and the index behind `random.choice`."""
    shift = spare_bits(limit)
    drawn = next_word(stream) >> shift
    while drawn >= limit:
        drawn = next_word(stream) >> shift
    return drawn

"""Four algorithms on six problems: `python examples/bit_strings.py > examples/logs/benchmark.csv`.

A problem gives the error of a string of 32 bits, and is solved at 0. The seed decides the string
that a run starts from, so the four runs with one seed start alike, and are paired.
"""

import math
import random
from collections.abc import Callable

BITS, BUDGET, SEEDS = 32, 2000, 50
ONES = 2**BITS - 1


def blocks(string: int, size: int) -> list[int]:
    """The number of ones in each block."""
    return [(string >> start & 2**size - 1).bit_count() for start in range(0, BITS, size)]


def jump(string: int) -> int:
    """Counts the zeros, but the last step to the optimum takes two bits at once."""
    zeros = BITS - string.bit_count()
    return BITS if zeros == 1 else zeros


def ising_ring(string: int) -> int:
    """Counts the neighbours that differ."""
    return (string ^ (string >> 1 | (string & 1) << BITS - 1)).bit_count()


PROBLEMS: dict[str, Callable[[int], int]] = {
    "LeadingOnes": lambda string: (string ^ ONES).bit_length(),
    "Ising ring": ising_ring,
    "Royal road": lambda string: sum(ones < 4 for ones in blocks(string, 4)),
    "Plateau": lambda string: max(4, (string ^ ONES).bit_count()) * (string != ONES),
    "Jump": jump,
    "Trap": lambda string: sum((1, 2, 0)[ones] for ones in blocks(string, 2)),
}


def one_bit() -> int:
    return 1 << random.randrange(BITS)


def each_bit(rate: float = 1 / BITS) -> int:
    return sum(1 << bit for bit in range(BITS) if random.random() < rate)


def heavy_tailed() -> int:
    strengths = range(1, BITS // 2 + 1)
    return each_bit(random.choices(strengths, [n**-1.5 for n in strengths])[0] / BITS)


# The bits to flip, and the temperature at the start: above 0, a worse string may be accepted.
ALGORITHMS: dict[str, tuple[Callable[[], int], float]] = {
    "EA": (each_bit, 0),
    "Fast EA": (heavy_tailed, 0),
    "RLS": (one_bit, 0),
    "Annealing": (one_bit, 0.5),
}


def run(problem: str, algorithm: str, seed: int) -> tuple[int, bool]:
    """The evaluations spent, and whether the last one found the optimum."""
    random.seed(f"{problem} {seed}")
    error_of, (flips, heat) = PROBLEMS[problem], ALGORITHMS[algorithm]
    string = random.getrandbits(BITS)
    error, spent = error_of(string), 1
    while error and spent < BUDGET:
        child = string ^ flips()
        child_error, spent = error_of(child), spent + 1
        tolerance = -heat * (1 - spent / BUDGET) * math.log(1 - random.random())
        if child_error <= error + tolerance:
            string, error = child, child_error
    return spent, error == 0


if __name__ == "__main__":
    print("problem,algorithm,seed,evaluations,solved")
    for problem in PROBLEMS:
        for algorithm in ALGORITHMS:
            for seed in range(SEEDS):
                spent, solved = run(problem, algorithm, seed)
                print(problem, algorithm, seed, spent, int(solved), sep=",")

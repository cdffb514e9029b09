"""An experiment: an endless, numbered sequence of independent runs."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from gp_problems.catalogue import evolver, recorded_settings
from gp_problems.history import History
from gp_problems.problem import PROTOCOL_VERSION
from success_rates.experiments.own_function import load_runner
from success_rates.experiments.record import Record

DEFAULT_SEED = 2016  # the paper's year


@dataclass(frozen=True)
class Experiment:
    """Everything that decides a run's record, apart from the run's number."""

    name: str
    seed: int
    problem: str  # one of the four, or a user's `module:function`
    settings: Mapping[str, Any]  # all of them, defaults included
    protocol: int | str = PROTOCOL_VERSION  # for a user's function, the version of its code
    history: bool = False  # whether its bank keeps the best fitness of every generation

    @classmethod
    def of_problem(
        cls,
        problem: str,
        settings: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        seed: int = DEFAULT_SEED,
        history: bool = False,
    ) -> Self:
        complete = recorded_settings(problem, settings)
        return cls(name or problem, seed, problem, complete, history=history)

    @property
    def is_own_function(self) -> bool:
        return ":" in self.problem

    @property
    def identity(self) -> dict[str, Any]:
        """The experiment as a bank's metadata states it."""
        described = asdict(self)
        return {"experiment": described.pop("name"), **described}

    @property
    def key(self) -> str:
        """A name for exactly these runs. The engine is no part of it: both give the same."""
        digest = hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode())
        return f"{self.name}-{digest.hexdigest()[:12]}"

    def run_seed(self, run: int) -> int:
        """64 bits, or 32 for a user's function, as NumPy's global generator takes no more."""
        digest = hashlib.sha256(f"{self.seed}/{self.name}/{run}".encode()).digest()
        return int.from_bytes(digest[: 4 if self.is_own_function else 8], "big")

    def runner(self, engine: str = "compiled") -> Callable[[int], Record]:
        """A function from a run's number to its record."""
        if self.is_own_function:
            run_own = load_runner(self.problem, str(self.protocol), self.settings)
            return lambda run: run_own(run, self.run_seed(run))
        evolve = evolver(self.problem, self.settings, engine)
        return lambda run: Record.of(evolve(self.run_seed(run)))

    def replay(self, run: int, engine: str = "compiled") -> History:
        """One run of one of the four problems, in full."""
        return evolver(self.problem, self.settings, engine)(self.run_seed(run))

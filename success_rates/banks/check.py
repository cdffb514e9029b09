"""The one check that new runs of a user's code may join the stored ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from success_rates.banks.changes import AFRESH, ChangedError, Versions
from success_rates.banks.repeats import StoredRun, repeat
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.workers import Workers

REPEAT_SECONDS = 2
CHECKING_SHARE = 0.1  # of the new runs' time, at most, goes to repeating slow runs a second time


def code_of(experiment: Experiment) -> tuple[object, ...]:
    """What experiments have in common if they run the same code on the same inputs."""
    return experiment.user_code, experiment.protocol, tuple(experiment.folders)


class Check:
    """For some banks that are compared with one another: one alone, a grid or a race."""

    def __init__(self, banks: Iterable[Shards], workers: Workers) -> None:
        self._workers, self._repeated_seconds = workers, 0.0
        by_code: dict[object, dict[str, Shards]] = defaultdict(dict)
        for shards in banks:
            if shards.experiment.user_code:
                by_code[code_of(shards.experiment)].setdefault(shards.experiment.key, shards)
        self._banks = {code: list(by_key.values()) for code, by_key in by_code.items()}
        self._versions: dict[object, Versions] = {}

    def before(self, growing: Collection[Shards]) -> None:
        """The stored runs loaded what would be loaded now, and some come out the same again."""
        for code, banks in self._banks.items():
            for shards in banks:
                shards.refuse_if_unrepeatable()
            stored = (metadata for shards in banks for metadata in shards.stored_metadata())
            harmless = (version for shards in banks for version in shards.experiment.harmless)
            self._versions[code] = Versions(stored, harmless)
        self._check_what_would_be_loaded()
        if found := self._first_difference(growing):
            raise ChangedError(self._refusal(*found))

    def admit(self, experiment: Experiment, loaded: Mapping[str, str]) -> None:
        """A new run loaded what the others did, although its process may have started later."""
        self._versions[code_of(experiment)].admit(loaded, experiment.name)

    def after(self, grown: Collection[Shards], seconds: float) -> None:
        """Find code that cannot repeat itself, or a change while its runs took these `seconds`."""
        if self._repeated_seconds > max(2 * REPEAT_SECONDS, CHECKING_SHARE * seconds):
            return
        self._check_what_would_be_loaded()
        self._workers.close()  # a process that has made a run may remember it
        if found := self._first_difference(grown):
            refusal = self._refusal(*found)
            found[0].shards.mark_unrepeatable(refusal)
            raise ChangedError(refusal)

    def _check_what_would_be_loaded(self) -> None:
        for code, versions in self._versions.items():
            experiment = self._banks[code][0].experiment
            versions.admit(experiment.loaded_now(versions.seen), experiment.name)

    def _first_difference(self, growing: Collection[Shards]) -> tuple[StoredRun, str] | None:
        for banks in self._banks.values():
            held = [shards for shards in banks if shards.experiment.repeatable]
            first = [shards for shards in held if shards in growing]
            others = [shards for shards in held if shards not in growing and shards.stored()]
            seconds = REPEAT_SECONDS / len(self._banks)
            for run, difference, took in repeat(first, others, self._workers, seconds):
                self._repeated_seconds += took
                if difference:
                    return run, difference
        return None

    def _refusal(self, run: StoredRun, difference: str) -> str:
        experiment = run.shards.experiment
        return (
            f"run {run.number} of {experiment.name}, seed {experiment.run_seed(run.number)}, came "
            f"out otherwise when it was made again: {difference}.\n"
            f"Either something that {experiment.user_code} depends on has changed, such as a "
            "package, a program, a data file or an environment variable, or it does not seed every "
            "generator, or keeps something from one run to the next.\n"
            f"{AFRESH}\nIf it cannot repeat itself, add --not-repeatable (in Python "
            "repeatable=False, in a study `repeatable: false`)."
        )

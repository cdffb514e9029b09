"""An experiment: an endless, numbered sequence of independent runs."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from gp_problems.algorithm import PROTOCOL_VERSION
from gp_problems.catalogue import evolver, recorded_settings
from gp_problems.history import History
from gp_problems.hooks import HookError
from success_rates.experiments import arguments, case_files, hooks, loaded
from success_rates.experiments.arguments import Paths, as_stored
from success_rates.experiments.command import PREFIX, CommandLine, checked_options
from success_rates.experiments.command_run import run_command
from success_rates.experiments.own_function import ImportedCode, OwnFunction, RunError, imported
from success_rates.experiments.pickled import Pickled
from success_rates.experiments.record import Record
from success_rates.experiments.versions import Code, once
from success_rates.stats.arguments import flag

DEFAULT_SEED = 2016  # the paper's year


@dataclass(frozen=True)
class Experiment:
    """Everything that decides a run's record, apart from the run's number.

    Make one with `of_problem`, `of_function` or `of_command`, and pass it to `run`, `decide` or
    `replay`. Each run's seed is a hash of the master seed, the name and the run's number, so that
    experiments of different names are independent, and any run can be made without those before it.

    Examples
    --------
    >>> experiment = sr.Experiment.of_problem("multiplexer", {"population": 200}, name="small")
    >>> experiment.settings["population"], experiment.settings["generations"]
    (200, 50)
    """

    name: str
    seed: int
    problem: str  # one of ours, `module:function` or `command: LINE`
    settings: Mapping[str, Any]  # as its bank records them
    protocol: int | str = PROTOCOL_VERSION  # with the version of a user's code (versions.py)
    history: bool = False  # whether its bank keeps the best fitness of every generation
    # Where a user's data files and modules lie. What they hold is in `protocol`.
    inputs: Sequence[str] = field(default=(), compare=False)
    folders: Sequence[str] = field(default=(), compare=False)
    # The paths of `cases` and `test_cases`. What they hold is in `settings`.
    case_files: Mapping[str, str] = field(default_factory=dict, compare=False)
    shared_seeds: str | None = None  # the name that its seeds are drawn by, if not its own
    programs: bool = False  # whether its bank keeps each run's best program, and the sizes
    command: Mapping[str, Any] | None = None  # its `success`, `exit_codes` and `timeout`
    # For the check of stored runs: whether to repeat some, and the changes that do not count.
    repeatable: bool = field(default=True, compare=False)
    harmless: Sequence[str] = field(default=(), compare=False)
    # The functions that no module holds, under "function" or their hook.
    pickles: Mapping[str, Pickled] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of_problem(
        cls,
        problem: str,
        settings: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        seed: int = DEFAULT_SEED,
        history: bool = False,
        programs: bool = False,
        version: str | int | None = None,
        inputs: Paths = (),
        folders: Paths = (".",),
        repeatable: bool = True,
        harmless: Iterable[str] = (),
    ) -> Self:
        """Runs of genetic programming on one of the built-in problems.

        Parameters
        ----------
        problem : str
            "ant", "multiplexer", "parity", "regression" or "boolean".
        settings : dict, optional
            Settings in place of the paper's, as docs/protocol.md lists them. `selection`,
            `crossover` and `mutation` may be functions of your own: see docs/your-operators.md.
        name : str, optional
            By default the problem's. Each name has random streams of its own.
        seed : int
            The master seed.
        history : bool
            Whether its bank keeps the best fitness of every generation.
        programs : bool
            Whether its bank keeps each run's best program, its size, and the mean sizes.
        version, inputs, repeatable, harmless
            For your own operators, as for `of_function`.
        folders : list of paths
            Where to look for your operators' modules and for the files of cases.
        """
        if not isinstance(problem, str):
            raise ValueError(f"give a problem's name as text, not {problem!r}")
        given = arguments.settings(settings)
        common = arguments.common(seed, history, inputs, folders, repeatable, harmless)
        paths = case_files.find(problem, given, common["folders"])
        tables = {key: once(case_files.read, problem, path) for key, path in paths.items()}
        functions, options = hooks.hooks_among(given), as_stored(hooks.options_among(given))
        for option in options:
            if (hook := option.partition(".")[0]) not in functions:
                raise ValueError(f"{option} needs a {hook} of your own, such as module:function")
        if not functions and (common["inputs"] or version is not None):
            unused = "inputs" if common["inputs"] else "version"
            raise ValueError(f"{unused} needs a selection, crossover or mutation of your own")
        names, pickles, folders = arguments.functions(functions, common["folders"])
        plain = {key: arguments.plain(value) for key, value in hooks.with_stand_ins(given).items()}
        complete = recorded_settings(problem, plain | tables) | options | names
        complete |= {key: case_files.fingerprint(table) for key, table in tables.items()}
        # Without user code the folders are no part of it, so a moved project has nothing to redo.
        common |= {"folders": folders if functions else (), "programs": flag(programs, "programs")}
        common |= {"case_files": paths, "pickles": pickles}
        return cls(str(name or problem), problem=problem, settings=complete, **common)._at(version)

    @classmethod
    def of_function(
        cls,
        function: str | Callable,
        settings: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        seed: int = DEFAULT_SEED,
        history: bool = False,
        version: str | int | None = None,
        inputs: Paths = (),
        folders: Paths = (".",),
        repeatable: bool = True,
        harmless: Iterable[str] = (),
    ) -> Self:
        """Runs of your own algorithm.

        Parameters
        ----------
        function : callable or str
            The function, or "module:function". It is called as `function(seed, settings)`, with
            the run's number too if it has a third parameter. It returns True, False or a
            dictionary with the key "success", as docs/your-experiment.md describes.
        settings : dict, optional
            Anything that JSON can hold.
        name, seed, history
            As for `of_problem`.
        version : str or int, optional
            Your own name for the state of the code. By default it is a digest of the module, and
            of what that imports from your project.
        inputs : list of paths
            The data files, or folders of them, that the outcomes depend on.
        folders : list of paths
            Where to look for the inputs, and for the module before the installed packages.
        repeatable : bool
            False if a seed does not decide a run's outcome. Stored runs are then not made again
            to check them.
        harmless : list of str
            Changes, such as "scipy==1.15.0", that leave the stored runs valid.

        Examples
        --------
        >>> settings = {"bits": 20, "population": 30, "generations": 5, "crossover_rate": 0.9}
        >>> experiment = sr.Experiment.of_function("onemax:run", settings, folders=["examples"])
        >>> experiment.protocol
        'source ...'
        """
        given = as_stored(arguments.settings(settings))
        common = arguments.common(seed, history, inputs, folders, repeatable, harmless)
        names, pickles, searched = arguments.functions({"function": function}, common["folders"])
        problem, common = names["function"], common | {"folders": searched, "pickles": pickles}
        name = str(name or problem.removeprefix("__main__:"))
        return cls(name, problem=problem, settings=given, **common)._at(version)

    @classmethod
    def of_command(
        cls,
        command: str,
        settings: Mapping[str, Any] | None = None,
        *,
        success: str | None = None,
        exit_codes: Iterable[int] = (0,),
        timeout: float | None = None,
        name: str | None = None,
        seed: int = DEFAULT_SEED,
        history: bool = False,
        version: str | int | None = None,
        inputs: Paths = (),
        folders: Paths = (".",),
        repeatable: bool = True,
        harmless: Iterable[str] = (),
    ) -> Self:
        """Runs of any program.

        Parameters
        ----------
        command : str
            It is split into words, and `{seed}`, `{run}` and the settings are filled into those.
        success : str, optional
            A regular expression. A run succeeds if a line of its output has a match, whose named
            groups become columns. Without it, the last line is a function's dictionary, as JSON.
        exit_codes : list of int
            Those of a run that worked, whether or not it succeeded. Any other is an error.
        timeout : float, optional
            The seconds after which a run is ended, and counts as a failure.
        name : str, optional
            By default the program's.
        settings, seed, history, version, inputs, folders, repeatable, harmless
            As for `of_function`. The command runs in the folder that holds the files it names.

        Examples
        --------
        >>> even = sr.Experiment.of_command("echo {run}", success="[02468]$", timeout=60)
        >>> sr.run(even, 10).successes
        5
        """
        if not isinstance(command, str):
            raise ValueError(f"give the command as one text, not {command!r}")
        given = as_stored(arguments.settings(settings))
        common = arguments.common(seed, history, inputs, folders, repeatable, harmless)
        (line := CommandLine(command, given)).check(common["repeatable"])
        common["folders"] = (line.folder_among(common["folders"] or arguments.absolute(".")),)
        common["command"] = checked_options(success, exit_codes, timeout)
        name = str(name or Path(line.words()[0]).name)
        return cls(name, problem=PREFIX + command.strip(), settings=given, **common)._at(version)

    @classmethod
    def of_bank(cls, metadata: Mapping[str, Any], folders: Paths = (".",)) -> Self:
        """The experiment behind a bank's `metadata`, if its code and data are as they were."""
        sources = metadata.get("sources", {})
        facts = ("seed", "problem", "settings", "protocol", "history", "shared_seeds", "programs")
        command = metadata.get("command")
        experiment = cls(
            metadata["experiment"],
            **{fact: metadata[fact] for fact in facts if fact in metadata},
            inputs=arguments.absolute(sources.get("inputs", ())),
            folders=arguments.absolute(sources.get("folders", ())) + arguments.absolute(folders),
            case_files=sources.get("case_files", {}),
            command=command and command | {"exit_codes": sources.get("exit_codes", [0])},
            repeatable=sources.get("repeatable", True),
        )
        if "__main__" in experiment.modules:
            raise ValueError(
                f"a bank cannot hold {experiment.user_code}, from a notebook or script: give "
                "the function or its Experiment in place of the bank"
            )
        stated = re.match("version (.*?)(, inputs |$)", experiment._version)
        is_same = experiment._at(stated and stated[1]).protocol == experiment.protocol
        tables = {key for key in case_files.SETTINGS if experiment.settings.get(key)}
        if not is_same or (experiment.is_built_in and tables - experiment.case_files.keys()):
            raise ValueError(
                f"the code or data of {experiment.name} have changed since its runs were made, or "
                "cannot be found from this folder: restore them, or give the experiment itself"
            )
        return experiment

    @property
    def is_built_in(self) -> bool:
        """Whether it evolves one of our problems, if with a user's operators."""
        return ":" not in self.problem

    @property
    def user_code(self) -> str | None:
        """The name of the user's command, function or operators, if the runs call any."""
        if self.command:
            return self.problem.removeprefix(PREFIX)
        return " and ".join(self._functions.values()) or None

    @property
    def timeout(self) -> float | None:
        return self.command["timeout"] if self.command else None

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """The user's modules that the runs start from."""
        names = (name for role, name in self._functions.items() if role not in self.pickles)
        needed = (module for pickled in self.pickles.values() for module in pickled.modules)
        return tuple(sorted({*(name.partition(":")[0] for name in names), *needed}))

    @property
    def identity(self) -> dict[str, Any]:
        """The experiment as a bank's metadata states it."""
        # The exit codes decide no record, only whether there is one.
        command = self.command and {key: self.command[key] for key in ("success", "timeout")}
        later = {"shared_seeds": self.shared_seeds, "programs": self.programs, "command": command}
        return {
            "experiment": self.name,
            "seed": self.seed,
            "problem": self.problem,
            "settings": as_stored(self.settings),
            "protocol": self.protocol,
            "history": self.history,
            **{key: value for key, value in later.items() if value},
        }

    @property
    def sources(self) -> dict[str, Any]:
        """What `of_bank` needs beside the identity. Its paths start from the working folder."""
        sources = {
            "inputs": [os.path.relpath(path) for path in self.inputs],
            "folders": [os.path.relpath(path) for path in self.folders],
            "case_files": {key: os.path.relpath(path) for key, path in self.case_files.items()},
            "exit_codes": self.command and self.command["exit_codes"],
        }
        unrepeatable = {} if self.repeatable else {"repeatable": False}
        return {key: value for key, value in sources.items() if value} | unrepeatable

    @cached_property
    def key(self) -> str:
        """A name for exactly these runs. The engine is no part of it: both give the same."""
        digest = hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode())
        return f"{self.name}-{digest.hexdigest()[:12]}"

    def run_seed(self, run: int) -> int:
        """64 bits, but 32 for a function and 31 for a command, as NumPy and Java take no more."""
        stream = self.shared_seeds or self.name
        digest = hashlib.sha256(f"{self.seed}/{stream}/{run}".encode()).digest()
        bits = 64 if self.is_built_in else 31 if self.command else 32
        return int.from_bytes(digest[:8], "big") >> (64 - bits)

    def check_unchanged(self) -> None:
        """Raise a ValueError if the user's code or inputs are no longer those of the identity."""
        if self.user_code:
            self._code().check(self._version)

    def loaded_now(self, names: Iterable[str]) -> dict[str, str]:
        """The present state of packages and files that earlier runs loaded."""
        return loaded.states(names, self.folders)

    def engine_settings(self) -> dict[str, Any]:
        """A built-in problem's settings as gp_problems takes them, with stand-ins for user code."""
        settings = hooks.with_stand_ins(self.settings)
        for key, path in self.case_files.items():
            settings[key] = once(case_files.read, self.problem, path)
            if case_files.fingerprint(settings[key]) != self.settings[key]:
                raise ValueError(f"{path} changed while its runs were waiting: start again")
        return settings

    def runner(self, engine: str = "compiled") -> Callable[[int], Record]:
        """A function from a run's number to its record, which works in this process."""
        if options := self.command:
            line = CommandLine(str(self.user_code), self.settings)
            return lambda run: run_command(line, options, self.folders[0], run, self.run_seed(run))
        if not self.is_built_in:
            pickled = self.pickles.get("function")
            function = OwnFunction(self._imported(), self.problem, pickled, self.settings)
            return lambda run: function(run, self.run_seed(run))
        history_of = self._histories(engine)
        if not self.user_code:
            return lambda run: Record.of(history_of(run), self.programs)
        code = self._imported()
        return lambda run: replace(Record.of(history_of(run), self.programs), loaded=code.loaded)

    def replay(self, run: int, engine: str = "compiled") -> History:
        """One run of a built-in problem, in full."""
        return self._histories(engine)(run)

    def _histories(self, engine: str) -> Callable[[int], History]:
        if not self.user_code:
            evolve = evolver(self.problem, self.engine_settings(), engine)
            return lambda run: evolve(self.run_seed(run))
        code, operators = self._imported(), {}
        for hook, name in self._functions.items():
            function = code.function(name, self.pickles.get(hook))
            operators[hook] = hooks.with_options(hook, function, self.settings)
        evolve = evolver(self.problem, self.engine_settings() | operators, engine)

        def history_of(run: int) -> History:
            try:
                with code.surroundings():
                    return evolve(self.run_seed(run))
            except HookError as error:
                where = f"in run {run}, seed {self.run_seed(run)}"
                raise RunError(f"{where}, {self.settings[error.hook]} {error}") from error.__cause__

        return history_of

    @property
    def _functions(self) -> dict[str, str]:
        """The names of the user's functions, under "function" or their hook."""
        if self.is_built_in:
            return hooks.hooks_among(self.settings)
        return {} if self.command else {"function": self.problem}

    @property
    def _version(self) -> str:
        """That of the user's code and inputs, as versions.py spells it."""
        return str(self.protocol).partition(", ")[2] if self.is_built_in else str(self.protocol)

    def _at(self, stated_version: object) -> Self:
        """With the version that the code and inputs have now."""
        if not self.user_code:
            return replace(self, protocol=PROTOCOL_VERSION)
        engines = f"{PROTOCOL_VERSION}, " if self.is_built_in else ""
        return replace(self, protocol=engines + self._code().version(stated_version))

    def _code(self) -> Code:
        files: tuple[str, ...] = ()
        if self.command:
            files = CommandLine(str(self.user_code), self.settings).files(self.folders[0])
        pickles = tuple(pickled.digest for pickled in self.pickles.values())
        return Code(self.modules, pickles, files, tuple(self.inputs), tuple(self.folders))

    def _imported(self) -> ImportedCode:
        return imported(self._code(), self._version)

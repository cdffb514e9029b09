"""What each table and figure, and the report, is made from."""

from collections.abc import Iterable
from typing import Any

from figures.targets import ECJ_COUNTS, PAPER_BANKS, TARGETS, Target
from figures.workflow.code_inputs import code_inputs, page_inputs
from gp_problems.catalogue import described
from success_rates.experiments.experiment import DEFAULT_SEED
from success_rates.wording import listing
from success_rates.workflow import layout
from success_rates.workflow.bank_plan import bank_files
from success_rates.workflow.config import Config
from success_rates.workflow.requests import Request

JOBS = "figures.workflow.jobs"


class TargetPlan:
    """The inputs and the request of each rule in workflow/rules/paper.smk."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.targets = list(TARGETS.values())
        # A target that is a group by itself needs no second rule.
        self.groups = {
            group: [target for target in self.targets if target.group == group]
            for group in dict.fromkeys(t.group for t in self.targets if t.group not in TARGETS)
        }

    def inputs(self, target: Target) -> list[Any]:
        return [
            *bank_files(self.config, *target.banks),
            *(outputs([needed])[0] for needed in target.needs),
            *code_inputs(target.module, "figures.output"),
            *map(str, sorted(layout.PRINTED_VALUES.glob("*.csv"))),
            *(str(layout.HOME / file) for file in target.data),
            self.request(target).inputs,
        ]

    def request(self, target: Target) -> Request:
        has_runs = any(t.banks or t.reads_settings for t in (target, *target.needs))
        sources = self._sources(target.banks, target.reads_settings, has_runs)
        return Request(f"{JOBS}.draw", {"name": target.name, **sources}, target.name)

    def priority(self, target: Target) -> int:
        """First those that wait for nothing, then those that others wait for."""
        is_needed = any(target in other.needs for other in self.targets)
        return 2 if not target.banks and not target.needs else int(is_needed)

    def report_inputs(self) -> list[Any]:
        return [
            *bank_files(self.config, *self.config.entries),
            *outputs(self.targets),
            *page_inputs("figures.report.page"),
            str(layout.HOME / "figures" / "targets.py"),
            str(layout.HOME / ECJ_COUNTS),
            self.report_request().inputs,
        ]

    def report_request(self) -> Request:
        sources = self._sources(self.config.entries, with_settings=True, has_runs=True)
        return Request(f"{JOBS}.report", sources, "report")

    def _sources(
        self, entries: Iterable[str], with_settings: bool, has_runs: bool
    ) -> dict[str, Any]:
        papers = (self.config.entries[name][0] for name in PAPER_BANKS if with_settings)
        return {
            "banks": [bank.name for entry in entries for bank in self.config.entries[entry]],
            "seed": self.config.resampling_seed,
            "settings": {
                bank.name: {"runs": bank.runs, **described(bank.name, bank.experiment.settings)}
                for bank in papers
            },
            "notice": self._notice(has_runs),
        }

    def _notice(self, has_runs: bool) -> str:
        config, changes = self.config, []
        if has_runs and config.scale != 1:
            changes.append(f"scale = {config.scale:g}")
        if config.seed != DEFAULT_SEED:
            changes.append(f"seed = {config.seed}")
        if config.resampling_seed != config.seed:
            changes.append(f"resampling_seed = {config.resampling_seed}")
        return f"Made with {listing(changes)}, not the default." if changes else ""


def outputs(targets: Iterable[Target]) -> list[str]:
    return [str(layout.RESULTS / file) for target in targets for file in target.files]

"""What each table and figure, and the report, is made from."""

from collections.abc import Iterable
from typing import Any

from figures.targets import PAPER_BANKS, TARGETS, Target
from gp_problems.catalogue import described
from success_rates.workflow import layout, requests
from success_rates.workflow.code_inputs import code_inputs
from success_rates.workflow.config import Config


class TargetPlan:
    """The answers that the rules in workflow/rules/paper.smk need."""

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
            *(str(layout.bank_path(name)) for name in target.banks),
            *(outputs([needed])[0] for needed in target.needs),
            *code_inputs(target.module, "figures.output"),
            *map(str, sorted(layout.PRINTED_VALUES.glob("*.csv"))),
            requests.on_file(target.name, self.request(target)),
        ]

    def request(self, target: Target) -> str:
        settings = self._settings() if target.reads_settings else {}
        return requests.encode(name=target.name, seed=self.config.seed, settings=settings)

    def report_inputs(self) -> list[Any]:
        return [
            *(str(layout.bank_path(name)) for name in self.config.orders),
            *outputs(self.targets),
            *code_inputs("figures.report.page"),
            str(layout.HOME / "figures" / "targets.py"),
            requests.on_file("report", self.report_request()),
        ]

    def report_request(self) -> str:
        banks = list(self.config.orders)
        return requests.encode(banks=banks, seed=self.config.seed, settings=self._settings())

    def _settings(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"runs": order.runs, **described(name, order.experiment.settings)}
            for name, order in self.config.orders.items()
            if name in PAPER_BANKS
        }


def outputs(targets: Iterable[Target]) -> list[str]:
    return [str(layout.RESULTS / file) for target in targets for file in target.files]

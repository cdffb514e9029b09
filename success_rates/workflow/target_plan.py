"""What each table and figure, and the report, is made from."""

from collections.abc import Iterable
from typing import Any

from figures.targets import PAPER_BANKS, TARGETS, Target
from gp_problems import problem as protocol
from gp_problems.catalogue import make_problem
from success_rates.workflow import layout, requests
from success_rates.workflow.code_inputs import code_inputs
from success_rates.workflow.config import Config, Order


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
            str(layout.CODE / "figures" / "targets.py"),
            requests.on_file("report", self.report_request()),
        ]

    def report_request(self) -> str:
        banks = list(self.config.orders)
        return requests.encode(banks=banks, seed=self.config.seed, settings=self._settings())

    def _settings(self) -> dict[str, dict[str, Any]]:
        return {name: _described(self.config.orders[name]) for name in PAPER_BANKS}


def outputs(targets: Iterable[Target]) -> list[str]:
    return [str(layout.RESULTS / file) for target in targets for file in target.files]


def _described(order: Order) -> dict[str, Any]:
    """The settings, and what the protocol fixes."""
    primitives = make_problem(order.experiment.problem, order.experiment.settings).primitive_set()
    return {
        "runs": order.runs,
        **order.experiment.settings,
        "min_initial_depth": protocol.MIN_INITIAL_DEPTH,
        "max_initial_depth": protocol.MAX_INITIAL_DEPTH,
        "function_point_rate": protocol.FUNCTION_POINT_RATE,
        "terminals": [terminal.format() for terminal in protocol.terminals_of(primitives)],
        "functions": [function.name.rstrip("_") for function in protocol.functions_of(primitives)],
    }

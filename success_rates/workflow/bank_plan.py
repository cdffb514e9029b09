"""Where each bank comes from, and which of its shards are still to be evolved."""

import re
from typing import Any

from success_rates.banks import archive
from success_rates.banks.shards import Shards, split
from success_rates.workflow import costs, layout, requests
from success_rates.workflow.config import Config, Order

MAX_SHARDS = 20_000  # of one bank; Snakemake would take minutes to plan more

Wildcards = Any


class BankPlan:
    """The answers that the rules in workflow/rules/banks.smk need."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._by_key = {order.experiment.key: order for order in config.orders.values()}
        self._archived = {
            name: entry
            for name, order in config.orders.items()
            if config.archive
            and (entry := archive.find(order.experiment, order.runs, config.archive))
        }
        for name, order in config.orders.items():
            if name not in self._archived and order.runs > MAX_SHARDS * (config.shard_size or 1e9):
                raise ValueError(
                    f"config: shard_size: {config.shard_size} cuts the {order.runs:,} runs of "
                    f"{name} into more than {MAX_SHARDS:,} shards"
                )

    def names(self, archived: bool) -> str:
        """A pattern for the experiments that are, or are not, taken from the archive."""
        names = [name for name in self.config.orders if (name in self._archived) == archived]
        return "|".join(map(re.escape, names)) or "(?!)"

    def shard_inputs(self, name: str, on_cluster: bool) -> list[str]:
        """The finished shards, and a receipt for each one that is not.

        A shard is never a rule's output, because Snakemake deletes outputs: before a rerun, and
        after an interruption even if the job had finished. The receipt stands in for it.
        """
        order = self.config.orders[name]
        shards = Shards(order.experiment, layout.SHARDS)
        finished, gaps = shards.cover(order.runs)
        size = costs.shard_size(order, self.config, on_cluster)
        receipts = [
            layout.RECEIPTS / order.experiment.key / shards.path(shard).stem
            for gap in gaps
            for shard in split(gap, size)
        ]
        for receipt in receipts:
            receipt.unlink(missing_ok=True)  # left over if its shard has since been deleted
        return [*(str(shards.path(shard)) for shard in finished), *map(str, receipts)]

    def bank_request(self, wildcards: Wildcards) -> str:
        order = self.config.orders[wildcards.experiment]
        if entry := self._archived.get(wildcards.experiment):
            source = {"folder": str(self.config.archive), "sha256": entry["sha256"]}
            return requests.encode(experiment=order.experiment, runs=order.runs, source=source)
        return requests.encode(experiment=order.experiment, runs=order.runs)

    def bank_request_file(self, wildcards: Wildcards) -> str:
        name = f"banks/{wildcards.experiment}"
        return requests.on_file(name, self.bank_request(wildcards))(wildcards)

    def archive_request(self, names: list[str]) -> str:
        return requests.encode(orders=[self.config.orders[name] for name in names])

    def shard_request(self, wildcards: Wildcards) -> str:
        experiment = self._order(wildcards).experiment
        return requests.encode(
            experiment=experiment,
            first=int(wildcards.first),
            last=int(wildcards.last),
            engine=self.config.engine,
            module_folders=self.config.module_folders if experiment.is_own_function else [],
        )

    def shard_minutes(self, wildcards: Wildcards, attempt: int) -> int:
        runs = int(wildcards.last) - int(wildcards.first) + 1
        return attempt * costs.minutes(self._order(wildcards), self.config.engine, runs)

    def shard_megabytes(self, wildcards: Wildcards, attempt: int) -> int:
        return attempt * costs.megabytes(self._order(wildcards))

    def _order(self, wildcards: Wildcards) -> Order:
        # A cluster job reads the configuration again when it starts.
        if wildcards.key not in self._by_key:
            raise ValueError(f"the configuration has changed since {wildcards.key} was submitted")
        return self._by_key[wildcards.key]

"""Where the banks of each entry come from: the archive, or shards."""

from itertools import count
from typing import Any

from snakemake.exceptions import IncompleteCheckpointException

from success_rates.banks.archive import Archive
from success_rates.workflow import layout
from success_rates.workflow.config import Config
from success_rates.workflow.requests import Request
from success_rates.workflow.shard_plan import ShardPlan

JOBS = "success_rates.workflow.bank_jobs"


class BankPlan:
    """An entry is taken from the archive if all its banks are there, and otherwise evolved."""

    def __init__(self, config: Config, shard_plan: ShardPlan) -> None:
        self.config, self.shard_plan = config, shard_plan
        self._archived_digests = {}
        if config.archive:
            archive = Archive(config.archive)
            for entry, banks in config.entries.items():
                if all(digests := [archive.digest(bank) for bank in banks]):
                    self._archived_digests[entry] = digests

    def is_archived(self, entry: str) -> bool:
        return entry in self._archived_digests

    def request(self, entry: str) -> Request:
        banks = [bank.as_json for bank in self.config.entries[entry]]
        if not self.is_archived(entry):
            return Request(f"{JOBS}.merge", {"banks": banks}, f"banks/{entry}")
        source = {"folder": str(self.config.archive), "sha256": self._archived_digests[entry]}
        return Request(f"{JOBS}.unarchive", {"banks": banks, "source": source}, f"banks/{entry}")

    def evolved(self, entry: str, next_round: Any) -> list[str]:
        """The receipts that the entry's shards wait for. `next_round` is a checkpoint."""
        if not self.shard_plan.on_cluster():
            return self.shard_plan.receipts(entry)
        for number in count():
            try:
                next_round.get(entry=entry, number=number)
            except IncompleteCheckpointException:
                if self.shard_plan.receipts(entry, number):
                    raise
                break
        return []

    def inputs(self, entry: str, next_round: Any) -> list[str]:
        request = self.request(entry)
        if self.is_archived(entry):
            return request.inputs()
        receipts = self.evolved(entry, next_round) or self.shard_plan.checks([entry], request)
        return [*receipts, *request.inputs()]

    def archive_request(self) -> Request:
        banks = [bank.as_json for bank in self.config.banks.values()]
        return Request(f"{JOBS}.archive", {"banks": banks}, "archive")


def bank_files(config: Config, *entries: str) -> list[str]:
    return [str(layout.bank_path(bank.name)) for entry in entries for bank in config.entries[entry]]

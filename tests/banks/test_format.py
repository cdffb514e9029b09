"""The one reader, further columns, and the files that releases have stored."""

import os
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from success_rates.banks.columns import Kinds, joined, table_of
from success_rates.banks.format import Bank, BankError, is_bank, read_bank, write_bank

REFERENCE = Path(__file__).parents[1] / "reference"
FORMAT_1, FORMAT_2, FORMAT_3 = (REFERENCE / f"format{n}" / "bank.parquet" for n in (1, 2, 3))
TRACES = st.lists(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2), min_size=1)
FURTHER = [
    {"evaluations": 30.0, "program": "añadir(x, 1)", "restarted": True},
    {"evaluations": 90.0, "test_error": 0.25},
    {"program": "", "restarted": False, "test_error": 2.0},
]


def rows_with(further):
    return [{"run": run, "success": run % 2 == 0, **keys} for run, keys in enumerate(further)]


def content(bank):
    return repr(bank.table.schema), repr(bank.table.to_pylist()), bank.metadata


def is_refused_or_read_as(expected, path):
    try:
        return content(read_bank(path)) == expected
    except BankError as error:
        return str(error).startswith(str(path)) and str(error).endswith("evolve it again")


@pytest.mark.parametrize("stored", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_no_flipped_bit_or_truncation_changes_what_is_read(stored, tmp_path):
    """A sample of both. With EVERY_BIT=1 in the environment it tries all, in a few minutes."""
    whole, path = stored.read_bytes(), tmp_path / "bank.parquet"
    expected, every = content(read_bank(stored)), os.environ.get("EVERY_BIT")
    for bit in range(0, 8 * len(whole), 1 if every else 73):
        flipped = bytearray(whole)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        assert is_refused_or_read_as(expected, path), bit
        assert is_bank(path), bit
    for length in range(0, len(whole), 1 if every else 50):
        path.write_bytes(whole[:length])
        assert is_refused_or_read_as(None, path), length
        assert is_bank(path), length


def test_other_parquet_files_are_no_banks(tmp_path):
    pd.read_parquet(FORMAT_1).to_parquet(tmp_path / "rows.parquet")
    assert not is_bank(tmp_path / "rows.parquet")
    with pytest.raises(BankError, match="lacks the metadata of a bank"):
        read_bank(tmp_path / "rows.parquet")


def test_a_stored_bank_of_format_2_still_opens():
    bank = read_bank(FORMAT_2)
    assert bank.table == joined([table_of(rows_with(FURTHER), history=False)])
    assert bank.table["evaluations"].to_pylist() == [30, 90, None]
    assert bank.metadata["format_version"] == 2


@pytest.mark.parametrize(("version", "stored"), [(1, FORMAT_1), (2, FORMAT_2), (3, FORMAT_3)])
def test_a_bank_of_any_release_opens_whole_and_is_written_in_todays_format(
    version, stored, tmp_path
):
    bank = read_bank(stored)
    assert bank.metadata["format_version"] == version
    assert bank.table.to_pylist() == pq.read_table(stored).to_pylist()
    write_bank(bank, tmp_path / "again.parquet")
    assert content(read_bank(tmp_path / "again.parquet")) == content(bank.noting(format_version=4))


NUMBERS = st.sampled_from([1, 2**53, 2.0, 0.5, 1e300, float("nan"), float("inf")])
LISTS = {"trace": TRACES, "size_by_generation": st.lists(st.floats(1, 1000), max_size=3)}
KEYS = st.fixed_dictionaries(
    {}, optional={"b": NUMBERS, "a": st.text(max_size=2), "c": st.booleans(), **LISTS}
)


@settings(max_examples=30)
@given(st.lists(KEYS, min_size=1, max_size=6), st.integers(1, 6), st.integers(1, 6))
def test_further_columns_do_not_depend_on_the_shards(tmp_path_factory, further, size, runs):
    rows, metadata = rows_with(further), read_bank(FORMAT_1).metadata | {"history": False}
    starts = range(0, min(runs, len(rows)), size)
    shards = [joined([table_of(rows[at : at + size], False)])[: runs - at] for at in starts]
    paths = [tmp_path_factory.getbasetemp() / name for name in ("merged", "whole")]
    for path, tables in zip(paths, (shards, [table_of(rows[:runs], False)]), strict=True):
        write_bank(Bank(joined(tables), metadata), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    for row, stored in zip(rows, read_bank(paths[0]).table.to_pylist(), strict=False):
        kept = {key: value for key, value in stored.items() if value is not None}
        for name in LISTS:
            assert kept.pop(name, None) == row.pop(name, None)
        assert kept == pytest.approx(row, nan_ok=True)


def test_every_point_of_a_trace_counts_in_the_checksum(tmp_path):
    metadata, read = read_bank(FORMAT_1).metadata | {"history": False}, []
    for cut, last in (1, 0.5), (2, 0.5), (2, 0.25):
        points = [[1.0, 3.0], [2.0, 1.0], [9.0, last]]
        rows = rows_with([{"trace": points[:cut]}, {"trace": points[cut:]}])
        write_bank(Bank(table_of(rows, False), metadata), tmp_path / "a.parquet")
        read.append(read_bank(tmp_path / "a.parquet").metadata)
    assert len({about["checksum"] for about in read}) == 3


def test_a_key_of_two_kinds_is_named_with_its_runs():
    rows = rows_with([{"size": 1.0}, {}, {"size": "n/a"}])
    complaint = "size is a number in run 0 and text in run 2"
    with pytest.raises(ValueError, match=complaint):
        list(map(Kinds().check_row, rows))
    with pytest.raises(ValueError, match=complaint):
        joined([table_of(rows[:1], False), table_of(rows[1:], False)])

"""DataFrames, workbooks, Parquet, JSON, gzip and standard input."""

import doctest
import gzip
import io
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from success_rates.tables import text as files
from success_rates.tables import typed

RUNS = pd.DataFrame(
    {
        "elitism": [True, True, False, False],
        "rate": [1.0, 1.0, 0.5, 0.5],
        "seed": [1, 2, 1, 2],
        "best": [0.1, np.nan, 0.30000000000000004, 0.05],
        "success": [True, False, False, True],
    }
)
BY = ("elitism", "rate")


@pytest.mark.parametrize(
    "frame",
    [
        RUNS,
        RUNS.convert_dtypes(),
        RUNS.convert_dtypes(dtype_backend="pyarrow"),
        RUNS.astype("category"),
        RUNS.astype(object),
        RUNS.astype({"best": "Sparse[float]", "seed": "Sparse[int]"}),
        RUNS.astype({"best": "float32", "success": float, "seed": "uint64"}),
        RUNS.assign(best=[(np.float64(best),) for best in RUNS.best]),
        RUNS.set_index([*BY, "seed"]),
        RUNS.set_index("seed", drop=False),
        RUNS.iloc[::-1],
    ],
)
@pytest.mark.parametrize("criterion", [{}, {"target": 0.1}, {"target": 0.3}])
def test_a_frame_is_judged_as_its_file_is(read, write, frame, criterion):
    before = frame.copy()
    path = write(frame.to_csv(index=frame.index.names[0] not in frame))
    mine, filed = (read(source, by=BY, **criterion) for source in (frame, path))
    pd.testing.assert_frame_equal(mine.groups, filed.groups)
    pd.testing.assert_frame_equal(frame, before)
    assert mine.groups.runs.tolist() == [2, 2]
    assert mine.groups.successes[mine.groups.name == "True / 1.0"].tolist() == [1]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (RUNS.assign(success=pd.array([True, None, True, True])), "row 1: .*'success' is empty"),
        (RUNS.assign(rate=[1, 1, np.nan, 2]), "row 2: column 'rate' is empty"),
        (RUNS.assign(seed=[1, 2, np.nan, 2]), "row 2: column 'seed' is empty"),
        (RUNS.assign(seed=1), "row 1: run '1' is repeated from row 0"),
        (RUNS.iloc[:0], "has no runs"),
    ],
)
def test_a_frame_is_refused_as_its_file_is(read, frame, message):
    with pytest.raises(ValueError, match=f"the DataFrame,? {message}"):
        read(frame, by=BY)


def test_an_array_in_a_cell_keeps_its_digits(counts):
    frame = pd.DataFrame({"best": [np.array([1.0]), np.array([1 + 1e-12])]})
    assert counts(frame, target=1, rows="runs") == {"all": (1, 2)}


def test_a_remark_beside_a_worksheets_table_does_no_harm(counts, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        RUNS.to_excel(book, index=False)
        book.sheets["Sheet1"]["H3"] = "run again"
    assert counts(tmp_path, by="rate") == {"1": (1, 2), "0.5": (1, 2)}


def test_the_sheet_with_the_runs_is_found_or_asked_for(read, counts, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["March"]}).to_excel(book, sheet_name="Read me", index=False)
        RUNS.to_excel(book, sheet_name="First")
        RUNS[:2].drop(columns="best").to_excel(book, sheet_name="Second")
    for options in ({}, {"target": 0.1}):
        with pytest.raises(ValueError, match="in 'First' and 'Second': choose one with --sheet"):
            read(path, by=BY, **options)
    assert counts(path, sheet="second") == {"book": (1, 2)}
    with pytest.raises(ValueError, match="no sheet 'Third': choose from 'Read me', 'First'"):
        read(path, sheet="Third")


@pytest.mark.parametrize(
    "content",
    [
        b"success\n1\n0\n",
        gzip.compress(b"success\n1\n0\n", mtime=0),
        b'{"success":true}\n{"success":0}',
    ],
)
def test_standard_input(counts, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert counts("-") == {"all": (1, 2)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("runs.csv.gz", gzip.compress(b"success\n1\n0\n", mtime=0)[:-9], "damaged gzip"),
        ("runs.xlsx", b"success\n1\n", "damaged, or not a workbook"),
        ("runs.parquet", b"success\n1\n", "runs.parquet"),
        ("runs.jsonl", b'{"success": true}\n{"success": tr', "line 2: this is not valid JSON"),
        ("runs.json", b'[{"success": true}, 3]', "record 2: a run is an object"),
        ("runs.json", b'[{"success": true}, {"size": 3}]', "record 2: column 'success' is empty"),
    ],
)
def test_a_damaged_file_is_named(read, write, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(write(content, name))


def test_what_unpacks_past_a_limit_is_refused(read, write, monkeypatch):
    monkeypatch.setattr(files, "MOST_UNPACKED_BYTES", 10_000)
    with pytest.raises(ValueError, match="unpacks past the limit"):
        read(write(gzip.compress(b"success\n" + b"1\n" * 5_000), "runs.csv.gz"))
    with pytest.raises(ValueError, match="a line of over"):
        read(write(gzip.compress(b"1" * (files.LONGEST_LINE + 1)), "runs.csv.gz"))
    RUNS.to_excel(book := write("", "runs.xlsx"))
    monkeypatch.setattr(typed, "MOST_WORKBOOK_CELLS", 20)
    with pytest.raises(ValueError, match="unpacks past the limit of 20 cells"):
        read(book)
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 100_000)
    monkeypatch.setattr(typed, "MOST_WORKBOOK_BYTES", 100_000)
    with pytest.raises(ValueError, match="unpacks past the limit of 100,000 bytes"):
        read(book)
    RUNS.to_parquet(table := write("", "runs.parquet"))
    monkeypatch.setattr(files, "MOST_LINES", 3)
    with pytest.raises(ValueError, match="unpacks past the limit of 3 rows"):
        read(table)


def test_the_manuals_recipe_for_anything_else():
    page = Path(__file__).parents[2] / "docs/formats.md"
    result = doctest.testfile(str(page), False, encoding="utf-8")
    assert (result.attempted > 0, result.failed) == (True, 0)

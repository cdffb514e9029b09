import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from success_rates.banks.format import METADATA_KEY


def rewritten(change_rows=lambda rows: rows, **metadata):
    def damage(path):
        table = pq.read_table(path)
        stored = {**json.loads(table.schema.metadata[METADATA_KEY]), **metadata}
        schema = table.schema.with_metadata({METADATA_KEY: json.dumps(stored)})
        pq.write_table(pa.Table.from_pylist(change_rows(table.to_pylist()), schema), path)

    return damage


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[pq.read_metadata(path).row_group(0).column(4).data_page_offset - 3] ^= 1
    path.write_bytes(content)


def flip_a_label(rows):
    return [{**rows[0], "success": not rows[0]["success"]}, *rows[1:]]


DAMAGE = {
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[:-100]), "truncated"),
    "emptied": (lambda path: path.write_bytes(b""), "truncated"),
    "a flipped bit": (flip_a_byte, "unreadable"),
    "not a bank": (lambda path: pq.write_table(pa.table({"a": [1]}), path), "unreadable"),
    "an altered label": (rewritten(flip_a_label), "altered"),
    "a missing run": (rewritten(lambda rows: rows[:-1]), "does not hold runs"),
    "a duplicated run": (rewritten(lambda rows: [rows[0], *rows[:-1]]), "does not hold runs"),
    "another seed": (rewritten(seed=1), "from other settings"),
    "other settings": (rewritten(settings={"population": 3}), "from other settings"),
    "a newer format": (rewritten(format_version=5), "format 5.*upgrade"),
}


@pytest.fixture(params=DAMAGE)
def damage(request):
    """A way to spoil a file of runs, and what the error must then say."""
    return DAMAGE[request.param]

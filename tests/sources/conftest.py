"""Every file in these tests is made up, but for those under NEXTSTAY_TEST_DATA."""

from types import SimpleNamespace

import pytest

from nextstay.sources.options import Options
from nextstay.sources.raw_rows import TABLES, raw_rows
from nextstay.sources.reading import read
from nextstay.sources.screening import screened


@pytest.fixture
def write(tmp_path):
    def write(content, name="export.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def understand(write):
    """A function from a file's content to its records by table, and what was made of it."""

    def understand(content, name="export.csv", **options):
        found = SimpleNamespace(**{table: [] for table in TABLES.values()}, hashes=set(), notes=[])
        for reading in read(write(content, name), Options(**options)):
            records = list(screened(reading))
            for record in records:
                getattr(found, TABLES[type(record)]).append(record)
            found.hashes |= {record_hash for _, record_hash, _ in raw_rows("own", records)}
            found.notes += reading.notes
            if reading.layout:
                found.columns, found.scale, found.site = reading.columns, reading.scale, reading.site
        return found

    return understand

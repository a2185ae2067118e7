"""Rows that can be gone through again, and a sample of them."""

import marshal
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile

from nextstay.sources import limits
from nextstay.sources.formats.rows import Row
from nextstay.sources.records import Unreadable
from nextstay.sources.values.text import present
from nextstay.sources.values.vocabulary import is_a
from nextstay.tables import printable

_IN_MEMORY_BYTES = 16 << 20
_SAMPLE_ROWS = 4_000
_SAMPLE_CELLS = 400_000
_SAMPLE_CELL_CHARS = 200
_LISTED_HEADERS = 30
_PART = ", (?:sheet|list) "
_ENDINGS = re.compile(r"(\.(csv|tsv|txt|xls[xm]|(nd)?jsonl?|parquet|gz|bz2|xz))+$", re.IGNORECASE)


class Table:
    """The scale and the order of dates can hang on the last row, so all wait in a nameless file."""

    def __init__(self, name: str, rows: Iterable[Row]) -> None:
        self.name = name
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._values: dict[str, list[str | None]] = {}
        self.sample: list[dict[str, str]] = []
        """Sound rows from the whole length of the table, with a value of each column that has any."""
        self.headers: list[str] = []
        known: set[str] = set()
        empty: set[str] = set()
        rare: list[dict[str, str]] = []
        stride, sound = 1, 0
        for row in rows:
            packed = marshal.dumps(tuple(row))
            self._spool.write(len(packed).to_bytes(4) + packed)
            if row.fault:
                continue
            if not known.issuperset(row.cells):
                self.headers += [header for header in row.cells if header not in known]
                empty |= row.cells.keys() - known
                known.update(row.cells)
                if len(known) > limits.COLUMNS:
                    raise Unreadable(f"{name}: it has more than {limits.COLUMNS:,} columns. Export fewer.")
            first_filled = [header for header in empty if (cell := row.cells.get(header)) and present(cell)]
            if first_filled or sound % stride == 0:
                cells = {header: cell[:_SAMPLE_CELL_CHARS] for header, cell in row.cells.items() if cell}
                (rare if first_filled else self.sample).append(cells)
                empty.difference_update(first_filled)
                if len(self.sample) > min(_SAMPLE_ROWS, _SAMPLE_CELLS // (len(known) + 1)):
                    del self.sample[1::2]
                    stride *= 2
            sound += 1
        self.sample = rare + self.sample
        self.filled_headers = [header for header in self.headers if header not in empty]

    @property
    def title(self) -> str:
        """The name that was given to the sheet or the list, or else that of the file."""
        _, *parts = re.split(_PART, self.name, maxsplit=1)
        return parts[0] if parts and not is_a("unnamed_sheet", parts[0].rstrip("0123456789")) else self.stem

    @property
    def stem(self) -> str:
        return _ENDINGS.sub("", PurePosixPath(re.split(_PART, self.name)[0]).name)

    def __iter__(self) -> Iterator[Row]:
        self._spool.seek(0)
        while size := self._spool.read(4):
            yield Row(*marshal.loads(self._spool.read(int.from_bytes(size))))

    def column(self, header: str) -> list[str | None]:
        """The sample's cells, with None for each that is missing."""
        if header not in self._values:
            self._values[header] = [present(cells.get(header)) for cells in self.sample]
        return self._values[header]

    def values(self, header: str) -> list[str]:
        return [cell for cell in self.column(header) if cell]


def listing(headers: list[str]) -> str:
    shown = [printable(header[:40]) for header in headers[:_LISTED_HEADERS]]
    return ", ".join(shown + ["..."] * (len(headers) > _LISTED_HEADERS))

"""Excel workbooks, a sheet at a time."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openpyxl

from nextstay.sources import limits
from nextstay.sources.files import File
from nextstay.sources.formats.grid import Line, rows_under_header
from nextstay.sources.formats.rows import TOO_LONG, Row, cell_text
from nextstay.sources.records import Unreadable

_LAST_ROW = 1 << 20


def read_workbook(file: File) -> Iterator[tuple[str, Iterator[Row]]]:
    with zipfile.ZipFile(file.stream) as archive:
        file.allowance.spend(sum(member.file_size for member in archive.infolist()))
    with _sound(file.name):
        workbook = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            name = f"{file.name}, sheet {sheet.title}"
            yield name, rows_under_header(name, _lines(name, sheet), is_aligned=True)


def _lines(name: str, sheet: Any) -> Iterator[Line]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    with _sound(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _LAST_ROW:
                raise ValueError("no sheet has so many rows")
            cells = [cell_text(value) for value in values[: limits.COLUMNS + 1]]
            yield (
                f"{name}, row {number}",
                cells,
                TOO_LONG if sum(map(len, cells)) > limits.RECORD_CHARS else None,
            )


@contextmanager
def _sound(name: str) -> Iterator[None]:
    # openpyxl warns of every style that it does not keep, and has no one error for a broken file.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except Exception as error:
        raise Unreadable(f"{name}: it is not a sound xlsx workbook. Save it again as xlsx or CSV.") from error

"""Rows, written for a terminal or a spreadsheet."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Aligned columns, numbers to the right."""
    rows = list(rows)
    is_number = [any(_is_number(row[column]) for row in rows) for column in range(len(header))]
    lines = [list(header), *([printable(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, is_number, strict=True)
        print(
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells
            ).rstrip()
        )


def print_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A spreadsheet would run text that starts like a formula, so such text gets an apostrophe."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for lines in ([header], rows):
        writer.writerows([_inert(value) for value in row] for row in lines)


def printable(value: Any) -> str:
    """Text on one line, which cannot send the terminal commands."""
    return CONTROL_CHARACTERS.sub(" ", _as_text(value))


def _inert(value: Any) -> str:
    text = _as_text(value)
    return f"'{text}" if isinstance(value, str) and FORMULA.match(text) else text


def _as_text(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)

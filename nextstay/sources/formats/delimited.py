"""CSV and its relatives."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from nextstay.sources import limits
from nextstay.sources.formats.grid import HEADER_WITHIN_ROWS, Line, header_score, rows_under_header
from nextstay.sources.formats.rows import TOO_LONG, Row, bounded_lines

_SEPARATORS = ",;\t|"


def read_delimited(name: str, text: TextIO) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARS + 1))
    top = [line for line in islice(bounded_lines(text), 2 * HEADER_WITHIN_ROWS) if line]
    text.seek(0)
    separator = max(
        _SEPARATORS,
        key=lambda mark: max((_header_rank(_split(line[:20_000], mark)) for line in top), default=()),
    )
    return rows_under_header(name, _records(name, text, separator), is_aligned=False)


def _header_rank(cells: list[str]) -> tuple[int, ...]:
    understood, _, width = header_score(cells)
    return (understood if len(cells) > 1 else 0), width


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _records(name: str, text: TextIO, separator: str) -> Iterator[Line]:
    """A stray quote costs its own line. The lines that it swallowed are read again."""
    unread = bounded_lines(text)
    again: deque[str | None] = deque()
    taken: list[str | None] = []

    def lines() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(unread, "")) != "":
            size = (size if taken else 0) + len(line or "")
            taken.append(line)
            if line is None or size > limits.RECORD_CHARS:
                raise csv.Error
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
                # Texts hold no tabs, so lines that are each a whole row were joined by a stray quote.
                if len(taken) > 1 < len(cells) and {str(line).count("\t") for line in taken} == {
                    len(cells) - 1
                }:
                    raise csv.Error
                yield f"{name}, line {number}", cells, None
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
        if first is None:
            yield f"{name}, line {number}", [], TOO_LONG
        else:
            fault = "a quote is never closed" if first.count('"') % 2 else None
            yield f"{name}, line {number}", _split(first, separator), fault
        number += 1

"""Finding the header in a grid of cells, below any title or notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from nextstay.sources import limits
from nextstay.sources.formats.rows import Row
from nextstay.sources.records import NothingRecognised, Unreadable
from nextstay.sources.values.numbers import parse_number
from nextstay.sources.values.text import one_line
from nextstay.sources.values.vocabulary import UNKNOWN, meanings

HEADER_WITHIN_ROWS = 30

Line = tuple[str, Sequence[str], str | None]
"""A place, its cells, and its fault if it has one."""


def header_score(cells: Sequence[str]) -> tuple[int, bool, int]:
    """How much a row looks like a header: names that are understood, then labels at all, then its width."""
    filled = [cell for cell in cells[: limits.COLUMNS] if cell.strip()]
    short = [cell for cell in filled if len(cell) <= 60]
    numbers = sum(parse_number(cell) is not None for cell in short)
    understood = {
        cell for cell in short if (words := meanings(cell)) and not any(w[0] == UNKNOWN for w in words)
    }
    is_labels = bool(short) and numbers * 10 <= len(filled)
    return len(understood) if is_labels else 0, is_labels and len(filled) > 1, len(short)


def rows_under_header(name: str, lines: Iterator[Line], *, is_aligned: bool) -> Iterator[Row]:
    """`is_aligned` says that a cell cannot have slipped into another column, as it can in a CSV file."""
    lines = (line for line in lines if line[2] or any(map(str.strip, line[1])))
    top = list(islice(lines, HEADER_WITHIN_ROWS))
    if not top:
        return
    at = _header_index(name, top)
    header = top[at][1]
    if len(header) > limits.COLUMNS:
        raise Unreadable(f"{name}: it has more than {limits.COLUMNS:,} columns. Export fewer.")
    names = _distinct_names(header)
    named_width = max(number for number, cell in enumerate(header, 1) if cell.strip())
    for place, cells, fault in chain(top[at + 1 :], lines):
        if cells == header:
            continue  # exports that were joined end to end
        if not fault and not is_aligned and len(cells) != len(header):
            is_long = len(cells) > len(header) and any(map(str.strip, cells[named_width:]))
            if is_long or 2 * len(cells) <= named_width:
                fault = f"the row has {len(cells)} fields and the header has {len(header)}"
        yield Row(place, dict(zip(names, chain(cells, [""] * len(names)), strict=False)), fault)


def _header_index(name: str, top: list[Line]) -> int:
    scores = [header_score(cells) for _, cells, _ in top]
    at = max(range(len(top)), key=lambda at: scores[at][:2])
    is_one_column = all(len(cells) == 1 for _, cells, _ in top)
    if top[at][2] or not (any(scores[at][:2]) or is_one_column):
        cause = top[0][2] or "no row looks like a header"
        raise NothingRecognised(f"{name}: {cause}. The first row should name the columns.")
    return at


def _distinct_names(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = one_line(cell[:200]) or f"unnamed {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names

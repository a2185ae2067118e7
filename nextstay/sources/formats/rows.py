"""The one shape that every format gives: cells of text under their headers."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple, TextIO

from nextstay.sources import limits
from nextstay.sources.records import BadRecord, Reject

TOO_LONG = f"the record is longer than {limits.RECORD_CHARS:,} characters"
TOO_DEEP = f"the record is nested more than {limits.NESTING} deep"


class Row(NamedTuple):
    place: str
    cells: dict[str, str]
    fault: str | None = None
    """Why the cells cannot be trusted."""

    def rejected(self, reason: str, guest_key: str | None = None) -> Reject:
        return Reject(self.place, reason, " | ".join(filter(None, self.cells.values())), guest_key)


def bounded_lines(text: TextIO) -> Iterator[str | None]:
    """Each line, or None for one that is too long to hold."""
    while line := text.readline(limits.RECORD_CHARS + 1):
        if len(line) <= limits.RECORD_CHARS:
            yield line
            continue
        while line and not line.endswith("\n"):
            line = text.readline(limits.RECORD_CHARS)
        yield None


def cell_text(value: Any) -> str:
    """A typed value as a CSV file would hold it, so that every format is understood alike."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        # Past this size a float has lost digits, which the exponent lets an id's reader see.
        return f"{value:.14e}" if abs(value) >= 1e15 else f"{value:.15g}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return bytes(value).decode(errors="replace")
    return str(value)


def flattened(value: Mapping[Any, Any], prefix: str = "", depth: int = 1) -> dict[str, str]:
    """Nested values under dotted headers, such as `author.id`."""
    if depth > limits.NESTING:
        raise BadRecord(TOO_DEEP)
    cells: dict[str, str] = {}
    for key, item in value.items():
        if isinstance(item, list | tuple):
            item = _named_items(item)
        if isinstance(item, Mapping):
            cells |= flattened(item, f"{prefix}{key}.", depth + 1)
        else:
            cells[f"{prefix}{key}"] = cell_text(item)
    if len(cells) > limits.COLUMNS:
        raise BadRecord(f"the record has more than {limits.COLUMNS:,} fields")
    return cells


def _named_items(items: list[Any] | tuple[Any, ...]) -> Mapping[Any, Any] | str:
    if not any(isinstance(item, Mapping | list | tuple) for item in items):
        return ", ".join(map(cell_text, items))
    # Sites list criteria as [{"name": "Service", "value": 4}], and Parquet stores a map as pairs.
    if all(isinstance(item, tuple) and len(item) == 2 for item in items):
        return dict(items)
    if all(isinstance(item, Mapping) and len(item) == 2 and "name" in item for item in items):
        return {cell_text(item["name"]): item[key] for item in items for key in item if key != "name"}
    return dict(enumerate(items[:20]))


def mapping_row(place: str, value: Any) -> Row:
    if not isinstance(value, Mapping):
        return Row(place, {}, "the record has no named fields")
    try:
        cells = flattened(value)
    except BadRecord as fault:
        return Row(place, {}, str(fault))
    return Row(place, cells, TOO_LONG if sum(map(len, cells.values())) > limits.RECORD_CHARS else None)

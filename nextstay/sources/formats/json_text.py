"""JSON lines, a JSON array, or one JSON object."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from nextstay.sources import limits
from nextstay.sources.formats.nested import item_rows, nested_rows, wrapped_tables
from nextstay.sources.formats.rows import TOO_DEEP, TOO_LONG, Row, bounded_lines
from nextstay.sources.records import Unreadable

# Numbers stay as they were written: ids are longer than a float can hold.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_BLOCK_CHARS = 1 << 20
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def read_json(name: str, text: TextIO) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each table's name and rows. Only an object can hold more than one."""
    start = text.read(2 * limits.RECORD_CHARS).lstrip()
    text.seek(0)
    # Within one value, a comma would stand between two objects.
    is_lines = re.search(r"\}\s*\n\{|\n\{.*\}\s*\Z", start) or re.search(r"\.(jsonl|ndjson)\b", name.lower())
    if start.startswith("["):
        yield name, item_rows(name, _items(name, text))
    elif is_lines:
        yield name, _lines(name, text)
    else:
        yield from wrapped_tables(name, _document(name, text))


def _lines(name: str, text: TextIO) -> Iterator[Row]:
    for number, line in enumerate(bounded_lines(text), 1):
        place = f"{name}, line {number}"
        if line is None:
            yield Row(place, {}, TOO_LONG)
        elif line.strip():
            try:
                value = _DECODER.decode(line)
            except RecursionError:
                yield Row(place, {}, TOO_DEEP)
            except ValueError:
                yield Row(place, {"": line}, "the line is not valid JSON")
            else:
                yield from nested_rows(place, value)


def _document(name: str, text: TextIO) -> Any:
    whole = text.read(limits.JSON_VALUE_CHARS + 1)
    try:
        return _DECODER.decode(whole)
    except (json.JSONDecodeError, RecursionError) as error:
        raise _refusal(name, error, len(whole), 0) from None


def _items(name: str, text: TextIO) -> Iterator[Any]:
    before, _, window = text.read(2 * limits.RECORD_CHARS).partition("[")
    at, lines_before = 0, before.count("\n")
    while True:
        at = _BETWEEN_ITEMS.match(window, at).end()  # type: ignore[union-attr]
        if window.startswith("]", at):
            if (window[at + 1 :] + text.read(_BLOCK_CHARS)).strip():
                raise Unreadable(f"{name}: more follows the JSON array. Keep one array in each file.")
            return
        try:
            item, at = _DECODER.raw_decode(window, at)
        except (json.JSONDecodeError, RecursionError) as error:
            # The item may only be cut by the window's end, so the window doubles.
            held = len(window) - at
            more = text.read(max(held, _BLOCK_CHARS)) if held <= limits.JSON_VALUE_CHARS else ""
            if not more or isinstance(error, RecursionError):
                raise _refusal(name, error, held, lines_before) from None
            lines_before += window.count("\n", 0, at)
            window, at = window[at:] + more, 0
        else:
            yield item


def _refusal(name: str, error: Exception, held: int, lines_before: int) -> Unreadable:
    if not isinstance(error, json.JSONDecodeError):
        return Unreadable(f"{name}: it is nested more than {limits.NESTING} deep. Export flat records.")
    if held > limits.JSON_VALUE_CHARS:
        return Unreadable(
            f"{name}: no JSON value ends within {limits.JSON_VALUE_CHARS:,} characters. "
            "Save it as JSON lines."
        )
    cause = error.msg.removesuffix(" starting at")
    return Unreadable(
        f"{name}, line {lines_before + error.lineno}: it is not valid JSON ({cause}). "
        "Mend it, or export it again."
    )

"""The rows inside nested values: a hotel with its reviews, or a reply that wraps a list."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nextstay.sources.formats.rows import Row, mapping_row
from nextstay.sources.values.vocabulary import meanings

_SEARCH_DEPTH = 4
_TABLES = ({"hotel"}, {"guest"}, {"booking"}, {"review"})


def nested_rows(place: str, value: Any) -> Iterator[Row]:
    """One row, or one for each review or booking that the value lists, with the value's other fields."""
    for key, items in value.items() if isinstance(value, dict) else ():
        if _lists_objects(items) and meanings(key) in ({"review"}, {"booking"}, {"review", "guest"}):
            around = {other: item for other, item in value.items() if other != key}
            for number, item in enumerate(items, 1):
                yield mapping_row(f"{place}, {key} {number}", around | {key: item})
            return
    yield mapping_row(place, value)


def item_rows(name: str, items: Iterable[Any]) -> Iterator[Row]:
    for number, item in enumerate(items, 1):
        yield from nested_rows(f"{name}, item {number}", item)


def wrapped_tables(name: str, document: Mapping[str, Any]) -> Iterator[tuple[str, Iterator[Row]]]:
    """The tables of a file that is one object. A dump of a database has a list for each."""
    tables = [key for key in document if _lists_objects(document[key]) and meanings(key) in _TABLES]
    if len(tables) < 2:
        yield name, _wrapped_rows(name, document)
        return
    for key in tables:
        yield f"{name}, list {key}", item_rows(f"{name}, list {key}", document[key])


def _wrapped_rows(name: str, document: Mapping[str, Any]) -> Iterator[Row]:
    if list(document) == list(map(str, range(len(document)))):  # as pandas writes a table by its index
        return item_rows(name, document.values())
    if _is_by_column(document):
        index = next(iter(document.values()))
        rows = ({header: column.get(key) for header, column in document.items()} for key in index)
        return item_rows(name, rows)
    holders = [document]
    for _ in range(_SEARCH_DEPTH):
        lists = [(holder, key) for holder in holders for key in holder if _lists_objects(holder[key])]
        for holder, key in lists:
            if meanings(key) == {"review"}:
                return nested_rows(name, holder)
        if lists:
            longest = max((holder[key] for holder, key in lists), key=len)
            return item_rows(name, longest)
        holders = [item for holder in holders for item in holder.values() if isinstance(item, dict)]
    return nested_rows(name, document)


def _is_by_column(document: Mapping[str, Any]) -> bool:
    """As pandas writes a table unless told otherwise: {"rating": {"0": 4, "1": 5}}."""
    columns = document.values()
    return bool(columns) and all(
        isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in columns
    )


def _lists_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)

"""The rows inside nested values: a hotel with its reviews, or a reply that wraps a list."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from nextstay.sources.formats.rows import Row, mapping_row
from nextstay.sources.values.vocabulary import meanings

_SEARCH_DEPTH = 4
_WRAPPERS = ("data", "items", "results", "rows", "records", "edges", "nodes")
_SUBJECTS = {
    frozenset(words.split()): subject
    for subject, keys in {
        "hotel": ["hotel"],
        "guest": ["guest"],
        "booking": ["booking", "hotel booking"],
        "stay": ["stay"],
        "review": ["review", "guest review", "hotel review"],
        "opinion": ["rating", "guest rating", "text"],
    }.items()
    for words in keys
}
"""What a list is a table of, by the meanings of its key."""


def nested_rows(place: str, value: Any) -> Iterator[Row]:
    """One row, or one for each review or booking that the value lists, with the value's other fields."""
    for key, items in value.items() if isinstance(value, dict) else ():
        if _lists_objects(items) and _is_of_stays(key):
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
    if list(document) == list(map(str, range(len(document)))):  # as pandas writes a table by its index
        yield name, item_rows(name, document.values())
    elif _is_by_column(document):
        index = next(iter(document.values()))
        rows = ({header: column.get(key) for header, column in document.items()} for key in index)
        yield name, item_rows(name, rows)
    elif tables := _tables(_outermost_lists(document)):
        for table in tables:
            place = f"{name}, list {table.label}" if len(tables) > 1 else name
            # With no list of hotels, the fields around the reviews say whose they are.
            if _is_of_stays(table.key) and all(other.subject != "hotel" for other in tables):
                listed = {other.label for other in tables if other is not table}
                yield place, nested_rows(place, {k: v for k, v in table.holder.items() if k not in listed})
            else:
                yield place, item_rows(place, table.holder[table.key])
    else:
        yield name, nested_rows(name, document)


class _List(NamedTuple):
    holder: Mapping[str, Any]
    key: str
    label: str
    """The key, or in {"hotels": {"data": [...]}} the one above it."""

    @property
    def subject(self) -> str | None:
        return _subject(self.label)


def _subject(key: str) -> str | None:
    return "hotel" if key.lower() == "properties" else _SUBJECTS.get(meanings(key))


def _is_of_stays(key: str) -> bool:
    return _subject(key) in ("review", "booking")


def _outermost_lists(document: Mapping[str, Any]) -> list[_List]:
    holders = [document]
    for _ in range(_SEARCH_DEPTH):
        lists = [found for holder in holders for key in holder for found in _lists_at(holder, key)]
        if lists:
            return lists
        holders = [item for holder in holders for item in holder.values() if isinstance(item, dict)]
    return []


def _lists_at(holder: Mapping[str, Any], key: str) -> list[_List]:
    value = holder[key]
    if isinstance(value, dict) and _subject(key):
        return [_List(value, inner, key) for inner in _WRAPPERS if _lists_objects(value.get(inner))]
    return [_List(holder, key, key)] if _lists_objects(value) else []


def _tables(lists: list[_List]) -> list[_List]:
    """Beside reviews, "ratings" are a hotel's averages and the longest list may be its photographs."""
    subjects = {each.subject for each in lists}
    unwanted = {None, "opinion"} if "review" in subjects else {None}
    tables = [each for each in lists if each.subject not in unwanted]
    longest = max(lists, key=lambda each: len(each.holder[each.key]), default=None)
    if longest and not longest.subject and subjects.isdisjoint({"review", "booking"}):
        tables.append(longest)
    return tables


def _is_by_column(document: Mapping[str, Any]) -> bool:
    """As pandas writes a table unless told otherwise: {"rating": {"0": 4, "1": 5}}."""
    columns = document.values()
    return bool(columns) and all(
        isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in columns
    )


def _lists_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)

"""Columns as they are given to fields, each to one at most."""

import shlex

from nextstay.sources.options import CRITERION, Options
from nextstay.sources.records import Unreadable
from nextstay.sources.tables.evidence import Evidence
from nextstay.sources.tables.headers import candidates, is_named, is_variant
from nextstay.sources.tables.table import Table
from nextstay.sources.values.vocabulary import criterion_name, meanings

# A wrong guess at one of these would spoil every row, so the user is asked.
_DECISIVE = {"hotel_id", "hotel", "guest_id", "date", "rating", "text"}
# One value can show a column to be one of these. For the others, a few new rows must not overrule many.
_SHOWN_BY_ONE_VALUE = {"status", "trip_type", "title", "text", "liked", "disliked"}


def column_option(field: str, header: str) -> str:
    return f"--column {shlex.quote(f'{field}={header}')}"


class Assignment:
    def __init__(self, table: Table, options: Options) -> None:
        self.table = table
        self.evidence = Evidence(table)
        self.headers: dict[str, list[str]] = {}
        """For each field, the columns whose first value it takes."""
        self.ties: dict[str, list[str]] = {}
        self.notes: list[str] = []
        self.left_unread = set(options.unread)
        self.settled: set[str] = set()
        """The fields that the user has spoken for."""
        for field, wanted in options.columns.items():
            if field.startswith(CRITERION):
                field = CRITERION + criterion_name(field.removeprefix(CRITERION))
            named = [header for header in table.headers if header == wanted]
            named += [header for header in table.headers if wanted and is_named(header, wanted)]
            if named:
                self.headers[field] = named[:1]
            if named or not wanted:
                self.settled.add(field)

    def __contains__(self, field: str) -> bool:
        return field in self.headers

    def __getitem__(self, field: str) -> str:
        return self.headers[field][0]

    def has_any(self, *fields: str) -> bool:
        return any(field in self.headers for field in fields)

    def free(self) -> list[str]:
        taken = {header for headers in self.headers.values() for header in headers}
        return [header for header in self.table.filled_headers if header not in taken]

    def bare(self, meaning: str) -> list[str]:
        """The free columns headed only "name", say, without saying whose."""
        return [header for header in self.free() if meanings(header) == {meaning}]

    def candidates(self, rule: str) -> list[list[str]]:
        return candidates(rule, self.free(), self.evidence)

    def take(self, *fields: str, rule: str | None = None) -> None:
        for field in fields:
            self.give(field, next(iter(self.candidates(rule or field)), []))

    def give(self, field: str, rivals: list[str]) -> None:
        if field not in _SHOWN_BY_ONE_VALUE:
            rivals = [header for header in rivals if header not in self.left_unread]
        if not rivals or field in self.headers or field in self.settled:
            return
        first, *others = rivals
        complements = [other for other in others if self.evidence.never_overlap(first, other)]
        self.headers[field] = [first, *complements]
        differing = [
            other
            for other in others
            if other not in complements
            and not is_variant(other, first)
            and self.evidence.differ(first, other)
        ]
        if differing and field in _DECISIVE:
            self.ties[field] = [first, *differing]

    def release(self, field: str, why: str | None = None) -> list[str]:
        if field in self.settled or field not in self.headers:
            return []
        if why:
            self.notes.append(f"{self[field]} is not read as {field}: {why}.")
        self.ties.pop(field, None)
        return self.headers.pop(field)

    def refuse_ties(self) -> None:
        for field, rivals in self.ties.items():
            raise Unreadable(
                f"{self.table.name}: the {field} could be in {' or in '.join(rivals)}.\n"
                f"Pass {' or '.join(column_option(field, header) for header in rivals)}."
            )

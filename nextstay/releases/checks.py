"""The outcome of a check, whichever tool made it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.night import Night

SQL = Queries(__file__)
EXAMPLES = 5


@dataclass(frozen=True)
class Check:
    name: str
    failures: int = 0
    examples: Sequence[Mapping[str, Any]] = ()

    @property
    def detail(self) -> str | None:
        rows = (", ".join(f"{column} {value}" for column, value in row.items()) for row in self.examples)
        return f"{self.failures:,} failing: {'; '.join(rows)}" if self.failures else None


def record(night: Night, suite: str, checks: Sequence[Check]) -> None:
    night.database.execute(
        SQL["record"],
        release_id=night.release_id,
        suite=suite,
        names=[check.name for check in checks],
        details=[check.detail for check in checks],
    )


def enforce(night: Night, suite: str, checks: Sequence[Check]) -> None:
    """Record the checks, and stop the run if any failed."""
    record(night, suite, checks)
    if failed := [check.name for check in checks if check.failures]:
        # The rows may name a guest, so they go to the database, where erasure reaches, and not to a log.
        raise NextstayError(
            f"The data failed a check: {'; '.join(failed)}. "
            "Add corrected rows, or take the source back with `nextstay sources --remove`."
        )

"""Which columns could be a field, by the rules of fields.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from nextstay.sources.tables.evidence import Evidence
from nextstay.sources.values.text import fold
from nextstay.sources.values.vocabulary import UNKNOWN, header_meanings, meanings


@cache
def rules() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))


def is_named(header: str, name: str) -> bool:
    return fold(header).replace(" ", "") == fold(name).replace(" ", "")


def is_variant(header: str, plain: str) -> bool:
    """Whether it is the plain header with words that change nothing, as in `raw_review_text`."""
    extra = set(fold(header).split()) - set(fold(plain).split())
    return (
        meanings(header) == meanings(plain)
        and bool(extra)
        and all(not word.isdigit() and not meanings(word) for word in extra)
    )


def candidates(field: str, headers: list[str], evidence: Evidence) -> list[list[str]]:
    """Groups of equally likely columns, the likeliest first."""
    holds = rules()[field].get("holds")
    # Several languages call a review a comment: "Fecha del comentario".
    ignored = {"text"} if holds in ("days", "ratings") else set()
    ranks: dict[str, tuple[int, bool]] = {}
    for rank, rule in enumerate(rules()[field]["headers"]):
        for alternative in rule.split("|"):
            words, _, test = alternative.partition(":")
            for header in headers:
                if header not in ranks and _fits(header_meanings(header) - ignored, set(words.split())):
                    is_own_name = is_named(header, field)
                    if _passes(header, holds, test.strip(), is_own_name, evidence):
                        ranks[header] = (rank, not is_own_name)
    return [
        sorted((header for header in ranks if ranks[header] == rank), key=_plainest_first)
        for rank in sorted(set(ranks.values()))
    ]


def _plainest_first(header: str) -> tuple[int, str]:
    return len(fold(header).split()), fold(header)


def _passes(header: str, holds: str | None, test: str, is_own_name: bool, evidence: Evidence) -> bool:
    # Under the field's own name, a few sound values are enough: the other rows are then set aside.
    if is_own_name:
        return holds is None or holds == "words" or evidence.share(holds, header) > 0
    return all(evidence.passes(name, header) for name in (holds, test) if name)


def _fits(found: frozenset[str], wanted: set[str]) -> bool:
    if "*" in wanted:
        found = frozenset(meaning for meaning in found if not meaning.startswith(UNKNOWN))
        wanted = wanted - {"*"}
    # "Number of hotel reviews" is a count, not a hotel's number.
    return found == wanted or (found == wanted | {"review"} and "number" not in wanted)

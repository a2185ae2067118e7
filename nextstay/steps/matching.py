"""Find the hotels that several sources share, and give each one id."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.sources.files import files_in
from nextstay.sources.formats.delimited import read_delimited
from nextstay.sources.layouts.layout import plain_cells

SQL = Queries(__file__)
OVERRIDES = "hotel_matches.csv"
COLUMNS = ("hotel_id", "other_hotel_id", "verdict")

IdPair = tuple[str, str]


def match_hotels(night: Night) -> str:
    """Rewrite the aliases and the doubtful pairs, in one transaction."""
    database = night.database
    same, different = read_overrides(night.home.path / OVERRIDES)
    if not same and not database.value(SQL["may_overlap"]):
        database.execute(SQL["clear"])
        return "one source: nothing to match"

    from models_ml.matching import match

    hotels = database.frame(SQL["hotels"])
    ids, descriptions = hotels["hotel_id"].to_numpy(), hotels["description"].to_numpy()
    row_of = {hotel_id: row for row, hotel_id in enumerate(ids)}

    def rows(pairs: Iterable[IdPair]) -> list[tuple[int, int]]:
        return [(row_of[one], row_of[other]) for one, other in pairs if one in row_of and other in row_of]

    def reviews_of(asked: Collection[int]) -> dict[int, list[str]]:
        found = database.rows(SQL["reviews"], hotel_ids=[ids[row] for row in asked])
        return {row_of[hotel["hotel_id"]]: hotel["texts"] for hotel in found}

    earlier = [(pair["hotel_id"], pair["other_hotel_id"]) for pair in database.rows(SQL["earlier"])]
    matches = match(hotels, rows(same), rows(different), rows(earlier), reviews_of)
    for one, other in rows(different):
        if matches.oldest[one] == matches.oldest[other]:
            raise NextstayError(
                f"{OVERRIDES} says that {ids[one]} and {ids[other]} are different, but its other lines "
                "make them the same. Remove one of those lines."
            )

    is_alias = matches.oldest != np.arange(len(ids))
    aliases = pd.DataFrame({"alias_id": ids[is_alias], "hotel_id": ids[matches.oldest[is_alias]]})
    first, second = matches.pairs["first"], matches.pairs["second"]
    pairs = matches.pairs.rename(columns={"km": "distance_km"}).assign(
        hotel_id=ids[first],
        other_hotel_id=ids[second],
        description=descriptions[first],
        other_description=descriptions[second],
    )
    with database.transaction() as statements:
        statements.execute(SQL["clear"])
        statements.execute(
            SQL["store"],
            {"aliases": aliases.to_json(orient="records"), "pairs": pairs.to_json(orient="records")},
        )

    summary = f"{len(aliases):,} merged, {pairs['doubt'].count():,} doubtful (recs.doubtful_matches)"
    if unknown := sorted({hotel_id for pair in same + different for hotel_id in pair} - row_of.keys()):
        summary += f"; {OVERRIDES} names hotels that no source has: {', '.join(unknown[:3])}"
    return summary


def read_overrides(file: Path) -> tuple[list[IdPair], list[IdPair]]:
    """The pairs that the user calls the same, and different. A line with no verdict is still undecided."""
    verdicts: dict[str, list[IdPair]] = {"same": [], "different": [], "": []}
    for found in files_in(file) if file.exists() else ():
        for row in read_delimited(found.name, found.text(None)):
            cells = plain_cells(row.cells)
            if not cells.keys() >= set(COLUMNS):
                raise NextstayError(f"{file}: begin it with the header {','.join(COLUMNS)}")
            one, other, verdict = (cells[column] for column in COLUMNS)
            if verdict.lower() not in verdicts:
                raise NextstayError(f"{row.place}: the verdict is {verdict!r}. Write same or different.")
            verdicts[verdict.lower()].append((one, other))
    return verdicts["same"], verdicts["different"]

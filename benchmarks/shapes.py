"""Made-up data in awkward shapes: each is a night, and then every interface."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import interfaces, nights
from benchmarks.harness import Comparison, Corpus
from nextstay.home import Home
from nextstay.made_up import MadeUp
from nextstay.services import postgres


def lopsided() -> dict[str, pd.DataFrame]:
    """50,000 hotels in one destination, one with 100,000 reviews, and a guest with 5,000 stays."""
    tables = MadeUp(reviews=200_000, guests=20_000, hotels=50_000, destinations=1).tables()
    tables["reviews"].loc[:99_999, "hotel_id"] = "H1"
    tables["reviews"].loc[100_000:104_999, "guest_id"] = "G00001"
    return tables


SHAPES = {"the demo": lambda: MadeUp().tables(), "lopsided data": lopsided}


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    for name, make in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder, "home").resolve())
            for kind, table in make().items():
                table.to_csv(Path(folder, f"{kind}.csv"), index=False)
            try:
                yield nights.night(f"A night on {name}", home, sorted(Path(folder).glob("*.csv")))
                yield from interfaces.on(home, name)
            finally:
                postgres.stop(home)

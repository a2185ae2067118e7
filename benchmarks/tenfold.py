"""Ten times the guests and reviews, at the same hotels."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import interfaces, nights
from benchmarks.harness import Comparison, Corpus
from nextstay.database import Queries
from nextstay.home import Home
from nextstay.services import postgres

SQL = Queries(__file__)


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder, "home").resolve())
        try:
            yield nights.night("Ten times the corpus", home, write(corpus, Path(folder)))
            yield from interfaces.on(home, "ten times the corpus")
        finally:
            postgres.stop(home)


def write(corpus: Corpus, folder: Path) -> list[Path]:
    corpus.home.database.frame(SQL["hotels"]).to_csv(folder / "hotels.csv", index=False)
    reviews = nights.as_table(corpus)
    for copy in range(10):
        nights.retold(reviews, str(copy)).to_parquet(folder / f"reviews-{copy}.parquet")
    return [folder / "hotels.csv", *sorted(folder.glob("*.parquet"))]

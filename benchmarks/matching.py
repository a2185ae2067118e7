"""Hotel matching: its accuracy on two real catalogues, and its time on a large made-up one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, Corpus, timed
from models_ml.matching import match
from nextstay.sources.directory import HotelDirectory
from nextstay.sources.options import Options
from nextstay.sources.reading import read
from nextstay.sources.records import Hotel, Review


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    yield Comparison("Matching Wang's hotels with Li's", quality={**accuracy(corpus.data)})
    hotels = one_crowded_town(50_000)
    run = timed(lambda: match(hotels))
    merged = int((run.result.oldest != np.arange(len(hotels))).sum())
    yield Comparison("Matching 50,000 made-up hotels in one destination", run, quality={"merged": merged})


def accuracy(data: Path) -> dict[str, float]:
    """Both catalogues use Tripadvisor's ids. They are the truth, and the matcher does not see them."""
    wang, li = (
        _named_hotels(data / "tripadvisor-wang-dat.tar.xz"),
        _named_hotels(data / "li" / "offering.txt"),
    )
    shared = wang.index.intersection(li.index)
    merged, doubtful = _verdicts(wang, li)
    unreviewed, _ = _verdicts(wang.assign(texts=""), li)
    return {
        "true pairs": len(shared),
        "precision": merged.mean(),
        "recall": merged.sum() / len(shared),
        "doubtful pairs": len(doubtful),
        "recall with the doubtful": (merged.sum() + doubtful.sum()) / len(shared),
        "precision without reviews": unreviewed.mean(),
        "recall without reviews": unreviewed.sum() / len(shared),
        "merges with every true partner removed": len(_verdicts(wang, li.drop(shared))[0]),
    }


def _named_hotels(path: Path) -> pd.DataFrame:
    records = [record for reading in read(path, Options(), HotelDirectory()) for record in reading]
    hotels = pd.DataFrame(asdict(record) for record in records if isinstance(record, Hotel))
    hotels = hotels.rename(columns={"hotel_name": "name"}).groupby("hotel_key").last().dropna(subset="name")
    texts = defaultdict(list)
    for record in records:
        if isinstance(record, Review):
            texts[record.hotel_key].append(record.text or record.title or "")
    return hotels.assign(texts=[texts[key] for key in hotels.index])


def _verdicts(wang: pd.DataFrame, li: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether each merged pair, and each doubtful one, is truly one hotel."""
    hotels = pd.concat([wang.assign(source="wang"), li.assign(source="li")])
    unkeyed = hotels.reset_index(drop=True)
    pairs = match(unkeyed, reviews_of=lambda rows: {row: unkeyed.at[row, "texts"] for row in rows}).pairs
    is_true = hotels.index[pairs["first"]] == hotels.index[pairs["second"]]
    return is_true[pairs["doubt"].isna()], is_true[pairs["doubt"].notna()]


def one_crowded_town(size: int) -> pd.DataFrame:
    """Two sources that list the same hotels, under names with a few common words and many rare ones."""
    random, half = np.random.default_rng(0), size // 2
    words = random.zipf(1.2, (half, 3)) % 20_000
    hotels = pd.DataFrame(
        {
            "name": [" ".join(f"w{word}" for word in name) for name in words],
            "destination": "Metropolis",
            "country": None,
            "address": [f"{row % 200} Street{row // 200}" for row in range(half)],
            "latitude": random.uniform(41, 41.3, half),
            "longitude": random.uniform(2, 2.3, half),
        }
    )
    return pd.concat(
        [hotels.assign(source="a"), hotels.assign(source="b", name="Hotel " + hotels["name"])],
        ignore_index=True,
    )

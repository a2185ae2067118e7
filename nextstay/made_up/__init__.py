"""Made-up hotels, guests and reviews, with tastes that a model can find. None of it is real."""

from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray, IntArray
from nextstay.home import Home
from nextstay.made_up import words
from nextstay.sources.adding import add_paths
from nextstay.sources.options import Options

ASPECTS = list(words.OPINIONS)
RATED_ASPECTS = ["value", "rooms", "location", "cleanliness", "service"]
HOTELS_CONSIDERED = 12
DAYS_OF_HISTORY = 1100


@dataclass(frozen=True)
class MadeUp:
    """Each guest has a favourite kind of hotel, a budget, and aspects that they care about and write of."""

    reviews: int = 4000
    guests: int = 1200
    hotels: int = 120
    destinations: int = 5
    last_day: date = date(2026, 6, 30)
    seed: int = 0

    def add_to(self, home: Home, source: str) -> None:
        with TemporaryDirectory() as folder, closing(home.database.connect()) as session:
            add_paths(session, self.write(Path(folder)), Options(source=source))

    def write(self, folder: Path) -> list[Path]:
        """The tables as CSV files that `nextstay add` reads with no option."""
        folder.mkdir(parents=True, exist_ok=True)
        tables = {folder / f"{name}.csv": table for name, table in self.tables().items()}
        for path, table in tables.items():
            table.to_csv(path, index=False)
        return list(tables)

    def tables(self) -> dict[str, pd.DataFrame]:
        rng = np.random.default_rng(self.seed)
        hotels, guests = self._hotels(rng), self._guests(rng)
        merit = rng.normal(0, 0.5, (self.hotels, 1)) + rng.normal(0, 0.6, (self.hotels, len(ASPECTS)))
        cares = rng.dirichlet(np.full(len(ASPECTS), 0.6), self.guests)
        n_stays = self.reviews + self.reviews // 8
        keenness = rng.lognormal(0, 0.8, self.guests)
        who = rng.choice(self.guests, n_stays, p=keenness / keenness.sum())
        where = self._choose(rng, hotels, guests.iloc[who], cares[who], merit)
        stays = pd.DataFrame(
            {
                "hotel_id": hotels["hotel_id"].to_numpy()[where],
                "guest_id": guests["guest_id"].to_numpy()[who],
                "date": np.datetime64(self.last_day) - rng.integers(0, DAYS_OF_HISTORY, n_stays),
                "trip_type": np.array(words.TRIP_TYPES)[guests["kind"].to_numpy()[who]],
            }
        )
        who, where = who[: self.reviews], where[: self.reviews]
        felt = merit[where] + guests["mood"].to_numpy()[who, None] + rng.normal(0, 0.6, cares[who].shape)
        reviews = self._reviews(
            rng, stays[: self.reviews], felt, cares[who], hotels["kind"].to_numpy()[where]
        )
        bookings = stays[self.reviews :].assign(
            booking_id=[f"B{number}" for number in range(n_stays - self.reviews)],
            status=rng.choice(["confirmed", "cancelled"], n_stays - self.reviews, p=[0.85, 0.15]),
        )
        return {
            "hotels": hotels.drop(columns=["kind", "place"]),
            "guests": guests.drop(columns=["kind", "budget", "mood", "place"]),
            "reviews": reviews,
            "bookings": bookings,
        }

    def _hotels(self, rng: np.random.Generator) -> pd.DataFrame:
        place = np.arange(self.hotels) % self.destinations
        kind, stars = rng.integers(len(words.KINDS), size=self.hotels), rng.integers(2, 6, self.hotels)
        centres = rng.uniform([36, -9], [58, 25], (self.destinations, 2))
        latitude, longitude = (centres[place] + rng.normal(0, 0.015, (self.hotels, 2))).round(5).T
        return pd.DataFrame(
            {
                "hotel_id": [f"H{number + 1}" for number in range(self.hotels)],
                "hotel": [words.hotel_name(number, its_kind) for number, its_kind in enumerate(kind)],
                "destination": [words.destination(number) for number in place.tolist()],
                "latitude": latitude,
                "longitude": longitude,
                "hotel_class": stars,
                "price": (38 * stars * rng.lognormal(0, 0.2, self.hotels)).round().astype(int),
                "kind": kind,
                "place": place,
            }
        )

    def _guests(self, rng: np.random.Generator) -> pd.DataFrame:
        kind = rng.integers(len(words.KINDS), size=self.guests)
        return pd.DataFrame(
            {
                "guest_id": [f"G{number + 1:05}" for number in range(self.guests)],
                "guest_country": rng.choice(words.COUNTRIES, self.guests),
                "guest_age": rng.normal(28 + 7 * kind, 6).clip(18, 90).astype(int),
                "guest_gender": rng.choice(["female", "male"], self.guests),
                "kind": kind,
                "budget": rng.lognormal(np.log(125), 0.35, self.guests),
                "mood": rng.normal(0, 0.3, self.guests),
                "place": rng.integers(self.destinations, size=self.guests),
            }
        )

    def _choose(
        self,
        rng: np.random.Generator,
        hotels: pd.DataFrame,
        travellers: pd.DataFrame,
        cares: FloatArray,
        merit: FloatArray,
    ) -> IntArray:
        """For each trip, the best to the traveller's taste of a few hotels in one destination."""
        trips = len(travellers)
        anywhere = rng.integers(self.destinations, size=trips)
        place = np.where(rng.random(trips) < 0.35, travellers["place"], anywhere)[:, None]
        hotels_there = -((place - self.hotels) // self.destinations)
        seen = place + self.destinations * rng.integers(hotels_there, size=(trips, HOTELS_CONSIDERED))
        appeal = (
            2.0 * (hotels["kind"].to_numpy()[seen] == travellers[["kind"]].to_numpy())
            - 2.0 * np.abs(np.log(hotels["price"].to_numpy()[seen] / travellers[["budget"]].to_numpy()))
            + np.einsum("ta,tha->th", cares, merit[seen])
            + rng.gumbel(size=seen.shape)
        )
        return seen[np.arange(trips), appeal.argmax(1)]

    def _reviews(
        self,
        rng: np.random.Generator,
        stays: pd.DataFrame,
        felt: FloatArray,
        cares: FloatArray,
        kind: IntArray,
    ) -> pd.DataFrame:
        def stars(feeling: FloatArray) -> IntArray:
            return (3.6 + 1.2 * feeling).round().clip(1, 5).astype(int)

        rating = stars((felt * (cares + 1 / len(ASPECTS)) / 2).sum(1))
        mentioned = np.argsort(-np.log(cares + 0.02) - rng.gumbel(size=cares.shape))[:, :3]
        is_praised = np.take_along_axis(stars(felt), mentioned, 1) >= 4
        opinions = np.array([words.OPINIONS[aspect] for aspect in ASPECTS], object)
        remarks = np.array([its.remarks for its in words.KINDS], object)
        sentences = np.column_stack(
            [
                remarks[kind, rng.integers(remarks.shape[1], size=len(kind))],
                opinions[
                    mentioned, is_praised.astype(int), rng.integers(opinions.shape[2], size=mentioned.shape)
                ],
            ]
        )
        verdicts = np.array(words.VERDICTS)
        return stays.assign(
            review_id=[f"R{number + 1}" for number in range(len(stays))],
            guest_id=stays["guest_id"].where(rng.random(len(stays)) > 0.1),
            rating=rating,
            title=verdicts[rating - 1, rng.integers(verdicts.shape[1], size=len(stays))],
            text=[" ".join(row) for row in sentences],
            **{f"criterion:{aspect}": stars(felt[:, ASPECTS.index(aspect)]) for aspect in RATED_ASPECTS},
        )

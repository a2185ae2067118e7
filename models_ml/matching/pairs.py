"""The pairs of hotels that are worth comparing, and the evidence on each. No step compares all with all."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy import sparse
from scipy.spatial import KDTree

from models_ml.arrays import FloatArray, IntArray
from models_ml.matching import words
from models_ml.matching.names import KINDS, Likeness, Name, Names
from models_ml.matching.words import Place, Street

EARTH_RADIUS_KM = 6371.0
NEXT_DOOR_KM = 0.15
LARGEST_BLOCK = 40
"""A word or an address that more hotels than this share points at none of them."""
ORDINAL = re.compile(r"\b(\d+)(?:st|nd|rd|th)\b")


def evidence(hotels: pd.DataFrame) -> pd.DataFrame:
    """One row for each pair of hotels from different sources that share a rare word, an address or a spot.

    first, second: the hotels' rows, the lower first.
    similarity, relation and the other fields of the names' `Likeness`.
    spelling: the likeness of the names' letters, from 0 to 1.
    km: the distance, or NaN.
    same_town, same_region, same_country, same_address: 1 if they agree, -1 if they differ, 0 if not known.
    first_road, second_road: the hotels' roads, or nothing.
    """
    text = hotels[["name", "destination", "country", "address"]].astype("str").fillna("")
    place_of = {destination: words.place(destination) for destination in set(text["destination"])}
    places = [place_of[destination] for destination in text["destination"]]
    streets = [words.street(address) for address in text["address"]]
    names = Names(text["name"], hotels["source"], places, streets)
    points = _points(hotels)

    keys = (_block_keys(*hotel) for hotel in zip(names.names, places, streets, strict=True))
    first, second = _candidates(keys, points, pd.factorize(hotels["source"])[0])
    pairs = pd.DataFrame({"first": first, "second": second})
    pairs["km"] = np.linalg.norm(points[first] - points[second], axis=1)

    def compare(values: Sequence[Any], verdict: Callable[[Any, Any], int]) -> IntArray:
        both = zip(pairs["first"].tolist(), pairs["second"].tolist(), strict=True)
        return np.fromiter((verdict(values[a], values[b]) for a, b in both), np.int8, len(pairs))

    pairs["same_town"] = compare([place.town for place in places], _same_town)
    pairs["same_address"] = compare(streets, _same_street)
    # Towns of different names may be one, as Wien and Vienna are.
    may_be_near = (pairs["same_town"] >= 0) | (pairs["same_address"] > 0) | pairs["km"].notna()
    pairs = pairs[may_be_near].reset_index(drop=True)
    likeness = map(names.compare, pairs["first"].tolist(), pairs["second"].tolist())
    letters = np.array([" ".join(sorted(name.words - KINDS)) for name in names.names], dtype=object)
    roads = np.array([street.road for street in streets], dtype=object)
    pairs = pairs.join(
        pd.DataFrame(likeness, columns=Likeness._fields).astype(Likeness.__annotations__ | {"relation": int})
    )
    return pairs.assign(
        spelling=process.cpdist(letters[pairs["first"]], letters[pairs["second"]], scorer=fuzz.ratio) / 100,
        same_region=compare([place.region for place in places], _same_region),
        same_country=compare([words.country_code(country) for country in text["country"]], _same_code),
        first_road=roads[pairs["first"]],
        second_road=roads[pairs["second"]],
    )


def _points(hotels: pd.DataFrame) -> FloatArray:
    """Positions in space, in kilometres. Exports write an unknown position as 0, 0."""
    latitude, longitude = np.radians(hotels[["latitude", "longitude"]].to_numpy(float)).T
    unit = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    is_unknown = (latitude == 0) & (longitude == 0) | np.isnan(latitude + longitude)
    return np.where(is_unknown[:, None], np.nan, EARTH_RADIUS_KM * np.column_stack(unit))


def _block_keys(name: Name, place: Place, street: Street) -> set[str]:
    town = min(place.town, default="")
    telling = sorted(name.words - KINDS - place.town) or sorted(name.words)
    keys = [*telling, " ".join(telling)] if telling else []
    keys += [f"{number} {street.road}" for number in street.numbers if street.road]
    return {*keys, *(f"{town}/{key}" for key in keys)}


def _candidates(keys: Iterable[set[str]], points: FloatArray, sources: IntArray) -> tuple[IntArray, IntArray]:
    columns: dict[str, int] = {}
    members = [(row, columns.setdefault(key, len(columns))) for row, own in enumerate(keys) for key in own]
    rows_and_columns = np.array(members, np.int64).reshape(-1, 2).T
    blocks = sparse.csc_array((np.ones(len(members)), rows_and_columns), shape=(len(sources), len(columns)))
    blocks = blocks[:, blocks.sum(axis=0) <= LARGEST_BLOCK]
    found = [np.column_stack(sparse.triu(blocks @ blocks.T, 1).coords)]
    located = np.flatnonzero(~np.isnan(points[:, 0]))
    if len(located):
        # Sites put hotels that they cannot place at the town's centre: only the nearest few are taken.
        _, near = KDTree(points[located]).query(points[located], k=8, distance_upper_bound=NEXT_DOOR_KM)
        rows, nearest = np.nonzero(near < len(located))
        found.append(np.sort(np.column_stack([located[rows], located[near[rows, nearest]]]), axis=1))
    first, second = np.concatenate(found).astype(np.int64).T
    return np.divmod(
        np.unique((first * len(sources) + second)[sources[first] != sources[second]]), len(sources)
    )


def _same_town(first: frozenset[str], second: frozenset[str]) -> int:
    return 0 if not first or not second else 1 if first <= second or second <= first else -1


def _same_region(first: str, second: str) -> int:
    return 1 if first == second != "" else -words.regions_differ(first, second)


def _same_code(first: str, second: str) -> int:
    return 0 if not first or not second else 1 if first == second else -1


def _same_street(first: Street, second: Street) -> int:
    if not all(first) or not all(second):
        return 0
    # 42nd Street is spelt much like 44th.
    ordinals = {found[1] for street in (first, second) if (found := ORDINAL.search(street.road))}
    is_one_road = len(ordinals) < 2 and fuzz.token_set_ratio(first.road, second.road) >= 80
    return 1 if first.numbers & second.numbers and is_one_road else -1

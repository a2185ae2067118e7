"""The pairs of hotels that are worth comparing, and the evidence on each. No step compares all with all."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy import sparse
from scipy.spatial import KDTree

from models_ml import hotel_words
from models_ml.arrays import FloatArray, IntArray
from models_ml.hotel_words import KINDS, SISTER_BRANDS, Name, Place

EARTH_RADIUS_KM = 6371.0
NEXT_DOOR_KM = 0.15
LARGEST_BLOCK = 40
"""A word or an address that more hotels than this share points at none of them."""
MINOR = 0.25
"""The weight of a word for a kind of lodging or for the hotel's own town, against 1 to 2 for the others."""
RARE = 0.002
"""The largest share of hotels that a rare word names. A small catalogue cannot show a word to be rare."""
PAIRS_AT_ONCE = 200_000


class Names(IntEnum):
    """How two names are related, the closest first. A word is telling unless it is minor."""

    SAME = 0
    SAME_TELLING_WORDS = 1
    ONE_SAYS_MORE = 2
    """One has telling words that the other lacks, or one is an inn and the other a motel."""
    CONTRADICT = 3
    """Each has a telling word that the other lacks, or they name sister brands."""


def evidence(hotels: pd.DataFrame) -> pd.DataFrame:
    """One row for each pair of hotels from different sources that share a rare word, an address or a spot.

    first, second: the hotels' rows, the lower first.
    similarity: the cosine of the names' weighted words.
    spelling: the likeness of the names' letters, from 0 to 1.
    names: how the names are related, as a `Names`.
    is_distinctive: what the names share is more than a chain's name: a rare word, or three telling ones.
    km: the distance, or NaN.
    same_town, same_region, same_country, same_address: 1 if they agree, -1 if they differ, 0 if not known.
    """
    text = hotels[["name", "destination", "country", "address"]].astype("str").fillna("")
    names = hotel_words.names(text["name"])
    place_of = {destination: hotel_words.place(destination) for destination in set(text["destination"])}
    places = [place_of[destination] for destination in text["destination"]]
    streets = [hotel_words.street(address) for address in text["address"]]
    points = _points(hotels)

    keys = (_block_keys(*hotel) for hotel in zip(names, places, streets, strict=True))
    first, second = _candidates(keys, points, pd.factorize(hotels["source"])[0])
    of_names = _compare_names(names, places, [road for _, road in streets], first, second)
    pairs = pd.DataFrame({"first": first, "second": second, **of_names})
    pairs["km"] = np.linalg.norm(points[first] - points[second], axis=1)
    numbers = pd.factorize(pd.Series([number or None for number, _ in streets], dtype=object))[0]
    on_one_number = (numbers[first] == numbers[second]) & (numbers[first] >= 0)
    pairs = pairs[(pairs["similarity"] > 0.3) | (pairs["km"] < NEXT_DOOR_KM) | on_one_number]

    def compare(values: Sequence[Any], verdict: Callable[[Any, Any], int]) -> IntArray:
        both = zip(pairs["first"], pairs["second"], strict=True)
        return np.fromiter((verdict(values[a], values[b]) for a, b in both), np.int8, len(pairs))

    pairs["same_town"] = compare([place.town for place in places], _same_town)
    pairs = pairs[(pairs["same_town"] >= 0) | pairs["km"].notna()]
    letters = np.array([" ".join(sorted(set(name.words) - KINDS)) for name in names], dtype=object)
    return pairs.assign(
        spelling=process.cpdist(letters[pairs["first"]], letters[pairs["second"]], scorer=fuzz.ratio) / 100,
        same_region=compare([place.region for place in places], _same_region),
        same_country=compare([hotel_words.country_code(country) for country in text["country"]], _same_code),
        same_address=compare(streets, _same_street),
    )


def _points(hotels: pd.DataFrame) -> FloatArray:
    """Positions in space, in kilometres. Exports write an unknown position as 0, 0."""
    latitude, longitude = np.radians(hotels[["latitude", "longitude"]].to_numpy(float)).T
    unit = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    is_unknown = (latitude == 0) & (longitude == 0) | np.isnan(latitude + longitude)
    return np.where(is_unknown[:, None], np.nan, EARTH_RADIUS_KM * np.column_stack(unit))


def _block_keys(name: Name, place: Place, street: tuple[str, str]) -> list[str]:
    town = min(place.town, default="")
    telling = sorted(set(name.words) - KINDS - place.town) or sorted(set(name.words))
    keys = [*telling, " ".join(telling)] if telling else []
    if all(street):
        keys.append(" ".join(street))
    return keys + [f"{town}/{key}" for key in keys]


def _incidence(rows: Iterable[Iterable[str]], columns: dict[str, int]) -> tuple[list[int], list[int]]:
    """The (indices, indptr) of a sparse matrix; new words are added to `columns`."""
    indices: list[int] = []
    starts = [0]
    for row in rows:
        indices += sorted({columns.setdefault(word, len(columns)) for word in row})
        starts.append(len(indices))
    return indices, starts


def _matrices(*tables: Iterable[Iterable[str]]) -> tuple[list[sparse.csr_array], list[str]]:
    columns: dict[str, int] = {}
    parts = [_incidence(table, columns) for table in tables]
    return [
        sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(len(starts) - 1, len(columns)))
        for indices, starts in parts
    ], list(columns)


def _candidates(
    keys: Iterable[list[str]], points: FloatArray, sources: IntArray
) -> tuple[IntArray, IntArray]:
    (blocks,), _ = _matrices(keys)
    blocks = blocks[:, blocks.sum(axis=0) <= LARGEST_BLOCK]
    found = [np.column_stack(sparse.triu(blocks @ blocks.T, 1).coords)]
    located = np.flatnonzero(~np.isnan(points[:, 0]))
    if len(located):
        # Sites put hotels that they cannot place at the town's centre: only the nearest few are taken.
        _, near = KDTree(points[located]).query(points[located], k=8, distance_upper_bound=NEXT_DOOR_KM)
        rows, columns = np.nonzero(near < len(located))
        found.append(np.sort(np.column_stack([located[rows], located[near[rows, columns]]]), axis=1))
    first, second = np.concatenate(found).astype(np.int64).T
    return np.divmod(
        np.unique((first * len(sources) + second)[sources[first] != sources[second]]), len(sources)
    )


def _compare_names(
    names: list[Name], places: list[Place], roads: list[str], first: IntArray, second: IntArray
) -> dict[str, Any]:
    whereabouts = ([*place.town, *place.region.split(), "city"] for place in places)
    (named, owners, on_road, local), vocabulary = _matrices(
        (n.words for n in names), (n.owner for n in names), map(str.split, roads), whereabouts
    )
    counts = named.sum(axis=0)
    rarity = 1 - np.log(np.maximum(counts, 1)) / np.log(len(names) + LARGEST_BLOCK)
    is_kind = np.array([word in KINDS for word in vocabulary], bool)
    is_brand = np.array([word in SISTER_BRANDS for word in vocabulary], float)
    weights = np.where(is_kind, MINOR, 1 + rarity)
    distinction = np.select([is_kind, counts <= RARE * len(names)], [0, 3], 1)

    similarity, relation = np.zeros(len(first)), np.zeros(len(first), np.int8)
    is_distinctive = np.zeros(len(first), bool)
    for start in range(0, len(first), PAIRS_AT_ONCE):
        part = slice(start, start + PAIRS_AT_ONCE)
        a, b = named[first[part]], named[second[part]]
        # An owner's name counts only where the other hotel's name has it too.
        a, b = a.maximum(owners[first[part]] * b), b.maximum(owners[second[part]] * a)
        towns = local[first[part]].maximum(local[second[part]])
        # So does a hotel's road, by which a chain's branch often goes, once the names agree on the chain.
        is_one_chain = sparse.diags_array((a * b - a * b * towns) @ ~is_kind > 0, dtype=float)
        a, b = (
            a.maximum(is_one_chain @ on_road[first[part]] * b),
            b.maximum(is_one_chain @ on_road[second[part]] * a),
        )
        shared = a * b
        sizes, telling = [], []
        for words in (shared, a - shared, b - shared):
            of_town = words * towns
            sizes.append((words - of_town) @ weights + MINOR * of_town.sum(axis=1))
            telling.append((words - of_town) @ ~is_kind > 0)
        similarity[part] = sizes[0] / np.sqrt((sizes[0] + sizes[1]) * (sizes[0] + sizes[2])).clip(1e-9)
        is_distinctive[part] = (shared - shared * towns) @ distinction >= 3
        contradict = telling[1] & telling[2] | ((a + b - 2 * shared) @ is_brand > 0)
        swap_kinds = ((a - shared) @ is_kind > 0) & ((b - shared) @ is_kind > 0)
        relation[part] = np.select(
            [contradict, telling[1] | telling[2] | swap_kinds, sizes[1] + sizes[2] > 0],
            [Names.CONTRADICT, Names.ONE_SAYS_MORE, Names.SAME_TELLING_WORDS],
            Names.SAME,
        )
    return {"similarity": similarity, "names": relation, "is_distinctive": is_distinctive}


def _same_town(first: frozenset[str], second: frozenset[str]) -> int:
    return 0 if not first or not second else 1 if first <= second or second <= first else -1


def _same_region(first: str, second: str) -> int:
    return 1 if first == second != "" else -hotel_words.regions_differ(first, second)


def _same_code(first: str, second: str) -> int:
    return 0 if not first or not second else 1 if first == second else -1


def _same_street(first: tuple[str, str], second: tuple[str, str]) -> int:
    if not all(first) or not all(second):
        return 0
    return 1 if first[0] == second[0] and fuzz.token_set_ratio(first[1], second[1]) >= 80 else -1

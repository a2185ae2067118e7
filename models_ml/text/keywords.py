"""Up to ten keywords for each guest and hotel, chosen through their topics (Ebadi 2016, 4.2.2)."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import UNKNOWN
from models_ml.text.tokens import owners, starts_of
from models_ml.text.vocabulary import stem
from models_ml.threads import in_threads

MOST = 10
CANDIDATES = 30
RARE_FOR_HOTEL, RARE_FOR_GUEST = 0.005, 0.03
"""A term gains little from being in a smaller share of reviews than this. A guest's are broad interests."""
SURPRISE = 3
"""The power of how unusual a term is, against the roots of how often it is used and how well explained."""
PRIOR_REVIEWS = 100
"""A destination with few reviews is judged like the corpus."""
LEAST_CONCRETE, CHANCE_PAIRS = 0.1, 100
OWNERS_PER_BATCH = 5000


@dataclass
class Keywords:
    """A keyword is a term that its owner's reviews use unusually often, and that their topics explain.

    drop: words and phrases that are never keywords.
    merge: for a keyword, the words and phrases that it stands in for.
    """

    drop: Sequence[str] = ()
    merge: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def fit(
        self,
        words: Sequence[str],
        term_chances: FloatArray,
        terms: sparse.csr_array,
        topics: FloatArray,
        hotels: IntArray,
    ) -> Self:
        """`term_chances` is topics by `words`. `terms`, `topics` and `hotels` have a row for each review."""
        names = self.shown(words)
        kept = [term for term, name in enumerate(names) if name]
        keywords, self.names_ = pd.factorize(np.array(names, object)[kept])
        merging = _indicator(np.array(kept, np.int64), keywords, (len(words), len(self.names_)))

        self.uses_ = ((terms @ merging) != 0).astype(np.float32)
        self.topics_, self.hotels_ = topics, hotels
        # In reviews of ordinary length: a bare title is no evidence that a word goes unused.
        lengths = np.diff(terms.indptr)
        self.sizes_ = lengths * (np.count_nonzero(lengths) / max(1, lengths.sum()))
        self.shares_ = self.uses_.sum(0) / max(1, self.sizes_.sum())
        joint = merging.T @ (term_chances.T * topics.sum(0))
        self.topic_chances_ = (joint / np.maximum(joint.sum(1, keepdims=True), 1e-30)).astype(np.float32)
        self.concreteness_ = self._concreteness()
        return self

    def shown(self, words: Sequence[str]) -> list[str | None]:
        """Each word as users see it: under the keyword that it is merged into, or None if it is dropped."""
        renamed = {_stems(word): name for name, merged in self.merge.items() for word in (name, *merged)}
        dropped = set(map(_stems, self.drop))
        stemmed = zip(words, map(_stems, words), strict=True)
        names = ((renamed.get(stems, word), stems) for word, stems in stemmed)
        return [
            None if {_stems(name), stems} & dropped or _unshown().intersection(stems) else name
            for name, stems in names
        ]

    def of_guests(self, guests: IntArray, n_guests: int) -> pa.ListArray:
        """`guests` has the writer of each review. A guest is compared with all others."""
        members = self._members(guests, n_guests)

        def best(start: int) -> pa.ListArray:
            batch = members[start : start + OWNERS_PER_BATCH]
            uses = batch @ self.uses_
            return self._best(batch, uses, self.shares_[uses.indices] + RARE_FOR_GUEST, MOST)

        return pa.concat_arrays(in_threads(best, range(0, max(1, n_guests), OWNERS_PER_BATCH)))

    def of_hotels(self, names: pd.Series, destinations: IntArray) -> pa.ListArray:
        """A hotel is compared with the rest of its destination.

        Words in `names`, such as a hotel's own name and town, are not its keywords.
        """
        members = self._members(self.hotels_, len(names))
        uses, sizes = members @ self.uses_, members @ self.sizes_
        places = pd.factorize(destinations)[0]
        in_place = _indicator(places, np.arange(len(places)), (places.max(initial=0) + 1, len(places)))
        hotel, around = owners(uses.indptr), (in_place @ uses).sorted_indices()
        by_others = (around[places[hotel], uses.indices] if uses.nnz else 0) - uses.data
        others = (in_place @ sizes)[places] - sizes
        usual = (by_others + PRIOR_REVIEWS * self.shares_[uses.indices]) / (others[hotel] + PRIOR_REVIEWS)
        candidates = self._best(members, uses, usual + RARE_FOR_HOTEL, CANDIDATES).to_pylist()
        return pa.array(list(map(_distinct, candidates, names.fillna(""))), pa.list_(pa.string()))

    def _concreteness(self) -> FloatArray:
        """Near 1 for a term that gathers at certain hotels, like "kitchenette" and unlike "conclusion"."""
        members = self._members(self.hotels_, self.hotels_.max(initial=0) + 1)
        uses, sizes = members @ self.uses_, members @ self.sizes_
        pairs = uses.data * (uses.data - 1) * (sizes.sum() / sizes[owners(uses.indptr)])
        totals = uses.sum(0).astype(float)
        # The pairs of uses within one hotel, over the number that an even spread would give.
        gathering = np.bincount(uses.indices, pairs, len(totals)) / (totals * (totals - 1) + CHANCE_PAIRS)
        return np.clip(gathering - 1, LEAST_CONCRETE, 1)

    def _members(self, owner: IntArray, n_owners: int) -> sparse.csr_array:
        reviews = np.flatnonzero((owner != UNKNOWN) & (self.sizes_ > 0))
        return _indicator(owner[reviews], reviews, (n_owners, len(owner)))

    def _best(
        self, members: sparse.csr_array, uses: sparse.csr_array, usual: FloatArray, most: int
    ) -> pa.ListArray:
        """`usual` has, for each entry of `uses`, the share of comparable reviews with that term."""
        owner, reviews = owners(uses.indptr), np.diff(members.indptr)
        # One guest's remark says little about a hotel with many.
        shares = (uses.data - 1 + reviews[owner] ** -0.5) / (members @ self.sizes_)[owner]
        explained = np.zeros(uses.nnz, np.float32)
        for theirs, chances in zip((members @ self.topics_).T, self.topic_chances_.T.copy(), strict=True):
            explained += theirs[owner] * chances[uses.indices]
        scores = np.sqrt(shares * explained) * np.log1p(shares / usual) ** SURPRISE
        scores *= self.concreteness_[uses.indices]
        order = np.argsort(owner + 1 / (2 + scores.astype(float)), kind="stable")
        best = uses.indices[order[np.arange(uses.nnz) - uses.indptr[owner] < most]]
        starts = starts_of(np.minimum(np.diff(uses.indptr), most)).astype(np.int32)
        return pa.ListArray.from_arrays(starts, pa.array(self.names_, pa.string()).take(best))


def _indicator(rows: IntArray, columns: IntArray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


@cache
def _unshown() -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_name("unshown_words.toml").read_text("utf-8"))
    return frozenset(_stems(" ".join(lists.values())))


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(stem(phrase.lower().replace("-", " ").split()))


def _distinct(candidates: list[str], hotel_name: str) -> list[str]:
    """Without the hotel's own name, "center" beside "centre", or "square" beside "times square"."""
    name = set(re.findall(r"\w+", hotel_name.lower()))
    chosen: list[str] = []
    for keyword in candidates:
        is_variant = len(keyword) > 5 and extractOne(
            keyword, [*name, *chosen], scorer=OSA.distance, score_cutoff=1
        )
        is_turned = " ".join(keyword.split()[::-1]) in chosen
        if not (is_variant or is_turned or name.issuperset(keyword.split())):
            chosen.append(keyword)
    in_phrases = {word for keyword in chosen[:MOST] if " " in keyword for word in keyword.split()}
    return [keyword for keyword in chosen if keyword not in in_phrases][:MOST]

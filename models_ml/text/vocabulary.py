"""The stems, and pairs of stems, that the text models know (Ebadi 2016, 4.2.1)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from models_ml.arrays import BoolArray, IntArray
from models_ml.text.spelling import Speller
from models_ml.text.tokens import ABSENT, Tokens, owners
from models_ml.threads import in_threads

MIN_GUESTS = 3
"""A word that fewer guests used could identify them, so no model stores it."""

UNSTEMMED = frozenset(
    {
        "parking",
        "friendly",
        "fitness",
        "managed",
        "situation",
        "suit",
        "suits",
        "suited",
        "hospital",
        "evening",
    }
)
"""Snowball would confuse these with park, friend, fit, manager, situated, suite, hospitality and even."""


def stem(words: Sequence[str]) -> list[str]:
    stems = Stemmer.Stemmer("english", 0).stemWords(words)
    return [f"{word}." if word in UNSTEMMED else root for word, root in zip(words, stems, strict=True)]


@dataclass
class Vocabulary:
    """Numbers the stems from the commonest down, and after them the pairs.

    always: words and pairs from the settings, each as a list of words, which get a number however rare.
    """

    always: Sequence[Sequence[str]] = ()
    most_words: int = 60_000
    most_pairs: int = 400_000

    def fit(self, batches: Sequence[Tokens], writers: Sequence[IntArray]) -> Self:
        """`writers` numbers the guest behind each text of each batch, from 0."""
        self.__dict__ = self.__getstate__()
        words = sorted(set().union(*(tokens.words for tokens in batches)))
        places = {word: place for place, word in enumerate(words)}
        keys: list[IntArray] = [
            np.array([places[word] for word in tokens.words], np.int64)[tokens.ids] for tokens in batches
        ]
        kept, guests = _commonest(keys, batches, writers, self.most_words)
        self.guests_by_word_ = {words[key]: int(used) for key, used in zip(kept, guests, strict=True)}

        spelt: Counter[str] = Counter(dict.fromkeys(sorted(self._given), 0))
        for word, used in self.guests_by_word_.items():
            spelt[self._correct(word)] += used
        ranked = [word for word, _ in spelt.most_common()]
        readable: dict[str, str] = {}
        for root, word in zip(stem(ranked), ranked, strict=True):
            readable.setdefault(root, word)
        self.stems_, self.words_ = list(readable), list(readable.values())

        keys = in_threads(lambda tokens: self._pair_keys(tokens, self._stems(tokens)), batches)
        pairs, _ = _commonest(keys, batches, writers, self.most_pairs)
        given = np.array([self._pair_key(words) for words in self.always if len(words) == 2], np.int64)
        self.pairs_ = np.append(pairs, np.setdiff1d(given, pairs))
        return self

    def __len__(self) -> int:
        return len(self.stems_) + len(self.pairs_)

    def __getstate__(self) -> dict[str, Any]:
        # `_stem_of` remembers every word that it was asked about, however rare.
        return {name: value for name, value in self.__dict__.items() if not name.startswith("_")}

    def encode(self, tokens: Tokens) -> Tokens:
        stems = self._stems(tokens)
        places = pc.index_in(pa.array(self._pair_keys(tokens, stems)), pa.array(self.pairs_))
        pairs = pc.add(places, pa.scalar(len(self.stems_), pa.int32())).fill_null(ABSENT).to_numpy()
        return replace(tokens, grams=np.column_stack([stems, pairs]))

    def number(self, words: Sequence[str]) -> IntArray:
        """Each word's stem, or ABSENT."""
        new = [word for word in words if word not in self._stem_of]
        numbers = [self._numbers.get(root, ABSENT) for root in stem([self._correct(word) for word in new])]
        self._stem_of.update(zip(new, numbers, strict=True))
        return np.array([self._stem_of[word] for word in words], np.int32)

    def gram(self, words: Sequence[str]) -> int:
        """The number of one of `always`."""
        if len(words) == 1:
            return int(self.number(words)[0])
        return len(self.stems_) + int(np.argmax(self.pairs_ == self._pair_key(words)))

    @property
    def pair_stems(self) -> tuple[IntArray, IntArray]:
        """The first stem of each pair, and the second."""
        return np.divmod(self.pairs_, max(1, len(self.stems_)))

    def _correct(self, word: str) -> str:
        return word if word in self._given else self._speller.correct(word)

    def _pair_key(self, words: Sequence[str]) -> int:
        first, second = self.number(words).tolist()
        return first * len(self.stems_) + second

    def _stems(self, tokens: Tokens) -> IntArray:
        return self.number(tokens.words)[tokens.ids]

    def _pair_keys(self, tokens: Tokens, stems: IntArray) -> IntArray:
        following = np.roll(stems, -1)
        following[tokens.sentences[1:] - 1] = ABSENT
        keys = stems.astype(np.int64) * len(self.stems_) + following
        keys[(stems == ABSENT) | (following == ABSENT)] = ABSENT
        return keys

    @cached_property
    def _given(self) -> set[str]:
        return {word for words in self.always for word in words}

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.guests_by_word_)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {root: number for number, root in enumerate(self.stems_)}

    @cached_property
    def _stem_of(self) -> dict[str, int]:
        return {}


def _commonest(
    keys: list[IntArray], batches: Sequence[Tokens], writers: Sequence[IntArray], most: int
) -> tuple[IntArray, IntArray]:
    """The keys that the most guests used, and how many did. `keys` has one for each token, and is spent."""
    bits = max(int(batch.max(initial=0)) for batch in writers).bit_length()
    for place, (tokens, writer) in enumerate(zip(batches, writers, strict=True)):
        keys[place] = (keys[place] << bits | writer[owners(tokens.texts)])[keys[place] != ABSENT]
    uses = np.concatenate(keys)
    keys.clear()
    uses.sort()
    uses = uses[_starts_run(uses)]
    uses >>= bits
    starts = np.flatnonzero(_starts_run(uses))
    guests = np.diff(starts, append=len(uses))
    starts, guests = starts[guests >= MIN_GUESTS], guests[guests >= MIN_GUESTS]
    best = np.argsort(-guests, kind="stable")[:most]
    return uses[starts[best]], guests[best]


def _starts_run(values: IntArray) -> BoolArray:
    return np.append(True, values[1:] != values[:-1])[: len(values)]

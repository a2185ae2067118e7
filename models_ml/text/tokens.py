"""Texts as flat arrays of word numbers. Every text model reads these, so a text is split only once."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numba
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.text.scanner import scan

ABSENT = -1
"""In place of the number of a stem, pair or term that the model does not know."""

LONGEST_WORD = 40
BATCH_CHARACTERS = 6_000_000


@dataclass(frozen=True)
class Tokens:
    """
    words: the words that occur, in lower case.
    ids: each token's place in `words`.
    sentences: the token at which each sentence starts, and then the number of tokens.
    spans: each sentence's first character in its text, and the one after its last.
    text_sentences: the sentence at which each text starts, and then the number of sentences.
    grams: for each token, its stem and the pair of stems that it starts. `Vocabulary.encode` fills it.
    """

    words: list[str]
    ids: IntArray
    sentences: IntArray
    spans: IntArray
    text_sentences: IntArray
    grams: IntArray

    def __len__(self) -> int:
        return len(self.text_sentences) - 1

    @property
    def texts(self) -> IntArray:
        """The token at which each text starts, and then the number of tokens."""
        return self.sentences[self.text_sentences]

    def take(self, rows: BoolArray) -> Self:
        emptied = self.silence(~rows)
        return replace(emptied, text_sentences=emptied.text_sentences[np.append(rows, True)])

    def silence(self, silent: BoolArray) -> Self:
        """The same texts, with no words left in those that are `silent`."""
        rows = ~silent
        sentences = np.repeat(rows, np.diff(self.text_sentences))
        tokens = np.repeat(rows, np.diff(self.texts))
        return replace(
            self,
            ids=self.ids[tokens],
            sentences=starts_of(np.diff(self.sentences)[sentences]),
            spans=self.spans[sentences],
            text_sentences=starts_of(np.diff(self.text_sentences) * rows),
            grams=self.grams.compress(tokens, axis=0),
        )


def batches_of(texts: pd.Series) -> list[slice]:
    """Runs of texts small enough to work on at once; always at least one."""
    batch = texts.astype("str").str.len().fillna(0).cumsum().to_numpy() // BATCH_CHARACTERS
    cuts = [0, *(np.flatnonzero(np.diff(batch)) + 1), len(texts)]
    return [slice(start, stop) for start, stop in pairwise(cuts)]


def starts_of(lengths: IntArray) -> IntArray:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def owners(starts: IntArray) -> IntArray:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def tokenise(texts: pd.Series) -> Tokens:
    """Split cleaned texts into sentences and lower-case words."""
    array = pa.array([*texts], pa.large_string())
    _, offsets, data = array.buffers()
    size = len(data) + 1
    letters, ends = np.empty(size, np.uint8), np.zeros(size, np.int32)
    sentences, text_sentences = np.zeros((size, 3), np.int32), np.zeros(len(array) + 1, np.int64)
    bounds = np.frombuffer(offsets, np.int64)[: len(array) + 1].copy()
    n_words = scan(np.frombuffer(data, np.uint8).copy(), bounds, letters, ends, sentences, text_sentences)
    words = pa.StringArray.from_buffers(
        n_words, pa.py_buffer(ends), pa.py_buffer(letters)
    ).dictionary_encode()
    sentences = sentences[: text_sentences[-1]]
    return Tokens(
        words=pc.utf8_lower(pc.utf8_slice_codeunits(words.dictionary, 0, LONGEST_WORD)).to_pylist(),
        ids=words.indices.to_numpy(),
        sentences=np.append(0, sentences[:, 2]).astype(np.int64),
        spans=sentences[:, :2].copy(),
        text_sentences=text_sentences,
        grams=np.empty((n_words, 0), np.int32),
    )


def count(ids: IntArray, starts: IntArray, n_ids: int) -> sparse.csr_array:
    """Runs of tokens by ids, each row in order of first appearance.

    `ids` has a row for each token, of one or more ids that may be ABSENT.
    """
    flat = np.require(ids.reshape(-1), np.int32, ["C", "W"])
    bounds = starts.astype(np.int64) * (ids.shape[1] if ids.ndim > 1 else 1)
    rows = np.zeros(len(starts), np.int32)
    columns, counts = np.empty(len(flat), np.int32), np.empty(len(flat), np.float32)
    _count(flat, bounds, np.full(n_ids, -1, np.int32), rows, columns, counts)
    size = rows[-1]
    return sparse.csr_array((counts[:size].copy(), columns[:size].copy(), rows), (len(starts) - 1, n_ids))


@numba.njit(cache=True, nogil=True)
def _count(
    ids: IntArray, bounds: IntArray, places: IntArray, rows: IntArray, columns: IntArray, counts: FloatArray
) -> None:
    size = 0
    for row in range(len(bounds) - 1):
        for token in range(bounds[row], bounds[row + 1]):
            column = ids[token]
            if column == ABSENT:
                continue
            if places[column] < rows[row]:
                places[column] = size
                columns[size] = column
                counts[size] = 0
                size += 1
            counts[places[column]] += 1
        rows[row + 1] = size

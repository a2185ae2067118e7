"""What each review says of each aspect, and the sentence that says it best."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray, IntArray
from models_ml.text.cleaning import clean
from models_ml.text.tokens import Tokens, owners, tokenise
from models_ml.text.vocabulary import Vocabulary

DEFAULT_ASPECTS: dict[str, list[str]] = tomllib.loads(
    files(__package__).joinpath("aspect_words.toml").read_text("utf-8")
)
CONTRASTS = ("but", "however", "although", "though", "except")
SUBJECT_WORDS = 4
LONGEST_QUOTE = 600
"""In characters."""
IDEAL_QUOTE = 15
"""In words."""


class Mentions(NamedTuple):
    """Texts by aspects. Where an aspect is not mentioned, its polarity is NaN and the rest is 0.

    quotability: from 0 to 1; higher for a sentence of middling length about this aspect alone.
    """

    polarity: FloatArray
    quote_start: IntArray
    quote_stop: IntArray
    quotability: FloatArray


def split_cues(aspects: Mapping[str, Sequence[str]]) -> list[list[list[str]]]:
    """Each aspect's cues, each as its words."""
    cues = []
    for phrases in aspects.values():
        tokens = tokenise(clean(pd.Series(list(phrases))))
        cues.append(
            [[tokens.words[word] for word in ids] for ids in np.split(tokens.ids, tokens.texts[1:-1])]
        )
    return cues


def clause_starts(tokens: Tokens) -> IntArray:
    """Sentences, cut again at words of contrast: "a fine room | but rude staff"."""
    is_start = np.append(np.array([word in CONTRASTS for word in tokens.words], bool)[tokens.ids], True)
    is_start[tokens.sentences] = True
    return np.flatnonzero(is_start)


@dataclass
class Aspects:
    """Assigns a clause to every aspect whose cue, a word or a pair of words, it holds."""

    cues: Mapping[str, Sequence[str]]

    def fit(self, vocabulary: Vocabulary) -> Self:
        """`vocabulary` must have been given the cues as `always`."""
        # The last row answers for ABSENT.
        self.is_cue_ = np.zeros((len(vocabulary) + 1, len(self.cues)), bool)
        for aspect, cues in enumerate(split_cues(self.cues)):
            self.is_cue_[[vocabulary.gram(words) for words in cues if words], aspect] = True
        return self

    def mentions(self, tokens: Tokens, clauses: IntArray, polarity: FloatArray) -> Mentions:
        """Each aspect's polarity is the mean over its `clauses`, whose own is given in `polarity`."""
        clause, aspect, place = self.find(tokens, clauses)
        sentence = owners(tokens.sentences)[clauses[clause]]
        shape = (len(tokens), len(self.cues))
        cell = owners(tokens.text_sentences)[sentence] * len(self.cues) + aspect
        found = pd.DataFrame({"cell": cell, "sentence": sentence, "polarity": polarity[clause]})
        mean = found.groupby("cell")["polarity"].transform("mean").to_numpy()

        words = np.diff(tokens.sentences)[sentence]
        length_fit = np.exp(-(np.log(words / IDEAL_QUOTE) ** 2))
        focus = np.diff(clauses)[clause] / words / np.sqrt(np.bincount(sentence)[sentence])
        # The aspect is most likely the subject when it comes early. A first sentence may have a title run in.
        is_first = sentence == tokens.text_sentences[cell // len(self.cues)]
        focus /= (1 + np.maximum(place - SUBJECT_WORDS, 0) / SUBJECT_WORDS) * (1 + 2 * is_first)
        quotability = length_fit * focus * (1 - np.abs(polarity[clause] - mean) / 2)
        telling = quotability * (1 + polarity[clause] * np.sign(mean))
        best = pd.Series(telling).groupby(cell).idxmax().to_numpy(np.int64)

        def spread(values: FloatArray | IntArray, missing: float, dtype: type) -> np.ndarray:
            table: np.ndarray = np.full(shape, missing, dtype)
            table.flat[cell[best]] = values[best]
            return table

        start, stop = tokens.spans[sentence].T
        return Mentions(
            spread(mean, np.nan, np.float32),
            spread(start, 0, np.int32),
            spread(np.minimum(stop, start + LONGEST_QUOTE), 0, np.int32),
            spread(quotability, 0, np.float32),
        )

    def find(self, tokens: Tokens, clauses: IntArray) -> tuple[IntArray, IntArray, IntArray]:
        """Each clause that mentions an aspect, once for each; that aspect; and the words before its cue."""
        stems, pairs = tokens.grams.T
        is_cue = self.is_cue_.max(1, initial=False)
        starts_pair = is_cue[pairs]
        at = np.flatnonzero(starts_pair | (is_cue[stems] & ~np.roll(starts_pair, 1)))
        cue, aspect = np.nonzero(self.is_cue_[np.where(starts_pair[at], pairs[at], stems[at])])
        clause = np.searchsorted(clauses, at[cue], "right") - 1
        _, first = np.unique(clause * len(self.cues) + aspect, return_index=True)
        return clause[first], aspect[first], (at[cue] - clauses[clause])[first]

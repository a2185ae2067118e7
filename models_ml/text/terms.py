"""The nouns and set phrases from which topics and keywords are made (Ebadi 2016, 4.2.2)."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
from scipy import sparse

from models_ml.arrays import BoolArray, IntArray
from models_ml.text.tokens import ABSENT, Tokens, count
from models_ml.text.vocabulary import Vocabulary, stem
from models_ml.threads import in_threads

PLAIN_WORDS = tomllib.loads(files(__package__).joinpath("plain_words.toml").read_text("utf-8"))
NOUN_LIKE = re.compile(r"(?!.{3,}(?:[^ia]ly|[^e]ed|[^rugevw]est)$)...")
"""Three letters or more, and not "quickly", "upgraded" or "smallest"; but "family" and "seaweed"."""
MIN_PHRASE_USES = 8
MIN_PHRASE_NPMI = 0.5
MIN_AFTER_ARTICLE = 0.2
MAX_BEFORE_CONTENT = 0.6


@dataclass
class Terms:
    """No tagger is needed: a noun tends to follow an article and, unlike an adjective, to end its phrase."""

    most: int = 12_000

    def fit(self, vocabulary: Vocabulary, batches: Sequence[Tokens]) -> Self:
        is_function, is_vague, is_article = (
            np.isin(vocabulary.stems_, stem(PLAIN_WORDS[kind].split()))
            for kind in ("function", "vague", "before_nouns")
        )
        is_content = np.array([word.isalpha() and len(word) > 1 for word in vocabulary.words_], bool)
        is_content &= ~is_function
        n_stems, (first, second) = len(is_content), vocabulary.pair_stems

        tallies = sum(
            in_threads(lambda tokens: _tally(tokens, len(vocabulary), is_article, is_content), batches)
        )
        uses, after_article, before_content = np.asarray(tallies)
        chance = np.maximum(uses, 0.5) / (1 + uses[:n_stems].sum())
        npmi = np.log(chance[first] * chance[second]) / np.log(chance[n_stems:]) - 1
        is_phrase = is_content[first] & is_content[second] & ~(is_vague[first] & is_vague[second])
        is_phrase &= (npmi >= MIN_PHRASE_NPMI) & (uses[n_stems:] >= MIN_PHRASE_USES)
        is_word = (
            is_content
            & ~is_vague
            & np.array([bool(NOUN_LIKE.match(word)) for word in vocabulary.words_], bool)
        )
        is_noun = (after_article > MIN_AFTER_ARTICLE * uses) & (before_content < MAX_BEFORE_CONTENT * uses)

        grams = np.flatnonzero(np.append(is_word, is_phrase) & is_noun)
        grams = grams[np.argsort(-uses[grams], kind="stable")[: self.most]]
        # The last place answers for ABSENT.
        self.term_of_gram_ = np.full(len(vocabulary) + 1, ABSENT, np.int32)
        self.term_of_gram_[grams] = np.arange(len(grams))
        spellings = self._phrase_spellings(vocabulary, batches)
        self.words_ = [
            vocabulary.words_[gram]
            if gram < n_stems
            else spellings.get(term)
            or " ".join(vocabulary.words_[part[gram - n_stems]] for part in (first, second))
            for term, gram in enumerate(grams)
        ]
        return self

    def counts(self, tokens: Tokens) -> sparse.csr_array:
        """Texts by terms. The words of a phrase are not counted again alone."""
        words, phrases = self.term_of_gram_[tokens.grams].T
        words[np.roll(phrases != ABSENT, 1)] = ABSENT
        return count(np.where(phrases != ABSENT, phrases, words), tokens.texts, len(self.words_))

    def _phrase_spellings(self, vocabulary: Vocabulary, batches: Sequence[Tokens]) -> dict[int, str]:
        """How each phrase is most often written: "times square", where its stems say "time square"."""
        uses: Counter[tuple[int, str, str]] = Counter()
        for tokens in batches:
            phrases = self.term_of_gram_[tokens.grams[:, 1]]
            at = np.flatnonzero(phrases != ABSENT)
            words = np.array(tokens.words, object)
            uses.update(
                zip(phrases[at].tolist(), words[tokens.ids[at]], words[tokens.ids[at + 1]], strict=True)
            )
        spellings: dict[int, str] = {}
        for (term, *written), _ in uses.most_common():
            if all(word in vocabulary.guests_by_word_ for word in written):
                spellings.setdefault(term, " ".join(written))
        return spellings


def _tally(tokens: Tokens, n_grams: int, is_article: BoolArray, is_content: BoolArray) -> IntArray:
    """Each gram's uses: in all, after an article, and before a word of content."""
    stems, pairs = tokens.grams.T
    runs_on = np.ones(len(stems), bool)
    runs_on[tokens.sentences[1:] - 1] = False
    after = np.roll(np.append(is_article, False)[stems] & runs_on, 1)
    before = np.roll(np.append(is_content, False)[stems], -1) & runs_on
    tallies = np.zeros((3, n_grams + 1), np.int64)
    for grams, is_followed in ((stems + 1, before), (pairs + 1, np.roll(before, -1))):
        for tally, seen in zip(tallies, (grams, grams[after], grams[is_followed]), strict=True):
            tally += np.bincount(seen, minlength=n_grams + 1)
    return tallies[:, 1:]

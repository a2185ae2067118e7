"""The [text] table."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from nextstay.settings.section import Section


def _one_or_two_words(cue: str) -> str:
    if not re.fullmatch(r"[^\W_]+(?:'[^\W_]+)?(?:[ -][^\W_]+(?:'[^\W_]+)?)?", cue):
        raise ValueError(f"{cue!r} must be one word or two, with no punctuation")
    return cue


AspectName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Cue = Annotated[str, AfterValidator(_one_or_two_words)]


class TextSettings(Section):
    sentiment: Literal["reviews", "tweets", "lexicon"] = "reviews"
    tweets: Path | None = None
    topics: int = Field(20, ge=2, le=200)
    aspects: dict[AspectName, list[Cue]] = Field(default_factory=dict, max_length=50)
    drop_keywords: list[str] = Field(default_factory=list)
    merge_keywords: dict[str, list[str]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _tweets_can_be_found(self) -> Self:
        if self.sentiment == "tweets" and not self.tweets:
            raise ValueError('sentiment = "tweets" needs tweets, the path of the Sentiment140 CSV file')
        # Airflow's tasks do not run in the folder where the command was typed.
        if self.tweets and not self.tweets.is_absolute():
            raise ValueError("tweets must be an absolute path")
        return self

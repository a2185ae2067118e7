"""The [collectors.NAME] tables."""

import re
from dataclasses import fields
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from nextstay.settings.section import Section
from nextstay.sources.options import DateOrder, Options, parse_scale


def _reference(value: str) -> str:
    if not re.fullmatch(r"env:\w+|airflow:[\w.-]+", value):
        raise ValueError(
            "say where the secret is kept, as env:VARIABLE or airflow:CONNECTION, not what it is"
        )
    return value


def _address(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "@" in parts.netloc:
        raise ValueError("write an http:// or https:// address, without a login")
    return value


Secret = Annotated[str, AfterValidator(_reference)]
"""Where a secret is kept. Settings are stored with every run, so they never hold its value."""
Address = Annotated[str, AfterValidator(_address)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]


class Collector(Section):
    source: Name | None = None
    """The collector's own name, if not given."""
    max_minutes: float = Field(60, gt=0, le=12 * 60)
    """After this long the collector stops, and goes on from there the next night."""


class TableCollector(Collector):
    """These mean what the options of `nextstay add` do."""

    source: Name = "own"
    hotel: str | None = None
    destination: str | None = None
    scale: str | None = None
    dates: DateOrder | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    cancelled: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = Field(default_factory=list)

    def options(self) -> Options:
        scale = parse_scale(self.scale) if self.scale else None
        return Options(
            scale=scale, **self.model_dump(include={field.name for field in fields(Options)} - {"scale"})
        )

    @model_validator(mode="after")
    def _has_sound_options(self) -> Self:
        self.options()
        return self


class FolderCollector(TableCollector):
    kind: Literal["folder"]
    path: str
    hotel_per_file: bool = False
    settle_seconds: float = Field(60, ge=0)
    """A file that changed more lately than this may still be being written."""


class SqlCollector(TableCollector):
    kind: Literal["sql"]
    url: Secret
    query: str
    cursor: str | None = None
    """A column that grows whenever a row is added or changed."""


class HttpCollector(Collector):
    contact: str | None = Field(None, pattern=r"^[!-~]+$")
    seconds_between_requests: float = Field(1, gt=0)
    timeout_seconds: float = Field(30, gt=0)


class PagesCollector(HttpCollector):
    kind: Literal["pages"]
    urls: list[Address] = Field(min_length=1)
    max_pages: int = Field(500, ge=1)
    """For each of `urls`, in one night."""


class ExpediaCollector(HttpCollector):
    kind: Literal["expedia"]
    source: Name = "expedia"
    api_key: Secret = "env:EXPEDIA_API_KEY"
    shared_secret: Secret = "env:EXPEDIA_SHARED_SECRET"
    property_ids: list[Annotated[str, Field(pattern=r"^\w+$", coerce_numbers_to_str=True)]] = Field(
        default_factory=list
    )
    country_codes: list[Annotated[str, Field(pattern=r"^[A-Z]{2}$")]] = Field(default_factory=list)
    language: str = "en-US"
    base_url: Address = "https://api.ean.com"
    seconds_between_requests: float = Field(0.25, gt=0)

    @model_validator(mode="after")
    def _names_its_hotels(self) -> Self:
        if bool(self.property_ids) == bool(self.country_codes):
            raise ValueError("give either property_ids or country_codes")
        return self


AnyCollector = FolderCollector | SqlCollector | PagesCollector | ExpediaCollector
Collectors = dict[Name, Annotated[AnyCollector, Field(discriminator="kind")]]

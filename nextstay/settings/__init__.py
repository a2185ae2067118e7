"""nextstay.toml, validated."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from croniter import croniter
from pydantic import Field, ValidationError, field_validator

from nextstay.errors import NextstayError
from nextstay.settings.collectors import Collectors
from nextstay.settings.operations import GateSettings, RetentionSettings
from nextstay.settings.papers import PapersSettings
from nextstay.settings.ranker import RankerSettings
from nextstay.settings.section import Section
from nextstay.settings.text import TextSettings

# Whoever may trigger a run may not thereby run code, read files or other systems, or delete releases.
FILE_ONLY = {"collectors", "own_models", "retention", "schedule", "text.tweets", "tuning_schedule"}
ModelName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,60}$")]


class Settings(Section):
    schedule: str = "0 2 * * *"
    tuning_schedule: str = "0 12 * * 0"
    catalogue: str | None = None
    shards: int = Field(1, ge=1, le=256)
    own_models: dict[ModelName, str] = Field(default_factory=dict)
    collectors: Collectors = Field(default_factory=dict)
    text: TextSettings = Field(default_factory=TextSettings)
    ranker: RankerSettings = Field(default_factory=RankerSettings)
    papers: PapersSettings = Field(default_factory=PapersSettings)
    gate: GateSettings = Field(default_factory=GateSettings)
    retention: RetentionSettings = Field(default_factory=RetentionSettings)

    @field_validator("schedule", "tuning_schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        if schedule and not croniter.is_valid(schedule):
            raise ValueError('write a cron line, such as "0 2 * * *", or "" for no schedule')
        return schedule

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            values = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        except ValueError as error:
            raise NextstayError(f"{path} is not TOML in UTF-8: {error}") from error
        return cls.parse(values, str(path))

    @classmethod
    def parse(cls, values: Mapping[str, Any], origin: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = "; ".join(map(_describe, error.errors()))
            raise NextstayError(f"{origin}: {problems}. docs/settings.md lists the settings.") from None

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        tables = {name: table for name, table in overrides.items() if isinstance(table, Mapping)}
        named = {*overrides, *(f"{name}.{key}" for name, table in tables.items() for key in table)}
        if fixed := sorted(named & FILE_ONLY):
            raise NextstayError(f"overrides: {fixed[0]} can be changed only in nextstay.toml.")
        values = self.model_dump(mode="json", exclude_unset=True, by_alias=True)
        return self.parse(_merged(values, overrides), "overrides")


def _describe(problem: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return f"there is no setting {key}"
    return f"{key}: {problem['msg'].removeprefix('Value error, ')}"


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        are_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if are_tables else value
    return merged

"""What a run is asked to do: the trigger form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nextstay.errors import NextstayError
from nextstay.settings import Settings
from nextstay.settings.papers import MODELS as PAPER_MODELS

BASELINES = ("popularity", "offsets")
RANKER = "ranker"
BUILT_IN_MODELS = (*BASELINES, RANKER, *PAPER_MODELS)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    models: list[str]
    is_for_publishing: bool


@dataclass(frozen=True)
class Request:
    models: Sequence[str] | None = None
    overrides: Mapping[str, Any] | None = None
    run_name: str | None = None
    publish: bool | None = None

    def plan(self, settings: Settings) -> Plan:
        if taken := sorted(settings.own_models.keys() & BUILT_IN_MODELS):
            raise NextstayError(f"own_models: {taken[0]} is a built-in model. Give yours another name.")
        known = [*BUILT_IN_MODELS, *settings.own_models]
        if unknown := sorted(set(self.models or ()) - set(known)):
            raise NextstayError(f"There is no model {unknown[0]!r}. Choose from: {', '.join(known)}.")
        chosen = set(self.models or known) | set(BASELINES)
        is_experiment = bool(self.overrides) or chosen != set(known)
        is_for_publishing = not is_experiment if self.publish is None else self.publish
        if is_for_publishing:
            chosen.add(RANKER)
        models = [model for model in known if model in chosen]
        return Plan(settings.overridden(self.overrides or {}), models, is_for_publishing)

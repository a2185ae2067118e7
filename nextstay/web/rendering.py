"""Templates, and how values are written in them. Everything that a template prints is escaped."""

from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from models_ml.phrases import counted

MISSING = "–"
NAMES = {
    "ranker": "nextstay's ranker",
    "popularity": "Most liked lately",
    "offsets": "Guest and hotel offsets",
    "nmf": "NMF",
    "user_cf": "User CF",
    "item_cf": "Item CF",
    "multi_criteria_polarity": "Multi-criteria CF, polarity",
    "multi_criteria_aspects": "Multi-criteria CF, aspects",
    "als_mrr": "ALS-WR, MRR",
    "als_nnra": "ALS-WR, NNRA",
    "als_pwra": "ALS-WR, PWRA",
    "check_in": "Check-in",
    "wifi": "Wi-Fi",
}


def number(value: float | None, form: str = ",.0f") -> str:
    return MISSING if value is None else format(value, form).replace("-", "−")


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%b %Y}"


def label(name: str) -> str:
    return NAMES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def link(path: str, **query: Any) -> str:
    return f"{path}?{urlencode({name: value for name, value in query.items() if value}, doseq=True)}"


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(number=number, counted=counted, day=day, label=label)
TEMPLATES.globals.update(link=link)


def render(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(values), status)

"""The report as one HTML page that loads nothing from anywhere."""

import tomllib
from base64 import b64encode
from io import BytesIO
from math import nan
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
ERRORS = ("MAE", "MSE", "RMSE")
SAME = 0.005


def render(results: dict[str, Any], not_run: dict[str, str], facts: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader("nextstay.reproduce"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"figure": figure, "count": "{:,.0f}".format}
    environment.globals |= {"plot": plot, "verdict": verdict, "published": PUBLISHED, "nan": nan, **facts}
    return environment.get_template("report.html").render(results=results, not_run=not_run)


def figure(value: float | None) -> str:
    return "–" if value is None or pd.isna(value) else f"{value:.3f}"


def verdict(measure: str, published: float | None, ours: float | None, trivial: float | None) -> str:
    """How our figure differs from the other two, as a sentence."""
    sign = -1 if any(error in measure for error in ERRORS) else 1
    clauses = []
    for name, other in (("published", published), ("trivial", trivial)):
        if ours is not None and other is not None and pd.notna(gain := sign * (ours - other)):
            difference = f"{abs(gain):.3f} {'better' if gain > 0 else 'worse'} than"
            clauses.append(f"{'level with' if abs(gain) < SAME else difference} {name}")
    return f"{'; '.join(clauses).capitalize()}." if clauses else ""


def plot(lines: pd.DataFrame, measure: str, errors: pd.Series | None = None, **levels: float) -> str:
    """A line for each column and a dotted one for each level, as a data URL."""
    chart = Figure((4.4, 3.1), layout="constrained")
    axes = chart.subplots()
    for name, line in lines.items():
        label = ", ".join(name) if isinstance(name, tuple) else name
        axes.errorbar(
            line.index, line, errors, marker=".", label=label, ls="--" if "training" in label else "-"
        )
    for (name, level), shade in zip(levels.items(), ("black", "darkgrey"), strict=False):
        axes.axhline(level, color=shade, linestyle=":", label=name)
    axes.set(xlabel=lines.index.name, ylabel=measure)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    chart.legend(loc="outside upper center", ncols=2, fontsize="small", frameon=False)
    image = BytesIO()
    chart.savefig(image, format="png", dpi=160, metadata={"Software": None})
    return f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"

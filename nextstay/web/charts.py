"""Line charts as positions in per cent, so that one SVG fits any width and its text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

LABELS = 4


class Point(NamedTuple):
    x: float
    y: float
    name: str
    value: float


@dataclass(frozen=True)
class Chart:
    lines: dict[str, list[Point]]
    levels: list[tuple[float, float]]
    """Each grid line's height and value."""
    labels: list[tuple[float, str]]


def chart(
    names: Mapping[int, str], series: Mapping[str, Mapping[int, float | None]], levels: Sequence[float] = ()
) -> Chart | None:
    """`names` and each series are keyed by a step, such as a month's number. None without any value."""
    known = {
        line: {step: value for step, value in sorted(values.items()) if value is not None}
        for line, values in series.items()
    }
    everything = [value for values in known.values() for value in values.values()]
    if not everything:
        return None
    levels = levels or _round_levels(min(everything), max(everything))
    steps = sorted(names)
    span = steps[-1] - steps[0]

    def across(step: int) -> float:
        return round(100 * (step - steps[0]) / span, 2) if span else 50

    def down(value: float) -> float:
        return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 2)

    labels: list[tuple[float, str]] = []
    for step in steps:
        if not labels or across(step) - labels[-1][0] >= 100 / LABELS + 5:
            labels.append((across(step), names[step]))
    return Chart(
        lines={
            line: [Point(across(step), down(value), names[step], value) for step, value in values.items()]
            for line, values in known.items()
            if values
        },
        levels=[(down(level), level) for level in levels],
        labels=labels,
    )


def _round_levels(low: float, high: float) -> list[float]:
    step = next((step for step in (0.05, 0.1, 0.2, 0.5) if high - low < 3 * step), 1)
    return [step * count for count in range(math.ceil(low / step) - 1, math.floor(high / step) + 2)]

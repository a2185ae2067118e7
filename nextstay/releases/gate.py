"""Whether a release is good enough to be switched to."""

from collections.abc import Iterator
from math import sqrt

from nextstay.database import Queries
from nextstay.night import Night
from nextstay.releases.checks import Check, record
from nextstay.releases.lookup import current_release
from nextstay.runs.request import BASELINES, RANKER

SQL = Queries(__file__)
# Below this a bootstrap interval is itself noise.
FEWEST_CASES = 30


def objections(night: Night) -> list[str]:
    """The reasons to hold the release, each a sentence. They are also recorded as checks."""
    verdicts = dict([*_sizes(night), *_backtest(night)])
    record(
        night,
        "gate",
        [Check(name, 1, [{"because": why}]) if why else Check(name) for name, why in verdicts.items()],
    )
    failed = night.database.rows(SQL["failed_release_checks"], release_id=night.release_id)
    return [f"It failed a check: {row['check_name']}." for row in failed] + [
        why for why in verdicts.values() if why
    ]


def _sizes(night: Night) -> Iterator[tuple[str, str | None]]:
    current = current_release(night.database)
    if current is None:
        return
    before, after = (
        night.database.rows(SQL["sizes"], release_id=id_)[0] for id_ in (current, night.release_id)
    )
    for things in before:
        shrank = after[things] < before[things] * (1 - night.settings.gate.max_shrink)
        why = f"It has {after[things]:,} {things}, where release {current} has {before[things]:,}."
        yield f"the number of {things} has not fallen sharply", why if shrank else None


def _backtest(night: Night) -> Iterator[tuple[str, str | None]]:
    figures: dict[str, dict[str, float]] = night.database.value(SQL["figures"], release_id=night.release_id)
    ours = figures.get(RANKER, {})
    for baseline in BASELINES:
        theirs = figures.get(baseline, {})
        for scope in ("destination", "catalogue"):
            ndcg = f"ndcg_{scope}"
            if ndcg in ours and theirs.get("queries", 0) >= FEWEST_CASES:
                is_worse = ours[f"{ndcg}_high"] < theirs[f"{ndcg}_low"]
                why = f"Its {ndcg} is {ours[ndcg]:.3f}, and that of {baseline} {theirs[ndcg]:.3f}."
                yield f"it ranks the {scope} no worse than {baseline}", why if is_worse else None
        if "rmse" in ours and "rmse" in theirs and theirs["ratings"] >= FEWEST_CASES:
            margin = 1.96 / sqrt(2 * theirs["ratings"])  # the 95% interval of an RMSE, as a share of it
            is_worse = ours["rmse"] * (1 - margin) > theirs["rmse"] * (1 + margin)
            why = f"Its RMSE is {ours['rmse']:.3f}, and that of {baseline} {theirs['rmse']:.3f}."
            yield f"it predicts ratings no worse than {baseline}", why if is_worse else None

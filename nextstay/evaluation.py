"""The ranker beside its peers, on any quarter of the current release."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

from models_ml.backtest import MIN_STAYS_EACH_SIDE, SPAN, Backtest
from models_ml.baselines import Offsets, RecentPopularity
from models_ml.history import History
from models_ml.list_measures import ListMeasures, stability
from models_ml.peers import Ease, ImplicitAls
from models_ml.recommender import Recommender, Unsupported
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.runs.request import RANKER
from nextstay.steps.ranker.earlier_text import history_to_test_from
from nextstay.steps.ranker.training import configured

PEERS: dict[str, Callable[[], Recommender]] = {
    "popularity": RecentPopularity,
    "offsets": Offsets,
    "implicit_als": ImplicitAls,
    "ease": Ease,
}


def backtest_from(night: Night, day: date) -> tuple[History, Backtest]:
    days = night.bare_history.stays["day"]
    earlier, later = (days < str(day)).sum(), days.between(str(day), day + SPAN, "left").sum()
    if min(earlier, later) < MIN_STAYS_EACH_SIDE:
        raise NextstayError(
            f"A backtest from {day} needs {MIN_STAYS_EACH_SIDE} stays before it and as many in the next "
            f"three months, but has {earlier:,} and {later:,}. Choose another day with --from."
        )
    history = history_to_test_from(night, day)
    return history, Backtest.at(history, day)


def compare(
    night: Night, history: History, backtest: Backtest, day: date
) -> Iterator[tuple[str, dict[str, float] | str]]:
    """Each model's figures, or why it has none."""
    measures, tomorrow = ListMeasures(backtest.past), history.before(day + timedelta(days=1))
    for name, model in {RANKER: configured(night), **{name: peer() for name, peer in PEERS.items()}}.items():
        try:
            model.fit(backtest.past)
        except Unsupported as why:
            yield name, str(why)
            continue
        lists = measures.lists(model)
        figures = backtest.measure(model) | measures.measure(lists)
        if lists.size:
            figures["stability"] = stability(lists, measures.lists(model.fit(tomorrow)))
        yield name, figures

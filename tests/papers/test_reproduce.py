import re
from dataclasses import replace

import numpy as np
import pytest

from nextstay.errors import NextstayError
from nextstay.reproduce import reproduce
from nextstay.reproduce.page import verdict
from tests.homes import nextstay


def report(night, tmp_path, tweets=None):
    run_id = reproduce(night, tmp_path / "report.html", tweets, 1, print)
    return (tmp_path / "report.html").read_text("utf-8"), run_id


@pytest.mark.parametrize(
    ("figures", "sentence"),
    [
        (("MAE", 0.65, 0.85, 0.95), "0.200 worse than published; 0.100 better than trivial."),
        (("accuracy", 0.65, 0.85, 0.851), "0.200 better than published; level with trivial."),
        (("NRMSE", None, 0.3, 0.2), "0.100 worse than trivial."),
        (("Recall", 0.3, np.nan, 0.2), ""),
    ],
)
def test_a_verdict_knows_which_way_is_better(figures, sentence):
    assert verdict(*figures) == sentence


def test_the_command_writes_one_self_contained_page_and_logs_it(own_published, tmp_path):
    own_published.path.joinpath("nextstay.toml").write_text("[papers]\nmost_clusters = 2\nals.iterations = 3")
    tweets = tmp_path / "tweets.csv"
    tweets.write_text("".join(f"0,{n},,,,so awful today\n4,{n},,,,so lovely today\n" for n in range(100)))
    output = tmp_path / "report.html"
    said = nextstay(own_published, "reproduce", "-o", output, "--tweets", tweets, "--splits", 2).stdout
    page = output.read_text("utf-8")
    assert "Not run" not in page
    assert [source[:15] for source in re.findall(r'(?:src|href)="([^"]*)', page)] == ["data:image/png;"] * 7
    assert "own:G" not in page

    from nextstay.tracking import Tracker

    client, run_id = Tracker(own_published).client, re.search(r"run (\w+)\.$", said)[1]
    assert [artifact.path for artifact in client.list_artifacts(run_id)] == ["reproduction.html"]
    assert f"{client.get_run(run_id).data.metrics['composite_mae']:.3f}" in page


def test_an_experiment_without_its_data_says_so(night, tmp_path):
    history = night.bare_history
    night.database.execute("update nextstay_state.runs set backtest_day = null")
    night.history = replace(history, stays=history.stays[:3], criteria=history.criteria[:3])
    page, _ = report(night, tmp_path)
    assert page.count("Not run") == 7
    assert "it needs 40 ratings by named guests" in page


def test_a_criterions_name_stays_text(night, tmp_path):
    history = night.bare_history
    night.database.execute("update nextstay_state.runs set backtest_day = null")
    criteria = history.criteria[["value"]].set_axis(["<b>wifi</b>"], axis=1)
    night.history = replace(history, guests=history.guests.where(history.guests.isna()), criteria=criteria)
    page, _ = report(night, tmp_path)
    assert "&lt;b&gt;wifi" in page
    assert "<b>" not in page
    assert page.count("no review has the ratings that it compares") == 2


def test_a_file_that_is_not_tweets_is_refused_before_any_work(night, tmp_path):
    (tmp_path / "notes.csv").write_text("one,two\n")
    with pytest.raises(NextstayError, match="Sentiment140's layout"):
        report(night, tmp_path, tmp_path / "notes.csv")

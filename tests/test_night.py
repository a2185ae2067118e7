"""Whole nights, through the command line."""

import json
import shlex
import subprocess
import sys

import pytest

from nextstay.database import Database
from nextstay.home import Home
from nextstay.runs.request import BUILT_IN_MODELS
from nextstay.services import postgres
from nextstay.tracking import Tracker
from tests.homes import add_csv, current, environment, lists, nextstay


def test_every_guest_has_ten_hotels_new_to_them(published):
    figures = published.database.rows(
        """
        select
            (select count(*) from recs.guests) * 10 as wanted,
            count(distinct (guest_id, hotel_id)) as listed,
            count(*) filter (where stays.guest_id is not null) as visited
        from recs.recommendations left join recs.stays using (guest_id, hotel_id)
        """
    )[0]
    assert figures["listed"] == figures["wanted"] > 0
    assert figures["visited"] == 0


def test_the_night_is_an_mlflow_run_with_a_child_for_each_model(published):
    tracker = Tracker(published)
    run_id = published.database.value("select mlflow_run_id from recs.releases")
    night = tracker.client.get_run(run_id)
    children = {name: tracker.client.get_run(id_).data for id_, name in tracker.children(run_id).items()}

    assert night.info.status == "FINISHED"
    assert night.data.metrics["seconds/build_marts"] > 0
    assert all("ndcg_destination" in children[model].metrics for model in BUILT_IN_MODELS)
    assert children["popularity"].params["half_life"] == "120"
    # The made-up guests have tastes that popularity cannot see.
    assert children["ranker"].metrics["ndcg_destination"] > children["popularity"].metrics["ndcg_destination"]
    assert children["ranker"].metrics["rmse"] < children["offsets"].metrics["rmse"]


def test_an_experiment_with_a_users_own_model_is_compared_and_not_published(own_published):
    home = own_published
    (home.path / "cheap.py").write_text(
        "import numpy as np\n"
        "class Cheapest:\n"
        "    def fit(self, history): self.prices = history.hotels['price'].to_numpy(); return self\n"
        "    def score(self, guests): return np.tile(-self.prices, (len(guests), 1))\n"
    )
    home.settings_file.write_text('[own_models]\ncheapest = "cheap:Cheapest"\nlost = "nowhere:Model"')
    shown = nextstay(home, "run", "--model", "cheapest", "--model", "lost", "--name", "price only").stdout

    assert "Finished experiment 2" in shown
    assert "No module named 'nowhere'" in shown
    assert current(home) == 1
    compared = "select model from recs.model_metrics where release_id = 2 and metric = 'ndcg_destination'"
    assert {row["model"] for row in home.database.rows(compared)} == {"popularity", "offsets", "cheapest"}
    assert home.database.value("select count(*) from nextstay_airflow.asset_event") == 1
    assert "no release 2" in nextstay(home, "publish", 2, status=1).stderr


def test_a_failed_check_is_not_retried_and_names_its_rows(own_published):
    home = own_published
    home.database.execute("update nextstay_raw.hotels set latitude = 123 where hotel_key = 'H7'")
    error = nextstay(home, "run", status=1).stderr

    assert "hotel_id own:H7, latitude 123" in error
    assert len(error.strip().splitlines()) == 1
    assert current(home) == 1
    tries = "select max(try_number) from nextstay_airflow.task_instance where task_id = 'check_marts'"
    assert home.database.value(tries) == 1
    assert "2, failed" in nextstay(home, "status").stdout


@pytest.mark.parametrize(
    "table",
    [
        "hotel,guest_id,date,rating,text\nA,ada,2024-03-05,2,Dirty room\nB,ada,2024-03-06,5,Lovely staff\n"
        "C,bo,2024-03-07,4,Good breakfast",
        "hotel,rating,text\nA,2,Dirty room\nB,5,Lovely staff\nC,4,",
        "booking_id,hotel,guest_id\n1,A,ada\n2,B,ada\n3,C,bo",
    ],
    ids=["three reviews", "no guests or dates", "bookings alone"],
)
def test_very_little_data_still_publishes(new_home, installed, table):
    home = new_home(like=installed)
    add_csv(home, table)
    assert "skipped: too little dated history" in nextstay(home, "run").stdout
    listed = json.loads(nextstay(home, "recommend", "stranger", "--json").stdout)
    assert sorted(row["hotel_name"] for row in listed) == ["A", "B", "C"]


def test_no_data_says_how_to_add_some(home):
    assert "nextstay add FILE" in nextstay(home, "run", status=1).stderr
    assert "nextstay add" in nextstay(home, "recommend", "ada", status=1).stderr


def test_an_unknown_model_is_refused_with_the_choices(published):
    assert "Choose from: popularity" in nextstay(published, "run", "--model", "nfm", status=1).stderr


def test_the_demo_keeps_to_its_own_home_and_its_commands_work_as_pasted(tmp_path, home):
    variables = environment(home)
    del variables["NEXTSTAY_HOME"]
    # Nothing listens there, so a demo that followed these would fail.
    nowhere = f"127.0.0.1:{home.claim_port('nothing')}"
    variables |= {f"NEXTSTAY_{name}_URL": f"http://{nowhere}" for name in ("AIRFLOW", "MLFLOW")}
    variables |= {"NEXTSTAY_READER_URL": f"postgresql://{nowhere}/real", "DBT_TARGET": "production"}
    shell = {"cwd": tmp_path, "env": variables, "capture_output": True, "text": True}
    demo = Home(tmp_path.resolve() / ".nextstay-demo")
    try:
        done = subprocess.run([sys.executable, "-m", "nextstay", "demo"], **shell)
        assert (done.returncode, done.stderr) == (0, "")
        assert "warning" not in done.stdout.lower()
        assert " 5. " in done.stdout
        for line in done.stdout.split("Try next:")[1].strip().splitlines():
            if not line.endswith(" up"):
                pasted = subprocess.run(shlex.split(line), **shell)
                assert (pasted.returncode, pasted.stderr) == (0, "")
        assert list((demo.path / "airflow" / "logs").glob("**/task_id=build_marts/attempt=1.log"))
        assert lists(demo)
    finally:
        postgres.stop(demo)
    assert Database(home.outside_url).value("select to_regnamespace('recs')") is None


@pytest.mark.parametrize("is_private", [True, False])
def test_the_demo_refuses_a_home_with_real_data(tmp_path, home, is_private):
    home = Home(tmp_path.resolve() / "home") if is_private else home
    try:
        add_csv(home, "hotel,rating\nA,2\nB,5")
        assert "in use for real data" in nextstay(home, "demo", status=1).stderr
    finally:
        postgres.stop(home)

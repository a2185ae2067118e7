"""Collectors and matching in a whole night, through Airflow."""

import subprocess

from nextstay.services import airflow
from tests.collectors.servers import answer, json_ld
from tests.homes import nextstay

SYNDICATED = (
    "The room looked over the harbour, the bed was firm, and breakfast came with warm bread every morning."
)
SETTINGS = """
[collectors.inbox]
kind = "folder"
path = "inbox"
settle_seconds = 0

[collectors.guestbook]
kind = "pages"
urls = ["{site}/inn"]
seconds_between_requests = 0.001

[collectors.rapid]
kind = "expedia"
base_url = "{rapid}"
property_ids = [7001]
api_key = "airflow:rapid"
shared_secret = "airflow:rapid"
seconds_between_requests = 0.001

[collectors.closed]
kind = "pages"
urls = ["{site}/closed"]
seconds_between_requests = 0.001
"""


def test_a_failing_source_is_reported_and_the_others_are_joined_and_published(home, site, rapid):
    (home.path / "inbox").mkdir()
    (home.path / "inbox" / "reviews.csv").write_text(
        "hotel_id,hotel,destination,guest_id,date,rating,text\n"
        f'H1,Harbour Inn,Porto,G1,2024-03-04,5,"{SYNDICATED}"\n'
        "H2,Old Mill,Porto,G2,2024-03-05,3,Damp.\n"
    )
    reviews = [
        {"datePublished": "2024-03-04", "reviewBody": text, "reviewRating": 5}
        for text in (SYNDICATED, "Calm.")
    ]
    inn = {
        "@type": "Hotel",
        "name": "The Harbour Inn",
        "address": {"addressLocality": "Porto"},
        "review": reviews,
    }
    site.script("/inn", answer(200, json_ld(inn)))
    home.settings_file.write_text(SETTINGS.format(site=site.url, rapid=rapid.url))
    airflow.install(home)
    add_connection = ["connections", "add", "rapid", "--conn-uri", f"generic://{rapid.key}:{rapid.secret}@"]
    subprocess.run(
        [*airflow.COMMAND, *add_connection], env=airflow.environment(home), check=True, capture_output=True
    )

    nextstay(home, "run")

    rows = home.database.rows
    statuses = {row["source"]: row["status"] for row in rows("select * from recs.sources")}
    assert statuses == {"own": "ok", "guestbook": "ok", "expedia": "ok", "closed": "failed"}
    assert "answered 404" in nextstay(home, "status").stdout
    # Two sources have the Harbour Inn, and both carry one of its two reviews.
    assert [row["review_count"] for row in rows("select * from recs.hotels order by review_count")] == [
        1,
        2,
        2,
    ]
    assert len(rows("select from recs.hotel_ids")) == 4
    logs = [file.read_text() for file in home.path.rglob("*.log")]
    assert logs and not any(rapid.key in log or rapid.secret in log for log in logs)

import subprocess

from benchmarks.harness import wait_until
from nextstay.services import postgres
from tests.homes import add_csv, add_made_up, nextstay, start

WORDS = "My ocelot Quillfeather loved the spotless room, and the friendly staff fed him zabaglione."
HEADER = "review_id,booking_id,hotel_id,guest_id,date,rating,text\n"
FILES = [
    HEADER + f'q1,,H1,zephyrine,2025-03-05,5,"{WORDS}"\n'
    "q2,,H2,zephyrine,2026-06-05,2,First draft about Quillfeather\n"
    "q3,,H3,zephyrine,2025-03-06,4,Wonderful\n"
    "q4,Q9,H4,,2025-04-02,4,Quillfeather again\n"
    "q5,,H5,zephyrine,2999-01-01,4,Quillfeather from the future\n"
    "q7,Q9,H4,,2999-01-01,4,Quillfeather in a reject with no name\n"
    "q6,,H3,neighbour,2025-03-06,5,Wonderful\n",
    HEADER + "q2,,H2,zephyrine,2026-06-05,3,Quillfeather found the breakfast cold\n",
    f'hotel_id,date,rating,text\nH1,2025-03-05,5,"{WORDS}"\n',
    "booking_id,hotel_id,guest_id,date\nQ9,H4,zephyrine,2025-04-01",
    "guest_id,guest_country,guest_age\nzephyrine,Andorra,44",
]


def traces(home):
    dump = subprocess.run(
        [postgres.programs(home) / "pg_dump", home.database.url], capture_output=True, check=True
    )
    places = {"database": dump.stdout} | {
        file: file.read_bytes() for file in home.path.rglob("*") if file.is_file()
    }
    # A dump spells bytes in hexadecimal.
    secrets = [
        spelt for word in (b"zephyrine", b"quillfeath", b"zabaglion") for spelt in (word, word.hex().encode())
    ]
    return {
        (place, secret)
        for place, content in places.items()
        for secret in secrets
        if secret in content.lower()
    }


def test_a_forgotten_guest_leaves_no_trace_and_cannot_come_back(home):
    add_made_up(home, reviews=1500, guests=400)
    for file in FILES:
        add_csv(home, file)
    nextstay(home, "run")
    assert traces(home)
    assert "cannot be undone" in nextstay(home, "forget", "zephyrine", input="n\n", status=1).stdout

    # Asked for in the middle of a night, which must not write the guest back.
    running = start(home, "run")
    wait_until(
        lambda: home.database.value("select 1 from recs.steps where (release_id, step) = (2, 'snapshot')")
    )
    nextstay(home, "forget", "zephyrine", "--yes")
    assert running.wait() == 0

    assert traces(home) == set()
    assert home.database.value("select count(*) from recs.releases") == 2
    assert (
        home.database.value("select text from recs.reviews where guest_id = 'own:neighbour'") == "Wonderful"
    )
    assert (
        home.database.value("select bool_or(is_personalised) from recs.recommend('own:zephyrine')") is False
    )
    assert "ranker" in nextstay(home, "evaluate").stdout

    for file in FILES:
        add_csv(home, file)
    assert traces(home) == set()
    assert "0 review" in nextstay(home, "forget", "own:zephyrine", "--yes").stdout


def test_an_unknown_or_ambiguous_guest_is_refused(home):
    for source in ("own", "site"):
        add_csv(home, "hotel_id,guest_id,rating\nH1,ada,2\nH2,ada,5", source)
    assert "no guest 'bo'" in nextstay(home, "forget", "bo", "--yes", status=1).stderr
    assert "own:ada, site:ada" in nextstay(home, "forget", "ada", "--yes", status=1).stderr
    nextstay(home, "forget", "site:ada", "--yes")
    assert home.database.rows("select distinct source from nextstay_raw.reviews") == [{"source": "own"}]


def test_copies_go_before_any_night_has_matched_them_and_others_words_stay(home):
    stock = "The room was as described, the staff were polite, and I would stay again."
    add_csv(
        home,
        HEADER
        + f'1,,H1,ada,2025-03-05,5,"{WORDS}"\n2,,H2,ada,2025-03-06,2,"{stock}"\n3,,H3,ada,2025-03-07,2,Hm',
    )
    add_csv(home, HEADER + f'4,,H2,bo,2025-04-06,2,"{stock}"')
    add_csv(home, f'hotel,rating,text\nHarbour Inn,5,"{WORDS}"', "site")
    add_csv(home, f'hotel,rating,title,text\nHarbour Inn,5,Lovely,"{WORDS}"', "titled")
    nextstay(home, "forget", "ada", "--yes")
    add_csv(home, f'hotel,rating,title,text\nHarbour Inn,5,Splendid,"{WORDS}"', "titled")
    add_csv(
        home,
        HEADER
        + f'3,,H3,,2025-03-07,2,Hm again\n5,,H2,,2025-05-06,2,"{stock}"\n6,,H9,,2025-05-06,5,"{WORDS}"',
    )

    assert home.database.value(
        "select array_agg(review_key order by review_key) from nextstay_raw.reviews"
    ) == [
        "4",
        "5",
    ]

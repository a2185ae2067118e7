"""Each page, driven in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from nextstay.web.rendering import link
from tests.homes import add_csv, nextstay
from tests.web.serving import AIRFLOW, MLFLOW, TOKEN, serving

MARKUP = """"><img src=x onerror="window.ran=1"><script>window.ran=1</script>{{7*7}}"""


def names(tab):
    return tab.locator(".listed h3")


def listed(home, arguments):
    return [row["hotel_name"] for row in home.database.rows(f"select * from recs.recommend({arguments})")]


def every_page(guest, hotel="own:H1"):
    visitor = link("/visitor", liked=hotel)
    return ["/", link("/guest", guest_id=guest), visitor, link("/hotel", hotel_id=hotel), "/release"]


def test_signing_in_leads_to_the_page_that_was_asked_for(tab, guest):
    tab.context.clear_cookies()
    assert tab.goto(link("/guest", guest_id=guest)).status == 401
    for token, heading in (("a guess", "That is not the token."), (TOKEN, "Recommended")):
        tab.get_by_label("Token").fill(token)
        tab.keyboard.press("Enter")
        expect(tab.get_by_text(heading)).to_be_visible()


def test_a_guest_is_found_and_opened_by_keyboard_alone(tab, guest):
    key = guest.removeprefix("own:")
    for _ in ("skip link", "brand", "search"):
        tab.keyboard.press("Tab")
    tab.keyboard.type(f"{key.lower()}\n")
    expect(tab.locator("h1")).to_contain_text("Results for")
    for press in ("Tab", "Enter", "Tab", "Enter"):
        tab.keyboard.press(press)
    expect(tab.locator("h1")).to_have_text(key)


def test_a_search_finds_hotels_and_a_destination_that_leads_to_its_list(tab, published):
    tab.goto("/?q=kestrin")
    expect(tab.locator("section", has_text="Hotels").first.locator("li").first).to_contain_text("Kestrin")
    tab.get_by_role("link", name="Kestrin", exact=True).click()
    expect(names(tab)).to_have_text(listed(published, "null, 'Kestrin'"))


def test_a_guests_page_shows_their_stays_their_list_each_term_and_the_papers_lists(tab, published, guest):
    rows = published.database.rows
    tab.goto(link("/guest", guest_id=guest))
    expect(names(tab)).to_have_text(listed(published, f"'{guest}'"))
    expect(tab.locator("#stays li")).to_have_count(
        len(rows(f"select from recs.stays where guest_id = '{guest}'"))
    )
    best, card = rows(f"select * from recs.recommend('{guest}')")[0], tab.locator(".listed > li").first
    expect(card).to_contain_text(best["reason"])
    expect(card.locator(".confidence b")).to_have_text(f"{min(best['confidence'], 0.99):.0%}")
    terms = rows(f"select from recs.explain('{guest}', '{best['hotel_id']}')")
    expect(card.locator(".terms rect")).to_have_count(len(terms))
    papers = rows(f"select from recs.model_recommendations where guest_id = '{guest}'")
    expect(tab.locator("#papers li")).to_have_count(len(papers))
    assert terms and papers

    tab.get_by_label("Destination", exact=True).fill("Kestrim")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("The nearest are: Kestrin")
    tab.get_by_label("Destination", exact=True).fill("Kestrin")
    tab.keyboard.press("Enter")
    expect(names(tab)).to_have_text(listed(published, f"'{guest}', 'Kestrin'"))


def test_a_visitors_list_follows_each_choice_without_a_reload(tab, published):
    tab.goto("/visitor")
    tab.evaluate("window.isSamePage = true")
    arguments = "null"

    def expect_list(more):
        nonlocal arguments
        before, arguments = listed(published, arguments), f"{arguments}, {more}"
        assert listed(published, arguments) != before
        expect(names(tab)).to_have_text(listed(published, arguments))

    tab.get_by_label("Destination", exact=True).fill("Kestrin")
    expect_list("destination => 'Kestrin'")
    tab.get_by_label("Budget").fill("130")
    expect_list("max_price => 130")
    tab.get_by_label("Cleanliness").check()
    expect_list("""priorities => '{"cleanliness": 2}'""")
    best = published.database.rows(f"select * from recs.recommend({arguments})")[0]
    tab.get_by_label("I stayed here").first.press("Space")
    expect_list(f"liked => array['{best['hotel_id']}']")
    expect(tab.locator("#liked").get_by_label(best["hotel_name"])).to_be_focused()
    assert tab.evaluate("window.isSamePage")
    tab.reload()
    expect(names(tab)).to_have_text(listed(published, arguments))


def test_a_visitor_can_find_a_liked_hotel_without_scripts(open_tab, client, published):
    tab = open_tab(client, java_script_enabled=False)
    name = published.database.value("select hotel_name from recs.hotels where hotel_id = 'own:H1'")
    tab.goto("/visitor")
    tab.get_by_label("Hotels that you liked").fill(name)
    tab.keyboard.press("Enter")
    tab.locator("#liked [value='own:H1']").check()
    tab.get_by_role("button", name="Update the list").click()
    expect(names(tab)).to_have_text(listed(published, "null, liked => '{own:H1}'"))


def test_a_hotels_page_sets_its_aspects_against_its_destination(tab, published):
    rows = published.database.rows
    tab.goto("/hotel?hotel_id=own:H1")
    service = rows(
        "select * from recs.hotel_aspects join recs.hotels using (hotel_id) where aspect = 'service'"
    )
    (own,) = [row for row in service if row["hotel_id"] == "own:H1"]
    nearby = [row["rating"] for row in service if row["destination"] == own["destination"] and row["rating"]]
    shown = tab.locator(".aspects li", has=tab.get_by_role("heading", name="Service"))
    expect(shown).to_contain_text(f"{own['rating']:.1f} vs {sum(nearby) / len(nearby):.1f}")
    expect(shown.locator("blockquote")).to_have_text(own["quote"])
    expect(tab.locator(".tags li")).to_have_text(own["keywords"])
    months = rows("select from recs.hotel_months where hotel_id = 'own:H1'")
    expect(tab.locator("#trend circle")).to_have_count(len(months))
    nearest = tab.locator("#similar li a").first
    name = nearest.inner_text()
    nearest.click()
    expect(tab.locator("h1")).to_have_text(name)


def test_the_release_page_shows_sources_doubts_checks_models_and_links(open_tab, own_published):
    add_csv(own_published, "hotel,date,rating,text\nInn,2999-01-01,5,Soon\nInn,2024-01-31,5,Fine\n", "other")
    database = own_published.database
    database.execute("""
        update nextstay_raw.loads set status = 'failed', message = 'It answered 503.' where source = 'other';
        insert into nextstay_releases.flags values (1, 0, 'praise', 3, 9, 1, 0.2);
        insert into nextstay_state.checks values (1, 'marts', 'rows are kept', false, 'Two were lost.')""")
    (release,) = database.rows("select * from recs.releases")
    ndcg = database.value(
        "select value from recs.model_metrics where (model, metric) = ('ranker', 'ndcg_destination')"
    )
    with serving(own_published) as client:
        tab = open_tab(client)
        tab.get_by_role("navigation").get_by_text("Release").click()
        for text in ("It answered 503.", "the review is dated", "Praise", "Two were lost."):
            expect(tab.get_by_role("cell", name=text)).to_be_visible()
        expect(tab.locator("tr.ours")).to_contain_text(f"{ndcg:.3f}")
        expect(tab.locator("#models circle")).to_have_count(4)
        airflow, mlflow = (tab.get_by_role("link", name=name) for name in ("Airflow run", "MLflow run"))
        expect(airflow).to_have_attribute("href", re.compile(f"{AIRFLOW}/dags/nextstay_nightly/runs/."))
        expect(mlflow).to_have_attribute("href", re.compile(f"{MLFLOW}/.*/runs/{release['mlflow_run_id']}"))


def test_markup_in_names_and_reviews_shows_as_text(open_tab, own_published, guest):
    own_published.database.execute(
        """
        update nextstay_releases.hotels set hotel_name = %(markup)s, destination = %(markup)s;
        update nextstay_releases.guests set guest_key = %(markup)s;
        update nextstay_releases.hotel_keywords set keywords = array[%(markup)s];
        update nextstay_raw.reviews set title = %(markup)s;
        update nextstay_raw.loads set status = 'failed', message = %(markup)s;
        update nextstay_state.runs set settings = settings || jsonb_build_object('collectors', (
            select jsonb_object_agg(origin, null) from nextstay_raw.loads))""",
        markup=MARKUP,
    )
    with serving(own_published) as client:
        # The escaping has to hold by itself, without the policy that stands behind it.
        tab = open_tab(client, bypass_csp=True)
        for path in [*every_page(guest), link("/", q=MARKUP), link("/visitor", destination=MARKUP)]:
            tab.goto(path)
            expect(tab.locator("main")).to_contain_text(MARKUP)
            assert tab.locator("body img[src=x], body script").count() == 0
            assert tab.evaluate("window.ran") is None
        tab.goto("/hotel?hotel_id=own:H1")
        expect(tab.locator("#reviews .excerpt").first).to_contain_text(MARKUP)


def test_every_page_fits_a_phone_and_labels_its_fields(open_tab, client, guest):
    tab = open_tab(client, viewport={"width": 340, "height": 700})
    for path in every_page(guest):
        assert tab.goto(path).status == 200
        assert tab.evaluate("document.documentElement.scrollWidth") == 340
        fields = tab.locator("input:not([type=hidden])")
        assert fields.evaluate_all("fields => fields.every(field => field.labels.length || field.ariaLabel)")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/guest?guest_id=nobody", 404),
        ("/release?release_id=99", 404),
        ("/visitor?max_price=-1", 422),
        ("/no", 404),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_so(tab, path, status):
    assert tab.goto(path).status == status
    expect(tab.get_by_role("alert")).not_to_be_empty()


def test_with_no_release_each_page_says_what_to_do_until_there_is_one(open_tab, new_home, installed):
    home = new_home(like=installed)
    with serving(home) as client:
        tab = open_tab(client)
        for path in every_page("own:G1"):
            tab.goto(path)
            expect(tab.locator("pre")).to_contain_text("nextstay run")
        # Bare bookings: no rating, text, date, price or destination.
        add_csv(home, "booking_id,guest_id,hotel_id\n1,G1,H1\n2,G2,H2\n", "own")
        nextstay(home, "run")
        for path in every_page("own:G1"):
            assert tab.goto(path).status == 200
            expect(tab.locator("footer")).to_contain_text("Release 1")
            expect(tab.locator("main")).not_to_contain_text(re.compile(r"\bNone\b(?!\.)"))

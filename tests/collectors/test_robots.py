"""robots.txt, case by case as in RFC 9309, and where its redirects may lead."""

import pytest
from httpx import URL

from nextstay.sources.collectors import addresses
from nextstay.sources.collectors.collection import Collection
from tests.collectors.servers import FAULTS, answer, patience, redirect

FORBID = "User-agent: *\nDisallow: /\n"


@pytest.fixture
def collected(nightly, site):
    """The number of reviews that a night brings, of the site's eight."""

    def collect(**settings):
        nightly.pages(f"{site.url}/hotel", **settings)
        return len(nightly.texts())

    return collect


@pytest.mark.parametrize(
    ("rules", "reviews"),
    [
        ("", 8),
        (FORBID, 0),
        ("\ufeff" + FORBID, 0),
        ("User-agent: otherbot\nDisallow: /", 8),
        ("User-agent: NextStay\nDisallow: /\n\nUser-agent: *\nAllow: /", 0),
        (FORBID + "\nUser-agent: nextstay\nDisallow: /private", 8),
        (FORBID + "Allow: /hotel", 8),
        (FORBID + "Allow: /hotel$", 3),
        ("User-agent: *\nDisallow: /*page=3", 6),
        pytest.param("#" * 500 * 1024 + "\n" + FORBID + "#" * 2**20, 0, id="a rule after 500 KiB"),
    ],
)
def test_only_what_the_rules_allow_is_fetched(collected, site, rules, reviews):
    site.robots = rules
    assert collected() == reviews
    assert len(site.requests) == 1 + -(-reviews // 3)


@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_a_missing_file_allows_everything(collected, site, status):
    site.script("/robots.txt", answer(status, FORBID))
    assert collected() == 8


@pytest.mark.parametrize("fault", ["429", "500", "timeout", "cut off"])
def test_an_unreachable_file_allows_nothing(collected, nightly, site, fault):
    site.script("/robots.txt", *[FAULTS[fault]] * 4)
    assert collected(**patience(fault)) == 0
    assert set(site.paths()) == {"/robots.txt"}
    assert "without its robots.txt" in nightly.summary


def test_a_crawl_delay_lengthens_the_turns(collected, site, monkeypatch):
    intervals = []
    monkeypatch.setattr(Collection, "take_turn", lambda _, host, interval: intervals.append(interval) or 0)
    site.robots = "User-agent: *\nCrawl-delay: 7"
    assert collected() == 8
    assert intervals == [0.001, 7, 7, 7]
    site.robots = "User-agent: *\nCrawl-delay: 1e9"
    collected()
    assert max(intervals) == 7


def test_the_file_is_read_afresh_each_night(collected, site):
    site.robots = FORBID
    assert collected() == 0
    site.robots = ""
    assert collected() == 8


def test_a_redirect_cannot_lead_to_a_forbidden_page(collected, site):
    site.robots = "User-agent: *\nDisallow: /private"
    site.script("/hotel", redirect("/private"))
    assert collected() == 0
    assert "/private" not in site.paths()


@pytest.mark.parametrize(("redirects", "reviews"), [(5, 0), (6, 8)])
def test_five_redirects_are_followed_and_more_count_as_a_missing_file(collected, site, redirects, reviews):
    site.robots = FORBID
    site.script("/robots.txt", *[redirect("/robots.txt")] * redirects)
    assert collected() == reviews


def test_a_redirect_to_a_private_address_is_not_followed(collected, nightly, site, other_site):
    site.script("/robots.txt", redirect(f"{other_site.url}/robots.txt"))
    assert collected() == 0
    assert other_site.requests == []
    assert "not a public address" in nightly.summary


def test_a_redirect_to_a_public_address_brings_the_sites_rules(collected, site, other_site, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")
    other_site.robots = "User-agent: *\nDisallow: /*page=3"
    site.script("/robots.txt", redirect(f"{other_site.url}/robots.txt"))
    assert collected() == 6
    assert other_site.paths() == ["/robots.txt"]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
        "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.1.2.3", "::10.1.2.3",
        "64:ff9b::a01:203", "2002:a01:203::",
    ],
)  # fmt: skip
def test_an_inner_address_is_not_public_however_it_is_written(address):
    assert not addresses.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_an_address_on_the_internet_is_public(address):
    assert addresses.is_public(address)


@pytest.mark.parametrize(
    ("configured", "url", "is_same"),
    [
        ("http://a.example", "https://A.example:443/x", True),
        ("https://a.example", "http://a.example", False),
        ("https://a.example", "https://a.example:8443", False),
        ("https://a.example", "https://b.a.example", False),
        ("https://a.example", "https://a.example@b.example", False),
        ("https://a.example", "ftp://a.example", False),
    ],
)
def test_a_site_is_one_host_and_port(configured, url, is_same):
    assert addresses.is_same_site(URL(configured), URL(url)) == is_same

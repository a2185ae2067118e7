"""What the docs show is run. Blocks marked `text` are not, and the guide has a test of its own."""

import re
import shlex
import tomllib
from itertools import takewhile
from pathlib import Path

import click
import pytest

from nextstay.cli import cli
from nextstay.database.reader import reader
from nextstay.made_up import MadeUp
from nextstay.settings import Settings
from tests.homes import nextstay

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.name != "your-own-data.md"
]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def blocks(page, language):
    """The tests' made-up data is the demo's, under the source `own`."""
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text().replace("demo:", "own:"))


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name
    )


@pages_with("sql")
def test_the_queries_run_as_the_reader(published, page):
    database = reader(published.database)
    for block in blocks(page, "sql"):
        assert database.rows(block), block


@pages_with("toml")
def test_the_settings_are_valid(page):
    for block in blocks(page, "toml"):
        assert Settings.parse(tomllib.loads(block), page.name).model_fields_set


@pages_with("sh")
def test_the_commands_succeed(own_published, page, tmp_path):
    MadeUp(reviews=500).write(tmp_path)
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("nextstay "):
            words = takewhile(lambda word: word != ">", shlex.split(line, comments=True)[1:])
            nextstay(own_published, *words, cwd=tmp_path)


def test_every_command_setting_and_view_is_in_the_manual(published):
    sections = [field.annotation for field in Settings.model_fields.values()]
    settings = [name for section in (Settings, *sections) for name in getattr(section, "model_fields", ())]
    commands = [f"nextstay {name}" for name in cli.list_commands(click.Context(cli))]
    views = published.database.value(
        "select array_agg(viewname::text) from pg_views where schemaname = 'recs'"
    )
    reference = (ROOT / "docs" / "recs.md").read_text()

    assert [name for name in settings + commands if name not in MANUAL] == []
    assert [view for view in views if f"`{view}`" not in reference] == []


def test_links_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []

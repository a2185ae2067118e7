"""The docs' examples, run as they are written."""

import csv
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from nextstay.settings import Settings
from tests.homes import environment

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def test_the_guide_leads_from_own_files_to_a_list_on_own_keys(home, tmp_path):
    tools = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(blocks("your-own-data.md", "sh"))
    done = subprocess.run(
        ["bash", "-e"],
        input=script,
        cwd=tmp_path,
        env=environment(home) | tools,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr

    offered = {}
    for offer in csv.DictReader((tmp_path / "offers.csv").read_text().splitlines()):
        offered.setdefault(offer["guest_key"], set()).add(offer["Hotel ID"])
    # Everything but the guest's own stays. The booking of P3 was cancelled.
    assert offered == {"007": {"P2", "P3", "P5"}, "008": {"P3", "P4", "P5"}, "009": {"P1", "P2", "P3", "P4"}}

    home.database.execute("create table public.customers as select '007' as id, 'noor@example.com' as email")
    assert {row["hotel_key"] for row in home.database.rows(*blocks("your-own-data.md", "sql"))} == offered[
        "007"
    ]


def test_the_example_collectors_are_valid_and_survive_being_stored_with_a_run():
    settings = Settings.parse(tomllib.loads(*blocks("collectors.md", "toml")), "The example")
    assert Settings.parse(settings.model_dump(mode="json"), "The run") == settings
    assert len(settings.collectors) == 4

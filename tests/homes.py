"""Driving a home from a test."""

import os
import subprocess
import sys
from uuid import uuid4


def environment(home):
    database = {"NEXTSTAY_DATABASE_URL": home.outside_url} if home.outside_url else {}
    return os.environ | {"NEXTSTAY_HOME": str(home.path)} | database


def nextstay(home, *arguments, status=0, **options):
    """Run the command line as a user does, and check its exit status."""
    command = [sys.executable, "-m", "nextstay", *map(str, arguments)]
    done = subprocess.run(
        command, env=environment(home), capture_output=True, text=True, timeout=900, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def add_made_up(home, **sizes):
    """Ids look like own:G00001 and own:H1."""
    from nextstay.made_up import MadeUp

    MadeUp(**sizes).add_to(home, "own")


def start_night(home, **form):
    """Open a run on what the home holds and take it as far as the snapshot, for a test of a later step."""
    from nextstay.night import Night
    from nextstay.runs import ledger
    from nextstay.runs.request import Request
    from nextstay.steps import marts, snapshot

    night = Night(home, ledger.begin(home, Request(**form), f"test {uuid4()}", "process"))
    marts.build(night)
    snapshot.take(night)
    return night

"""Driving a home from a test."""

import os
import subprocess
import sys
from contextlib import closing
from uuid import uuid4

from psycopg2 import sql

SHORT_RUN = ("run", "--model", "ranker", "--model", "nmf", "--publish")
"""Every step, but not every model."""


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


def add_csv(home, text, source="own"):
    from nextstay.sources.adding import add_paths
    from nextstay.sources.options import Options

    file = home.path / f"{uuid4()}.csv"
    home.path.mkdir(exist_ok=True)
    file.write_text(text, "utf-8")
    with closing(home.database.connect()) as session:
        add_paths(session, [file], Options(source=source))
    file.unlink()


def start(home, *arguments, log=None):
    """The command line in the background, as the leader of a process group."""
    return subprocess.Popen(
        [sys.executable, "-m", "nextstay", *arguments],
        env=environment(home),
        stdout=log.open("w") if log else subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def lists(home):
    """Everything that the nightly table tells a reader."""
    rows = home.database.rows("select * from recs.recommendations order by guest_id, rank")
    return [row | {"release_id": None} for row in rows]


def current(home):
    return home.database.value("select release_id from recs.releases where is_current")


def copy_release(home):
    """Open a run and fill it with the current release's rows, which is quicker than a night."""
    from nextstay.database.schema import tables_with
    from nextstay.night import Night
    from nextstay.runs import ledger
    from nextstay.runs.request import Request

    old, new = current(home), ledger.begin(home, Request(), f"test {uuid4()}", "process")
    metrics = sql.Identifier("nextstay_state", "model_metrics")
    for table in (*tables_with(home.database, "release_id", "nextstay_releases"), metrics):
        copy = """
            create temporary table copied as select * from {0} where release_id = %(old)s;
            update copied set release_id = %(new)s;
            insert into {0} ({1}) select {1} from copied;
            analyze {0}
        """
        columns = home.database.value(
            "select string_agg(quote_ident(attname), ', ') from pg_attribute "
            "where attrelid = %(table)s::regclass and attnum > 0 and attgenerated = ''",
            table=".".join(table.strings),
        )
        home.database.execute(sql.SQL(copy).format(table, sql.SQL(columns)), old=old, new=new)
    night = Night(home, new)
    with night.tracker.run("ranker", night.mlflow_run.run_id):
        return new

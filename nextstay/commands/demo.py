"""`nextstay demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from nextstay import environment
from nextstay.commands import recommend
from nextstay.errors import NextstayError
from nextstay.home import Home

SOURCE = "demo"


@click.command()
@click.pass_context
def demo(context: click.Context) -> None:
    """Run a whole night on made-up reviews, in a home of its own."""
    from nextstay.database import Queries
    from nextstay.made_up import MadeUp
    from nextstay.runs.now import run_now
    from nextstay.runs.request import Request

    path = context.obj.path if context.meta["is_home_named"] else Path(".nextstay-demo").resolve()
    home = context.obj = _demo_home(path)
    made_up = MadeUp()
    click.echo(
        f"Adding {made_up.reviews:,} made-up reviews of {made_up.hotels} hotels to {_short(home.path)}"
    )
    made_up.add_to(home, SOURCE)
    run_now(home, Request())
    guest, destination = home.database.rows(Queries(__file__)["example"])[0].values()
    click.echo(f"\nHotels in {destination} for {guest}:\n")
    context.invoke(recommend.recommend, guest=guest, destination=destination, n=5)
    program = "nextstay" if shutil.which("nextstay") == sys.argv[0] else _short(Path(sys.argv[0]))
    if program.endswith("__main__.py"):
        program = f"{shlex.quote(sys.executable)} -m nextstay"
    click.echo("\nTry next:\n")
    for arguments in (
        f"recommend {guest}",
        'sql "select hotel_name, mean_rating, keywords from recs.hotels limit 5"',
        "up",
        "down",
    ):
        click.echo(f"  {program} --home {_short(home.path)} {arguments}")


def _demo_home(path: Path) -> Home:
    """A home without real data, and always with a private database."""
    from nextstay.database import Queries
    from nextstay.services import postgres

    home = Home(path)
    made_up = SOURCE if home.is_demo else ""
    if (
        home.has_used_outside_database
        or home.settings.collectors
        or (
            postgres.exists(home) and home.database.value(Queries(__file__)["has_real_data"], made_up=made_up)
        )
    ):
        raise NextstayError(
            f"{home.path} is in use for real data, so the demo leaves it alone. "
            "Run `nextstay --home NEW_FOLDER demo`."
        )
    home.mark_as_demo()
    environment.enter(home)
    return home


def _short(path: Path) -> str:
    path = path.absolute()
    return shlex.quote(str(path.relative_to(Path.cwd()) if path.parent.is_relative_to(Path.cwd()) else path))

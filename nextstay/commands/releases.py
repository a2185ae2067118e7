"""`nextstay releases`, `publish`, `rollback` and `withdraw`: what readers see, changed at once."""

import click

from nextstay.errors import NextstayError
from nextstay.home import Home


@click.command()
@click.pass_obj
def releases(home: Home) -> None:
    """List the releases that are kept."""
    from nextstay.database import Queries
    from nextstay.tables import print_table

    rows = home.database.rows(Queries(__file__)["list"])
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    else:
        click.echo("There is no release yet. `nextstay run` builds one.")


@click.command()
@click.argument("release", type=int)
@click.pass_obj
def publish(home: Home, release: int) -> None:
    """Switch `recs` to a release, even a held one."""
    from nextstay.releases import switch

    switch.publish(home.database, release)
    _announce(home, release)


@click.command()
@click.pass_obj
def rollback(home: Home) -> None:
    """Switch `recs` back to the release that the current one replaced."""
    from nextstay.releases import switch

    _announce(home, switch.roll_back(home.database))


@click.command()
@click.argument("hotel")
@click.option("--undo", is_flag=True, help="List it again.")
@click.pass_obj
def withdraw(home: Home, hotel: str, undo: bool) -> None:
    """Stop listing a hotel, at once and in every release. HOTEL is an id, your own key, or a name."""
    from nextstay.database import Queries
    from nextstay.releases import lookup

    lookup.require_release(home.database)
    hotel_id = lookup.find(home.database, "hotel", hotel)
    if hotel_id is None:
        raise NextstayError(f"There is no hotel {hotel!r}. recs.hotels lists them, with their ids.")
    home.database.execute(Queries(__file__)["restore" if undo else "withdraw"], hotel_id=hotel_id)
    click.echo(f"{hotel_id} {'can be listed again' if undo else 'is withdrawn'}.")


def _announce(home: Home, release: int) -> None:
    click.echo(f"Release {release} is current.")
    # Imported only now, so that readers are switched without waiting for MLflow.
    from nextstay.night import Night
    from nextstay.releases import champion

    champion.crown(Night.current(home))

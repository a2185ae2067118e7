"""`nextstay recommend`."""

import json

import click

from nextstay.errors import NextstayError
from nextstay.home import Home


@click.command()
@click.argument("guest")
@click.option("--destination", metavar="NAME", help="List only hotels in this place.")
@click.option("-n", type=click.IntRange(min=1), default=10, show_default=True, help="How many hotels.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_obj
def recommend(home: Home, guest: str, destination: str | None, n: int, as_json: bool) -> None:
    """List hotels for a guest, with reasons. GUEST is an id, or your own key."""
    import psycopg2

    from nextstay.database import Queries
    from nextstay.releases import lookup
    from nextstay.tables import printable

    lookup.require_release(home.database)
    guest_id = lookup.find(home.database, "guest", guest)
    try:
        rows = home.database.rows(Queries(__file__)["list"], guest_id=guest_id, destination=destination, n=n)
    except psycopg2.DataError as error:
        raise NextstayError(
            f"{error.diag.message_primary} {error.diag.message_hint or ''}".strip()
        ) from error
    if guest_id is None:
        click.echo(f"There is no guest {guest!r}, so this is the list for a stranger.", err=True)
    if as_json:
        click.echo(json.dumps(rows, indent=2, ensure_ascii=False, default=float))
        return
    if not rows:
        click.echo("There is no listed hotel at which this guest has not stayed.")
    for row in rows:
        place = f", {row['destination']}" if row["destination"] else ""
        outlook = ""
        if row["confidence"] is not None:
            chance = min(row["confidence"], 0.99)  # rounding must not promise certainty
            outlook = f"  (expect {row['expected_rating']:.1f}; {chance:.0%} chance of 4 or 5)"
        click.echo(f"{row['rank']:>2}. {printable(row['hotel_name'] + place)}{outlook}")
        click.echo(f"    {printable(row['reason'])}")

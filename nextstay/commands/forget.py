"""`nextstay forget`."""

import click

from nextstay.home import Home


@click.command()
@click.argument("guest")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def forget(home: Home, guest: str, yes: bool) -> None:
    """Erase a guest for good, from every release. GUEST is an id, or your own key."""
    from nextstay import erasure
    from nextstay.runs import ledger

    guest_id = erasure.find_guest(home.database, guest)
    if not yes:
        click.confirm(
            f"Erase {guest_id}, with all their reviews and bookings? It cannot be undone", abort=True
        )
    if ledger.is_building(home.database):
        click.echo("Waiting for any run that is under way ...")
    gone = erasure.erase(home, guest_id)
    click.echo(f"Erased {guest_id}: {gone['reviews']:,} review and {gone['bookings']:,} booking records.")

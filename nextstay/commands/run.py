"""`nextstay run`."""

import json

import click

from nextstay.home import Home


@click.command()
@click.option("--model", "models", multiple=True, help="Train only this model, as an experiment. Repeatable.")
@click.option("--overrides", metavar="JSON", help="Settings to change, as an experiment.")
@click.option("--name", help="The run's name in MLflow.")
@click.option("--publish/--no-publish", default=None, help="By default, all but experiments publish.")
@click.pass_obj
def run(
    home: Home, models: tuple[str, ...], overrides: str | None, name: str | None, publish: bool | None
) -> None:
    """Run the nightly DAG now, and publish a new release."""
    from nextstay.runs.now import run_now
    from nextstay.runs.request import Request

    try:
        changes = dict(json.loads(overrides or "{}"))
    except (TypeError, ValueError):
        raise click.BadParameter(
            'write a JSON object, such as {"shards": 2}', param_hint="--overrides"
        ) from None
    done = run_now(home, Request(list(models) or None, changes or None, name, publish))
    outcome = "Published release" if done["status"] == "published" else "Finished experiment"
    click.echo(f"{outcome} {done['release_id']}.")

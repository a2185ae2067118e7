"""`nextstay up`, `down` and `status`."""

import json
import os
from typing import Any

import click

from nextstay.home import LOOPBACK, Home


@click.command()
@click.pass_obj
def up(home: Home) -> None:
    """Start Airflow, which then runs each night, with MLflow and the web page."""
    from nextstay.services import stack

    click.echo("Starting Airflow, MLflow and the web page ...")
    stack.up(home)
    _show(home)


@click.command()
@click.pass_obj
def down(home: Home) -> None:
    """Stop everything that runs from this home, Postgres too."""
    from nextstay.services import stack

    stack.down(home)
    click.echo("Stopped.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_obj
def status(home: Home, as_json: bool) -> None:
    """Show the release, the last run, the sources, and the services' addresses and logins."""
    from nextstay.status import gather

    if as_json:
        click.echo(json.dumps(gather(home), indent=2, default=str))
    else:
        _show(home)


@click.command()
@click.argument(
    "service", type=click.Choice(["airflow", "scheduler", "dag-processor", "worker", "mlflow", "web"])
)
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, help="The port to listen on.")
@click.pass_obj
def serve(home: Home, service: str, host: str, port: int) -> None:
    """Run one service in the foreground, as in a container."""
    from nextstay.services import stack

    command, environment = stack.launch(home, service, host, port)
    os.execve(command[0], command, environment)


def _show(home: Home) -> None:
    from nextstay.status import gather

    facts: dict[str, Any] = gather(home)
    release, run = facts["release"], facts["last_run"]
    login = f"user {facts['user']}, password {facts['password']}"
    lines = [("Home", str(home.path))]
    if release:
        lines.append(
            ("Release", f"{release['release_id']}, published {release['published_at']:%Y-%m-%d %H:%M %Z}")
        )
    else:
        lines.append(("Release", "none yet: `nextstay add FILE`, then `nextstay run`"))
    if run:
        lines.append(("Last run", f"{run['release_id']}, {run['status']}. {run['reason'] or ''}"))
    lines += [("Warning", warning) for warning in facts["warnings"]]
    lines += [
        ("Source", f"{row['source']}: {row['status']}. {row['message'] or ''}") for row in facts["sources"]
    ]
    for label, secret in (("Airflow", login), ("MLflow", login), ("Web", f"token {facts['api_token']}")):
        url = facts[f"{label.lower()}_url"]
        lines.append((label, f"{url}  {secret}" if url else "stopped: `nextstay up` starts it"))
    for label, value in lines:
        click.echo(f"{label:<10}{value}".rstrip(". "))

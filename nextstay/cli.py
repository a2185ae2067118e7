"""The command line. Each module of `nextstay.commands` adds its own commands, and imports late."""

import gc
import importlib
import os
import pkgutil
import sys
from pathlib import Path

import click

from nextstay import commands, environment
from nextstay.errors import NextstayError
from nextstay.home import Home


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for settings and state. Default: NEXTSTAY_HOME, else ./.nextstay.",
)
@click.version_option(package_name="nextstay")
@click.pass_context
def cli(context: click.Context, home: Path | None) -> None:
    """Nightly hotel recommendations, with reasons, as tables in Postgres. Start with `nextstay demo`."""
    context.meta["is_home_named"] = bool(home or os.environ.get("NEXTSTAY_HOME"))
    context.obj = Home.locate(home)
    environment.enter(context.obj)


for _module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
    for _member in vars(importlib.import_module(_module.name)).values():
        if isinstance(_member, click.Command):
            cli.add_command(_member)


def main() -> None:
    import psycopg2

    try:
        cli(prog_name="nextstay")
    except NextstayError as error:
        sys.exit(str(error))
    except (psycopg2.OperationalError, psycopg2.InterfaceError) as error:
        sys.exit(f"Postgres: {' '.join(str(error).split())}")
    except OSError as error:
        sys.exit(f"{error.filename or 'Error'}: {error.strerror or error}")
    finally:
        gc.freeze()  # or Python would scan a whole night's objects on its way out

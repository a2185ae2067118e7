"""`nextstay reproduce`."""

from pathlib import Path

import click

from nextstay.home import Home


@click.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Where to write the report. By default, reports/reproduction.html in the home.",
)
@click.option(
    "--tweets",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file in Sentiment140's layout, for Ebadi's sentiment experiment.",
)
@click.option(
    "--splits",
    type=click.IntRange(1, 100),
    default=10,
    show_default=True,
    help="Random splits for Leal et al.",
)
@click.pass_obj
def reproduce(home: Home, output: Path | None, tweets: Path | None, splits: int) -> None:
    """Rerun both papers' experiments on the current release, and write one HTML report."""
    from nextstay.night import Night
    from nextstay.reproduce import reproduce

    if output and not output.parent.is_dir():
        raise click.BadParameter(f"there is no folder {output.parent}", param_hint="--output")
    night = Night.current(home)
    output = output or home.folder("reports") / "reproduction.html"
    run_id = reproduce(night, output, tweets, splits, click.echo)
    click.echo(f"Wrote {output}. It is also in the MLflow run {run_id}.")

"""`nextstay evaluate`."""

from datetime import datetime

import click

from nextstay.errors import NextstayError
from nextstay.home import Home

TABLES = {
    "Ranking, with 95% intervals": {
        "ndcg_destination": "NDCG@10 in destination",
        "ndcg_catalogue": "NDCG@10 in catalogue",
        "recall_destination": "Recall@10 in destination",
        "recall_catalogue": "Recall@10 in catalogue",
    },
    "Ratings": {
        "rmse": "RMSE",
        "mae": "MAE",
        "rmse_returning": "returning RMSE",
        "mae_returning": "returning MAE",
        "calibration_error": "worst confidence bin",
    },
    "Lists": {
        "coverage": "coverage",
        "novelty": "novelty (bits)",
        "diversity": "diversity",
        "stability": "kept next night",
        "poorly_rated": "rated under 3.5",
    },
}


@click.command()
@click.option(
    "--from",
    "start",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DAY",
    help="The first day of the three months to predict. By default, that of the release's own backtest.",
)
@click.pass_obj
def evaluate(home: Home, start: datetime | None) -> None:
    """Backtest the ranker beside popularity, rating offsets, implicit's ALS and EASE."""
    from nextstay.evaluation import backtest_from, compare
    from nextstay.night import Night

    night = Night.current(home)
    day = start.date() if start else night.backtest_day
    if day is None:
        raise NextstayError("There is too little dated history for a backtest. Add reviews that have dates.")
    history, backtest = backtest_from(night, day)
    click.echo(
        f"Learning from {len(backtest.past.stays):,} stays before {day}, to predict the next three months: "
        f"{len(backtest.queries):,} choices by returning guests, and {len(backtest.ratings):,} ratings."
    )
    results = {}
    with night.tracker.run("evaluate", release_id=str(night.release_id)) as run:
        run.log_params({"backtest_day": day})
        for model, figures in compare(night, history, backtest, day):
            if isinstance(figures, str):
                click.echo(f"Skipped {model}: {figures}.")
            else:
                results[model] = figures
                run.log_metrics({f"{model}.{name}": value for name, value in figures.items()})
    for title, headings in TABLES.items():
        _print(title, headings, results)


def _print(title: str, headings: dict[str, str], results: dict[str, dict[str, float]]) -> None:
    from nextstay.tables import print_table

    rows = [[model, *(_cell(figures, name) for name in headings)] for model, figures in results.items()]
    if rows := [row for row in rows if any(row[1:])]:
        click.echo(f"\n{title}")
        print_table(["model", *headings.values()], rows)


def _cell(figures: dict[str, float], name: str) -> str:
    if f"{name}_low" in figures:
        return f"{figures[name]:.3f} ({figures[f'{name}_low']:.3f}-{figures[f'{name}_high']:.3f})"
    return f"{figures[name]:.3f}" if name in figures else ""

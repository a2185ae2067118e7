"""`make bench`: each stage beside its fastest peer, and the whole night beside the stock stack."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks import nights
from benchmarks.harness import DATA, Comparison, Corpus
from nextstay import environment
from nextstay.home import Home
from nextstay.services import postgres

# `nights` and `web` come last because they add to the home.
USUAL = ("text", "papers", "ranking", "matching", "interfaces", "nights", "web")
SLOW = ("shapes", "tenfold")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(USUAL + SLOW)}; by default all but the last two"
    )
    parser.add_argument("--home", type=Path, help="a home to keep the corpus in, and to use again")
    arguments = parser.parse_args()
    if not all(archive.exists() for archive in nights.ARCHIVES):
        parser.error(f"the corpus is not in {DATA}: set NEXTSTAY_TEST_DATA")
    with tempfile.TemporaryDirectory() as scratch:
        home = Home((arguments.home or Path(scratch, "corpus")).resolve())
        environment.enter(home)
        try:
            report(Corpus(home), arguments.parts or USUAL)
        finally:
            postgres.stop(home)


def report(corpus: Corpus, parts: tuple[str, ...]) -> None:
    print("| Stage | Ours | Peer | Ratio | Quality |\n|---|---|---|---|---|")
    needs_release = set(parts) != {"matching"} and not postgres.exists(corpus.home)
    rows = [show(nights.first(corpus))] if needs_release else []
    for part in parts:
        rows += map(show, importlib.import_module(f"benchmarks.{part}").comparisons(corpus))
    if {"text", "papers"} <= set(parts):
        stock = sum(row.stock_seconds for row in rows)
        shares = {
            row.stage: row.ours.seconds / stock for row in rows if row.ours and row.stage in nights.STAGES
        }
        show(Comparison(f"Share of the stock stack's {stock:.0f} s", quality={**shares}))


def show(row: Comparison) -> Comparison:
    ours, peer = (
        f"{side.seconds:.3g} s, {side.peak_megabytes:,.0f} MB" if side else ""
        for side in (row.ours, row.peer)
    )
    ratio = f"{row.peer.seconds / row.ours.seconds:.1f}x" if row.ours and row.peer else ""
    quality = "; ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in row.quality.items()
    )
    print(
        f"| {row.stage} | {ours} | {f'{row.peer_name}: {peer}' if peer else ''} | {ratio} | {quality} |",
        flush=True,
    )
    return row


main()

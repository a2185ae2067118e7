"""Showing each step as it ends, wherever it runs."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TextIO

import psycopg2

from nextstay.database import Database, Queries

SQL = Queries(__file__)
CLEAR_LINE = "\r\x1b[K"
HEADLINES = {"ndcg_destination": "NDCG@10 in destination", "rmse": "RMSE"}


@dataclass
class Progress:
    database: Database
    airflow_run_id: str | None = None
    _shown: set[tuple[str, Any]] = field(default_factory=set)

    @contextmanager
    def showing(self) -> Iterator[None]:
        done = threading.Event()
        # A copy of the descriptor, because a run in this process sends the original to its log.
        with os.fdopen(os.dup(sys.stdout.fileno()), "w", errors="replace") as screen:

            def show() -> None:
                # The run itself reports a database that has gone away.
                with suppress(psycopg2.Error):
                    self._show(screen)

            def follow() -> None:
                while not done.wait(1):
                    show()

            follower = threading.Thread(target=follow, daemon=True)
            follower.start()
            try:
                yield
            finally:
                done.set()
                follower.join()
                show()

    def _show(self, screen: TextIO) -> None:
        steps = self.database.rows(SQL["steps"], airflow_run_id=self.airflow_run_id)
        lines = [CLEAR_LINE] if screen.isatty() else []
        for step in steps:
            if step["status"] != "running" and (step["step"], step["started_at"]) not in self._shown:
                self._shown.add((step["step"], step["started_at"]))
                lines.append(_line(step) + "\n")
        if screen.isatty() and (running := [step["step"] for step in steps if step["status"] == "running"]):
            lines.append(f"  {running[0]} ...")
        screen.write("".join(lines))
        screen.flush()


def headlines(figures: Mapping[str, float]) -> list[str]:
    """What a model's line says of its backtest."""
    return [f"{label} {figures[name]:.3f}" for name, label in HEADLINES.items() if name in figures]


def _line(step: dict[str, Any]) -> str:
    remark = {"done": step["message"] or "", "skipped": f"skipped: {step['message']}", "failed": "failed"}
    return f"  {step['step']:<30}{step['seconds']:6.1f} s  {remark[step['status']]}".rstrip()

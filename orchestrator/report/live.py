"""Progress while trials run: a live table on a terminal, and a plain line for each trial elsewhere."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Self

from rich import box
from rich.live import Live
from rich.table import Table
from rich.text import Text

from orchestrator.report.console import console, printable
from orchestrator.spend import STAND_IN
from orchestrator.store.records import ERRORS, Scoring, Trial, TrialRecord


class LiveProgress:
    def __init__(self, trials: Sequence[Trial], spent: Callable[[], float], *, table: bool = True) -> None:
        """`table` is off when a person has to be asked things meanwhile."""
        self._planned = Counter(trial.pair for trial in trials)
        self._stand_in = False
        self._spent = spent
        self._done: Counter[str] = Counter()
        self._passed: Counter[str] = Counter()
        self._errored: Counter[str] = Counter()
        self._running: dict[str, Trial] = {}
        self._lock = threading.Lock()
        self._console = console(stderr=True)
        self._live: Live | None = None
        if table and self._console.is_terminal:
            self._live = Live(
                console=self._console, get_renderable=self._table, transient=True, refresh_per_second=2
            )

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def started(self, trial: Trial) -> None:
        with self._lock:
            self._running[trial.trial] = trial

    def ended(self, trial: Trial, record: TrialRecord | None, scoring: Scoring | None) -> None:
        with self._lock:
            del self._running[trial.trial]
            if record is None:
                return
            self._stand_in |= _by_stand_in(record)
            self._done[trial.pair] += 1
            self._passed[trial.pair] += bool(scoring and scoring.passed)
            self._errored[trial.pair] += record.status in ERRORS
            count = f"[{self._done.total()}/{self._planned.total()}]"
        if not self._live or record.status in ERRORS:
            self.note(f"{count} {_describe(record, scoring)}")

    def note(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)

    def _table(self) -> Table:
        with self._lock:
            model = "the stand-in, not a real model" if self._stand_in else f"${self._spent():.2f} spent"
            caption = f"{self._done.total()} of {self._planned.total()} trials; {model}"
            table = Table("pair", "done", "passed", "errors", "running", box=box.SIMPLE_HEAD, caption=caption)
            for pair, planned in sorted(self._planned.items()):
                running = ", ".join(f"{t.task}/{t.rep}" for t in self._running.values() if t.pair == pair)
                errors = Text(str(self._errored[pair] or ""), style="red")
                table.add_row(pair, f"{self._done[pair]}/{planned}", str(self._passed[pair]), errors, running)
        return table


def _by_stand_in(record: TrialRecord) -> bool:
    return record.model == STAND_IN and bool(record.tokens and record.tokens.total)


def _describe(record: TrialRecord, scoring: Scoring | None) -> str:
    parts: list[str] = [record.status]
    if record.status in ERRORS:
        parts.append(record.detail)
    elif record.context_check != "unchecked":
        parts.append(record.context_check)
    if scoring:
        parts.append({True: "passed", False: "did not pass", None: "scoring failed"}[scoring.passed])
    return f"{record.trial}: {', '.join(parts)}" + (" (stand-in)" if _by_stand_in(record) else "")

"""Run and score what a run still lacks, retrying what was not the assistant's fault."""

import itertools
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from orchestrator.engine.admission import TrialAdmission
from orchestrator.engine.budget import Budget
from orchestrator.engine.spec import Runner, ScoreSpec, Sink, Specs, Stopped, TrialOutcome
from orchestrator.engine.throttle import Throttle
from orchestrator.engine.verdict import TRIES_IN_TROUBLE
from orchestrator.errors import Incomplete
from orchestrator.log import log
from orchestrator.report.console import progress
from orchestrator.report.live import LiveProgress
from orchestrator.spend import STAND_IN, Spend
from orchestrator.store.records import ERRORS, Scoring, Trial, TrialRecord
from orchestrator.store.writer import RunWriter

SCORING_TRIES = 2
PAID_ERRORS = 6
"""A pair is given up after this many errors in a row that cost money."""

Item = TypeVar("Item")
Made = TypeVar("Made")


def in_parallel(
    work: Callable[[Item], Made], items: Sequence[Item], jobs: int, stop: Callable[[], None] = lambda: None
) -> list[Made]:
    """Do the work on `jobs` items at a time. Return the results in the items' order.

    The first exception, or Ctrl-C, calls `stop`, and is raised once every thread has ended.
    """
    queue, made = iter(range(len(items))), dict[int, Made]()
    failures: list[BaseException] = []

    def take(done: threading.Event) -> None:
        try:
            for number in queue:
                if failures:
                    break
                made[number] = work(items[number])
        except Stopped:
            pass
        except BaseException as error:
            failures.append(error)
            stop()
        finally:
            done.set()

    # Events, because a `join` that Ctrl-C has interrupted can take a living thread for an ended one.
    ends = [threading.Event() for _ in range(min(jobs, len(items)))]
    for end in ends:
        threading.Thread(target=take, args=(end,), daemon=True).start()
    try:
        for end in ends:
            end.wait()
    except KeyboardInterrupt as interrupt:
        failures.insert(0, interrupt)
        stop()
        for end in ends:
            end.wait()
    if failures:
        raise failures[0]
    return [made[number] for number in sorted(made)]


def with_progress(
    label: str,
    work: Callable[[Item], Made],
    items: Sequence[Item],
    jobs: int,
    stop: Callable[[], None] = lambda: None,
) -> list[Made]:
    """Do the work as `in_parallel` does, and show how many items are done."""
    with progress(label, len(items)) as advance:

        def counted(item: Item) -> Made:
            result = work(item)
            advance(1)
            return result

        return in_parallel(counted, items, jobs, stop)


class Schedule:
    def __init__(
        self, writer: RunWriter, runner: Runner, budget: Budget, live: LiveProgress, jobs: int
    ) -> None:
        self.paused: Incomplete | None = None
        """Why no further trial was started."""
        self._writer, self._runner, self._budget, self._live = writer, runner, budget, live
        self._run, self._specs = writer.run, Specs(writer.run)
        self._jobs, self._throttle = jobs, Throttle(jobs)
        self._paid_errors: Counter[str] = Counter()
        self._admission = TrialAdmission(budget, (t for t in self._run.plan if self._run.finished(t.trial)))

    def complete(self, trials: Sequence[Trial], *, score: bool) -> None:
        in_parallel(lambda trial: self._complete(trial, score), trials, self._jobs, self._stop)

    def rescore(self, records: Sequence[TrialRecord], spec_for: Callable[[TrialRecord], ScoreSpec]) -> None:
        def rescore(record: TrialRecord) -> None:
            if not self.paused:
                self._live.started(record)
                self._live.ended(record, record, self._score(spec_for(record)))

        in_parallel(rescore, records, self._jobs, self._stop)

    def _stop(self) -> None:
        self._throttle.close()
        self._admission.close()
        self._runner.stop()

    def _pause(self, reason: Incomplete) -> None:
        """Trials that are under way may finish, since they are paid for."""
        self.paused = self.paused or reason
        self._throttle.close()
        self._admission.close()

    def _complete(self, trial: Trial, score: bool) -> None:
        if self.paused:
            return
        try:
            if self._run.finished(trial.trial):
                self._run_and_score(trial, score)
            else:
                with self._admission.admitted(trial):
                    if self._run_and_score(trial, score):
                        self._admission.finished(trial)
        except Incomplete as stop:
            self._pause(stop)

    def _run_and_score(self, trial: Trial, score: bool) -> bool:
        """Returns whether the trial came to a result."""
        record, scoring = None, None
        self._live.started(trial)
        try:
            record = self._run.record(trial.trial) if self._run.finished(trial.trial) else self._try(trial)
            if score and record and record.status not in ERRORS:
                scoring = self._score(self._specs.scoring(record))
        finally:
            self._live.ended(trial, record, scoring)
        return record is not None and record.status not in ERRORS

    def _try(self, trial: Trial) -> TrialRecord | None:
        record, tries = None, Counter[bool]()
        while self._paid_errors[trial.pair] < PAID_ERRORS:
            try:
                outcome = self._once(trial)
            except Stopped:
                if record is None:
                    raise
                break
            record, retry = outcome.record, outcome.retry
            if record.status not in ERRORS:
                self._throttle.success()
                self._paid_errors[trial.pair] = 0
                break
            # Waiting out the provider's trouble uses up none of the tries for other errors.
            tries[in_trouble := retry.wait is not None] += 1
            if not retry.pause:
                self._count_error(record)
            if tries[in_trouble] >= retry.tries:
                if retry.pause:
                    self._pause(Incomplete(record.detail))
                break
            if retry.wait is not None:
                delay = self._throttle.trouble(retry.wait)
                self._live.note(f"{trial.trial}: {record.detail}. Trying again in {delay:.0f} s.")
        return record

    def _once(self, trial: Trial) -> TrialOutcome:
        with self._throttle.turn():
            spec = self._specs.trial(trial, self._writer.begin(trial.trial))
            sink = Sink(partial(self._writer.append, trial.trial), self._writer.finish)
            outcome = self._runner.run(spec, sink)
        record = outcome.record
        log.info("%s, try %d: %s %s", trial.trial, spec.attempt, record.status, record.detail)
        if record.tokens and not record.models_served and record.model != STAND_IN:
            # It reached its provider directly, so the gateway has booked nothing.
            now = datetime.now(UTC)
            figures = {"model": record.model, "tokens": record.tokens, "cost_usd": record.cost_usd}
            self._budget.book(Spend(time=now, purpose="assistant", trial=trial.trial, **figures))
        return outcome

    def _count_error(self, record: TrialRecord) -> None:
        if record.tokens and record.model != STAND_IN:
            self._paid_errors[record.pair] += 1
            if self._paid_errors[record.pair] == PAID_ERRORS:
                self._live.note(f"{record.pair} keeps failing, so its other trials wait: {record.detail}")

    def _score(self, spec: ScoreSpec) -> Scoring:
        scoring = self._runner.score(spec)
        for tries in itertools.count(1):
            trouble = {
                measure.provider: measure.error for measure in scoring.measures.values() if measure.error
            }
            if "lasting" in trouble or ("transient" in trouble and tries >= TRIES_IN_TROUBLE):
                reason = str(trouble.get("lasting") or trouble["transient"])
                self._pause(Incomplete(reason, out_of_budget=self._budget.refused))
                break
            if "transient" in trouble:
                self._throttle.trouble(0)
            elif not trouble or tries >= SCORING_TRIES:
                self._throttle.success()
                break
            try:
                with self._throttle.turn():
                    scoring = self._runner.score(replace(spec, keep=scoring))
            except Stopped:
                break
        self._writer.add_scoring(spec.trial, scoring.model_copy(update={"conditions": spec.conditions}))
        return scoring

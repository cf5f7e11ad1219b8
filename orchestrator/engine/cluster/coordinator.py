"""Submit trials to Dask workers, and write what they send back into the run folder."""

import itertools
import logging
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import dask
from distributed import Client, LocalCluster, Security
from distributed.comm.core import CommClosedError

from orchestrator.engine.budget import Budget
from orchestrator.engine.cluster.channel import (
    Appended,
    ClusterChannel,
    Ended,
    JobFailure,
    Release,
    Reserve,
    WorkerSetup,
)
from orchestrator.engine.cluster.worker import work
from orchestrator.engine.spec import ScoreSpec, Sink, Stopped, TrialOutcome, TrialSpec
from orchestrator.errors import BadInput, Incomplete
from orchestrator.store.records import Scoring, TrialRecord

_CONNECT_SECONDS = 20
_SCORING_TRIES = 3
_QUIET = {"distributed.admin.tick.limit": "1h", "distributed.worker.profile.enabled": False}


@contextmanager
def connected(address: str, jobs: int) -> Iterator[Client]:
    """`local` starts worker processes here, behind a key that is made for them alone."""
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_QUIET))
        try:
            target: Any = address
            if address != "local":
                _check_reachable(address)
            else:
                workers = min(jobs, 2)
                target = stack.enter_context(
                    LocalCluster(
                        n_workers=workers,
                        threads_per_worker=-(-jobs // workers),
                        host="127.0.0.1",
                        security=True,
                        dashboard_address=None,
                        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                        memory_limit=None,
                        silence_logs=logging.CRITICAL,
                    )
                )
            client = stack.enter_context(Client(target, timeout=_CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, TypeError, ValueError) as error:
            fix = "Start its scheduler and a worker, and name your TLS files as docs/clusters.md says."
            raise BadInput(f"cannot use the cluster at {address}: {str(error).rstrip('.')}. {fix}") from None
        yield client


def _check_reachable(address: str) -> None:
    """A Client that fails to start takes a minute to go away, so what can be tried beforehand is."""
    parts = urlsplit(address)
    if parts.scheme == "tls" and Security().get_connection_args("client")["ssl_context"] is None:
        raise ValueError("no certificate is set")
    socket.create_connection((parts.hostname or "", parts.port or 0), _CONNECT_SECONDS).close()


class ClusterRunner:
    def __init__(
        self, client: Client, setup: WorkerSetup, budget: Budget, note: Callable[[str], None]
    ) -> None:
        self._client: Any = client
        self._budget, self._note = budget, note
        self._execution_id = uuid.uuid4().hex
        self._channel = ClusterChannel(client, self._execution_id)
        self._channel.send_setup(setup)
        self._channel.heartbeat(0)
        self._jobs: dict[str, tuple[Sink | None, Future[Any]]] = {}
        self._stopping, self._closing = threading.Event(), threading.Event()
        self._broken: Exception | None = None
        self._messenger = threading.Thread(target=self._exchange_messages, daemon=True)
        self._messenger.start()

    def run(self, spec: TrialSpec, sink: Sink) -> TrialOutcome:
        result = self._submit(spec, sink)
        if isinstance(result, JobFailure):
            lost = {"status": "infra_error", "detail": result.reason, "started": datetime.now(UTC)}
            record = TrialRecord.model_validate({**dict(spec.trial), **lost, "attempt": spec.attempt})
            return TrialOutcome(sink.save(record, {}))
        outcome: TrialOutcome = result[0]
        return replace(outcome, record=sink.save(outcome.record, result[1]))

    def score(self, spec: ScoreSpec) -> Scoring:
        for _ in range(_SCORING_TRIES):
            result = self._submit(spec, None)
            if isinstance(result, Scoring):
                return result
        raise ConnectionError(f"cannot score {spec.trial}: {result.reason.rstrip('.')}")

    def stop(self) -> None:
        self._stopping.set()

    def close(self) -> None:
        self._closing.set()
        self._messenger.join()
        with suppress(OSError):
            self._channel.close()

    def _submit(self, spec: TrialSpec | ScoreSpec, sink: Sink | None) -> Any:
        job, answer = uuid.uuid4().hex, Future[Any]()
        self._jobs[job] = sink, answer
        task = self._client.submit(work, self._execution_id, job, spec, key=f"orchestrate-{job}", pure=False)
        try:
            result = self._await(task, answer)
        finally:
            del self._jobs[job]
            task.release()
            self._budget.book_unfinished(spec.trial if isinstance(spec, ScoreSpec) else spec.trial.trial)
        if isinstance(result, Incomplete):
            raise result
        if isinstance(result, JobFailure) and self._stopping.is_set():
            raise Stopped
        return result

    def _await(self, task: Any, answer: Future[Any]) -> Any:
        patience = 20  # after a stop, a trial that has just completed is still worth taking
        while patience:
            with suppress(TimeoutError):
                return answer.result(0.5)
            if self._broken:
                raise self._broken
            if task.status == "error":
                return JobFailure(f"its worker failed: {task.exception()!r}")
            if task.status == "cancelled":
                raise ConnectionError("the cluster's scheduler was lost")
            patience -= self._stopping.is_set()
        raise Stopped

    def _exchange_messages(self) -> None:
        has_workers = True
        try:
            for heartbeat in itertools.count(1):
                last = self._closing.wait(0.1)
                self._take_messages()
                if last:
                    return
                if heartbeat % 5 == 0:
                    self._channel.heartbeat(None if self._stopping.is_set() else heartbeat)
                    if has_workers != (has_workers := bool(self._client.nthreads())) and not has_workers:
                        self._note("The cluster has no worker left. Waiting for one; Ctrl-C stops.")
        except Exception as error:
            own_disk = isinstance(error, OSError) and not isinstance(error, CommClosedError)
            self._broken = error if own_disk else ConnectionError(f"the scheduler was lost ({error})")

    def _take_messages(self) -> None:
        for message in self._channel.receive():
            if isinstance(message, Reserve):
                self._channel.answer(message.question, self._budget.reserve(message.reservation))
            elif isinstance(message, Release):
                self._budget.release(message.request)
            elif not isinstance(message, Appended | Ended):
                self._budget.book(message)
            elif job := self._jobs.get(message.job):
                sink, answer = job
                if answer.done():
                    continue
                if isinstance(message, Ended):
                    answer.set_result(message.result)
                elif sink:
                    sink.append(message.name, message.content)

"""Run one trial: set up the workspace, launch the assistant, decide the status, and save the record."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from assistants.assistant import Ending, Endpoint, Launch
from assistants.transcript import Message
from contexts.attachment import DOCS_URL
from contexts.errors import ContextError
from contexts.servers import website
from contexts.splitting import count_tokens
from orchestrator.engine.adoption import measure_adoption
from orchestrator.engine.host import Host
from orchestrator.engine.recorder import Recorder
from orchestrator.engine.spec import SERVER_REPLIES, Sink, Stopped, TrialOutcome, TrialSpec
from orchestrator.engine.time_limit import TimeLimit
from orchestrator.engine.verdict import Evidence, cut_request, decide
from orchestrator.engine.workspace import (
    changes,
    check_disk,
    filled_in,
    for_task,
    gather,
    lay_out,
    prompt_for,
    with_file_details,
)
from orchestrator.errors import Incomplete
from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.context_check import ContextFinding, check_context
from orchestrator.gateway.models import api_of, max_output, window
from orchestrator.gateway.requests import queued_seconds
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.log import log
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.files import Collected
from orchestrator.sandbox.service import ServiceError
from orchestrator.spend import STAND_IN
from orchestrator.store.records import TrialRecord
from orchestrator.store.run_folder import RECORDING

if TYPE_CHECKING:
    from contexts.servers.served import Served


class LocalRunner(Host):
    """A `Runner` that runs trials in this process."""

    def run(self, spec: TrialSpec, sink: Sink) -> TrialOutcome:
        return run_trial(spec, self, sink)


def run_trial(spec: TrialSpec, host: Host, sink: Sink) -> TrialOutcome:
    """Raises Stopped or Incomplete if it was cut off, and OSError if the output cannot be saved."""
    _, profile = host.assistant(spec.assistant)
    with ExitStack() as running:
        try:
            service = running.enter_context(host.service(profile, spec.task, spec.packages))
        except ServiceError as error:
            failed = TrialRecord(
                **dict(spec.trial), status="infra_error", detail=str(error), attempt=spec.attempt
            )
            return TrialOutcome(sink.save(failed, {}))
        cell = running.enter_context(host.cell(profile, spec.hosts, service))
        trial = _Trial(spec, host, cell, sink)
        try:
            servers = trial.start_servers(running)
        except ContextError as error:
            return trial.unavailable(str(error))
        lay_out(cell, spec.task, trial.attachment, trial.environment)
        with host.gateway.access(trial.terms()) as access:
            ending = trial.launch(access, servers)
        trial.gather()
        return trial.save(trial.judge(ending, access, servers))


class _Trial:
    def __init__(self, spec: TrialSpec, host: Host, cell: Cell, sink: Sink) -> None:
        self.spec, self.host, self.cell, self.sink = spec, host, cell, sink
        self.assistant, self.profile = host.assistant(spec.assistant)
        self.environment = host.environment(spec.packages)
        self.attachment = for_task(filled_in(spec.attachment, self.environment), spec.task)
        self.corpus = host.corpus(spec.attachment)
        self.website: website.Website | None = None
        if self.corpus and self.attachment.website:
            self.website = website.Website(self.corpus, markdown=self.attachment.website == "markdown")
        self.recorder = Recorder(sink, [*host.gateway.providers.secrets, *self.profile.secrets], cell.kill)
        self.collected, self.limit = Collected(), TimeLimit(spec.timeout)
        self.started, self.seconds = datetime.now(UTC), 0.0

    def start_servers(self, running: ExitStack) -> list["Served"]:
        playback = self.spec.playback
        if playback is None:
            self.recorder.hide(*self.host.servers.secrets(self.attachment))
        record = partial(self.recorder.append, SERVER_REPLIES)
        replay = playback.servers if playback else None
        return running.enter_context(
            self.host.servers.open(
                self.attachment, self.corpus, record=record, replay=replay, in_parts=self.profile.cuts_results
            )
        )

    def terms(self) -> AccessTerms:
        spec, cell = self.spec, self.cell
        return AccessTerms(
            purpose="assistant",
            trial=spec.trial.trial,
            model=spec.trial.model,
            responder=AgentStandIn() if spec.trial.model == STAND_IN and not spec.playback else None,
            playback=spec.playback.model if spec.playback else None,
            max_turns=spec.max_turns,
            time_limit=spec.timeout,
            placeholders={
                "WORKSPACE": cell.inside(cell.workspace),
                "HOME": cell.inside(cell.home),
                "ENVIRONMENT": str(self.environment.root),
            },
            record=partial(self.recorder.append, RECORDING),
            on_usage=self.recorder.emit,
        )

    def launch(self, access: Access, servers: Sequence["Served"]) -> Ending:
        spec, recorder = self.spec, self.recorder
        prompt = prompt_for(spec.task, self.attachment)
        if self.website:
            prompt = prompt.replace(DOCS_URL, access.mount(website.NAME, self.website) + "/")
        launch = Launch(
            task=spec.task.id,
            prompt=prompt,
            attachment=self.attachment,
            servers=tuple(Endpoint(s.name, access.mount(s.name, s.app), s.tools) for s in servers),
            model=spec.trial.model,
            gateway_url=access.url,
            token=access.token,
            max_turns=spec.max_turns,
            window=window(spec.trial.model, spec.limits),
            max_output=max_output(spec.trial.model, spec.limits),
            limits_stated=spec.limits is not None,
            api=self.host.gateway.providers.api_for(spec.trial.model, self.profile.apis)
            or api_of(spec.trial.model)
            or "anthropic",
            cell=self.cell,
            emit=recorder.emit,
            raw=recorder.append,
            stopped=lambda: self.limit.reached or self.host.stopping.is_set() or recorder.failure is not None,
        )
        recorder.hide(access.token)
        self.assistant.warm_up()
        recorder.start_clock(paused=partial(queued_seconds, access.usage.requests))
        self.started = datetime.now(UTC)
        recorder.emit(Message(role="user", text=launch.prompt))
        ending = self._watched(launch, access)
        if recorder.failure:
            raise recorder.failure
        # Stopping ends the processes, which an assistant cannot tell from a crash.
        if self.host.stopping.is_set() and ending.status != "completed":
            raise Stopped
        check_disk()
        self.seconds = recorder.seconds
        return ending

    def _watched(self, launch: Launch, access: Access) -> Ending:
        done = threading.Event()

        def watch() -> None:
            # Again and again, since an assistant may start a process after the first were ended.
            while not done.wait(0.25):
                if not self.profile.manual:
                    self.limit.check(self.recorder.seconds, access.usage.requests)
                if launch.stopped():
                    self.cell.kill()

        threading.Thread(target=watch, daemon=True).start()
        try:
            return self.assistant.run(launch)
        except Exception as error:
            log.exception("%s: the adapter failed", self.spec.trial.trial)
            return Ending("infra_error", f"the {self.spec.assistant.kind} adapter failed: {error!r}")
        finally:
            done.set()
            self.cell.kill()

    def gather(self) -> None:
        ours = self.assistant.own_files(self.attachment)
        self.collected = gather(self.cell, self.spec.task, self.attachment, ours, self.recorder.events)
        for change in changes(self.spec.task.starter, self.collected):
            self.recorder.emit(change)

    def judge(self, ending: Ending, access: Access, servers: Sequence["Served"]) -> TrialOutcome:
        if access.usage.fault and access.usage.fault.kind == "budget":
            raise Incomplete("the budget is spent", out_of_budget=True)
        requests, direct = access.usage.own_requests, not self.profile.apis
        stated_window = self.spec.limits.window if self.spec.limits else None
        cut_short = ending.status != "completed"
        adoption = measure_adoption(
            self.attachment,
            self.corpus,
            servers,
            self.recorder.events,
            self.website,
            reports_tools=self.profile.reports_tools,
        )
        if direct:
            checked = ContextFinding("reported" if ending.context_reported else "unchecked")
        else:
            checked = check_context(access, self.attachment, servers, self.profile.own_tools_known)
        # No gateway sees what a direct assistant offers its model, but the docs server knows who came.
        must_reach = direct and not self.profile.manual and ending.status != "infra_error"
        problems = [
            *(f'the MCP server "{s.name}" was never loaded' for s in servers if must_reach and not s.reached),
            *(server.undelivered() for server in servers),
            "every call to the context was refused before it reached the server"
            if adoption.refused
            else None,
            checked.problem if checked.check == "failed" else None,
        ]
        verdict = decide(
            Evidence(
                ending=ending,
                time_limit=self.spec.timeout,
                timed_out=cut_short and self.limit.timed_out,
                stalled_out=cut_short and self.limit.stalled_out,
                breach=self.cell.breach,
                sandbox_failed=self.cell.never_started,
                fault=access.usage.fault,
                requests=requests,
                needs_model=not direct and self.profile.own_tools_known,
                context_problem=next(filter(None, problems), None),
                docs_tokens=count_tokens(self.attachment.stuffed + self.attachment.memory),
                window=stated_window,
                model=None if self.spec.trial.model == STAND_IN else self.spec.trial.model,
            )
        )
        share = self.attachment.share if checked.share is None else checked.share
        if share and (cut := cut_request(requests, stated_window)):
            share *= min(1, (cut.stated_tokens or 0) / cut.estimated_tokens)
        record = TrialRecord(
            **dict(self.spec.trial),
            status=verdict.status,
            detail=self._plain(verdict.detail),
            context_check="failed" if verdict.status == "context_error" else checked.check,
            context_share=share,
            context_calls=adoption.calls,
            context_calls_succeeded=adoption.succeeded,
            context_used=adoption.used,
            pages_read=adoption.pages,
            models_served=tuple(access.usage.models_served),
            turns=None if direct else len(requests),
            compactions=access.usage.compactions,
            tokens=ending.tokens if direct else access.usage.meter.tokens,
            cost_usd=ending.cost_usd if direct else access.usage.meter.cost_usd,
            cold_cost_usd=ending.cost_usd if direct else access.usage.meter.cold_cost_usd,
            started=self.started,
            seconds=self.seconds,
            estimated=access.usage.meter.estimated,
            attempt=self.spec.attempt,
            manual=self.profile.manual,
            left_out=tuple(self.collected.left_out),
        )
        return TrialOutcome(
            record, verdict.retry, playback.divergence if (playback := access.usage.playback) else None
        )

    def unavailable(self, reason: str) -> TrialOutcome:
        if self.host.stopping.is_set():
            raise Stopped
        record = TrialRecord(
            **dict(self.spec.trial),
            status="context_error",
            detail=self._plain(reason),
            context_check="failed",
            started=datetime.now(UTC),
            attempt=self.spec.attempt,
        )
        return self.save(TrialOutcome(record))

    def save(self, outcome: TrialOutcome) -> TrialOutcome:
        files = {name: self.recorder.redacted(content) for name, content in self.collected.files.items()}
        try:
            if self.recorder.failure:
                raise self.recorder.failure
            saved = self.sink.save(with_file_details(outcome.record, self.collected), files)
        except OSError as error:
            self.cell.keep()
            error.add_note(f"What {self.spec.trial.trial} wrote is kept in {self.cell.workspace}.")
            raise
        return replace(outcome, record=saved)

    def _plain(self, text: str) -> str:
        return self.recorder.redacted(text.encode(errors="replace")).decode()[:2000]

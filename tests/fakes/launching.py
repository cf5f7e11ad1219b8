"""Run one assistant in a real cell, with no engine around it."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from assistants.assistant import Ending, Launch
from assistants.registry import build_assistant
from assistants.transcript import EVENT
from contexts.attachment import Attachment
from orchestrator.sandbox.confinement import Sandbox

NO_GATEWAY = "http://gateway.invalid"


@dataclass
class Launched:
    ending: Ending | None = None
    events: list = field(default_factory=list)
    raw: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)

    def of(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def said(self):
        return "\n".join(event.text for event in self.of("message"))


def launch(kind, options=None, *, folder=Path(), stop_at=None, sandbox="auto", **given):
    """`stop_at` picks the event at which the time is up. Other keywords are fields of Launch."""
    launched, stopped = Launched(), threading.Event()
    with Sandbox.detect(sandbox).cell() as cell:

        def emit(event):
            launched.events.append(EVENT.validate_json(event.model_dump_json()))
            if stop_at and stop_at(event):
                stopped.set()
                cell.kill()

        def raw(name, data):
            launched.raw.setdefault(name, bytearray()).extend(data)

        fields = {"task": "kettle", "prompt": "Boil.", "attachment": Attachment(), "servers": ()}
        fields |= {"model": "stand-in", "gateway_url": NO_GATEWAY, "token": "token", "max_turns": 9, **given}
        assistant = build_assistant(kind, options or {}, folder)
        launched.ending = assistant.run(
            Launch(cell=cell, emit=emit, raw=raw, stopped=stopped.is_set, **fields)
        )
        for path in filter(Path.is_file, cell.workspace.rglob("*")):
            launched.files[path.relative_to(cell.workspace).as_posix()] = path.read_bytes()
    return launched


def install(folder, name, source):
    """A Python program that starts in a cell. Returns its path."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"#!/usr/bin/env python3\n{source}")
    (folder / name).chmod(0o755)
    return folder / name

"""Write a trial's transcript and raw output as they happen, with no secret in them."""

import json
import threading
import time
from collections.abc import Callable, Iterable

from assistants.transcript import Event
from orchestrator.engine.spec import Sink
from orchestrator.gateway.providers import SHORTEST_SECRET
from orchestrator.store.run_folder import TRANSCRIPT


class Recorder:
    """Never raises: an assistant would take our full disk for a fault of its own."""

    def __init__(self, sink: Sink, secrets: Iterable[str], abort: Callable[[], None]) -> None:
        self.events: list[Event] = []
        self.failure: OSError | None = None
        self._sink, self._abort = sink, abort
        self._secrets: list[bytes] = []
        self._lock = threading.Lock()
        self._began = time.monotonic()
        self.hide(*secrets)

    def hide(self, *secrets: str) -> None:
        forms = {form for s in secrets if len(s) >= SHORTEST_SECRET for form in (s, json.dumps(s)[1:-1])}
        self._secrets = sorted({*self._secrets, *(form.encode() for form in forms)}, key=len, reverse=True)

    def redacted(self, content: bytes) -> bytes:
        for secret in self._secrets:
            content = content.replace(secret, b"[redacted]")
        return content

    def start_clock(self) -> None:
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def emit(self, event: Event) -> None:
        event = event.model_copy(update={"at": self.seconds})
        self.events.append(event)
        self.append(TRANSCRIPT, event.model_dump_json().encode() + b"\n")

    def append(self, name: str, content: bytes) -> None:
        with self._lock:
            if self.failure:
                return
            try:
                self._sink.append(name, self.redacted(content))
            except OSError as error:
                self.failure = error
                threading.Thread(target=self._abort).start()

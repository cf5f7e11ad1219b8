"""Write a trial's transcript and raw output as they happen, with no secret in them."""

import threading
import time
from collections.abc import Callable, Iterable

from assistants.transcript import Event
from contexts.redaction import REDACTED, SHORTEST_SECRET, redact, spellings
from orchestrator.engine.spec import Sink
from orchestrator.store.run_folder import TRANSCRIPT


class Recorder:
    """Never raises, or a full disk would look like a crash of the assistant."""

    def __init__(self, sink: Sink, secrets: Iterable[str], abort: Callable[[], None]) -> None:
        self.events: list[Event] = []
        self.failure: OSError | None = None
        self._sink, self._abort = sink, abort
        self._secrets: tuple[str, ...] = ()
        self._spellings: list[bytes] = []
        self._held: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self.start_clock()
        self.hide(*secrets)

    def hide(self, *secrets: str) -> None:
        self._secrets += secrets
        self._spellings = [form.encode() for form in spellings(self._secrets)]

    def redacted(self, content: bytes) -> bytes:
        return redact(content, self._secrets)

    def start_clock(self, paused: Callable[[float], float] = lambda now: 0) -> None:
        """`paused` gives the seconds up to a moment that do not count."""
        self._began, self._paused = time.monotonic(), paused

    @property
    def seconds(self) -> float:
        now = time.monotonic()
        return round(now - self._began - self._paused(now), 3)

    def emit(self, event: Event) -> None:
        event = event.model_copy(update={"at": self.seconds})
        self.events.append(event)
        self.append(TRANSCRIPT, event.model_dump_json().encode() + b"\n")

    def append(self, name: str, content: bytes) -> None:
        """Bytes that may be the start of a secret wait for the next call. Empty `content` ends the file."""
        with self._lock:
            ready = self.redacted(self._held.pop(name, b"") + content)
            if held := self._start_of_secret(ready):
                ready = ready[: -len(held)]
                if content:
                    self._held[name] = held
                else:
                    ready += held if len(held) < SHORTEST_SECRET else REDACTED.encode()
            if self.failure or not ready:
                return
            try:
                self._sink.append(name, ready)
            except OSError as error:
                self.failure = error
                threading.Thread(target=self._abort).start()

    def _start_of_secret(self, content: bytes) -> bytes:
        """The longest end of `content` with which a secret begins."""
        starts = (
            secret[:length]
            for secret in self._spellings
            for length in range(1, len(secret))
            if secret[length - 1 : length] == content[-1:]
        )
        return max(filter(content.endswith, starts), key=len, default=b"")

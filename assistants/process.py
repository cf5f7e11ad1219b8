"""Run an assistant's program in the trial's sandbox, and record its output as it arrives."""

import io
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import IO, Self

from assistants.assistant import Ending, Launch
from assistants.transcript import Notice

RAW_CAP = 64 * 2**20
"""Bytes kept of each output stream, and the longest line that is read."""
_CHUNK = 2**16
_TAIL_BYTES = 2000


class Process:
    """Leaving the `with` block ends everything in the cell."""

    def __init__(
        self, launch: Launch, argv: Sequence[str], env: Mapping[str, str], output: str = "stdout.jsonl"
    ) -> None:
        self._launch, self._output = launch, output
        self._popen = launch.cell.spawn(argv, env, stdin=subprocess.PIPE)
        self._stderr = b""
        self._deadline: threading.Timer | None = None
        self._listener = threading.Thread(target=self._keep_stderr, daemon=True)
        self._listener.start()
        # The engine may have ended the cell's processes a moment before this one existed.
        if launch.stopped():
            launch.cell.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._launch.cell.kill()
        self._listener.join()
        for name in (self._output, "stderr.txt"):
            self._launch.raw(name, b"")  # writes what was held back as the possible start of a secret
        for pipe in (self._popen.stdin, self._popen.stdout, self._popen.stderr):
            with suppress(OSError):
                assert pipe
                pipe.close()

    def write(self, data: bytes) -> None:
        """A program that no longer reads shows that in how it ends, so a broken pipe is no error here."""
        assert self._popen.stdin
        with suppress(OSError, ValueError):
            self._popen.stdin.write(data)
            self._popen.stdin.flush()

    def feed(self, text: str) -> None:
        """Give the program all of its input, without waiting for it to read."""

        def feed() -> None:
            assert self._popen.stdin
            self.write(text.encode(errors="replace"))
            with suppress(OSError):
                self._popen.stdin.close()

        threading.Thread(target=feed, daemon=True).start()

    def chunks(self) -> Iterator[bytes]:
        return self._kept(self._popen.stdout, self._output)

    def lines(self) -> Iterator[bytes]:
        pending = bytearray()
        for chunk in self.chunks():
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield bytes(pending + end)
                pending.clear()
            pending += rest[: max(0, RAW_CAP - len(pending))]
        if pending:
            yield bytes(pending)

    def end_within(self, seconds: float) -> None:
        """Kill the program after this time. For one that has sent its result but may never exit."""
        if self._deadline is None:
            self._deadline = threading.Timer(seconds, self._launch.cell.kill)
            self._deadline.start()

    def wait(self) -> int:
        code = self._popen.wait()
        self._listener.join()
        return code

    @property
    def stderr_tail(self) -> str:
        """The end of its standard error."""
        # The cut may have split a secret, whose remainder would no longer be recognised and redacted.
        whole = re.sub(rb"\A\S*", b"", self._stderr) if len(self._stderr) == _TAIL_BYTES else self._stderr
        return whole.decode(errors="replace").strip()

    def crash(self) -> Ending:
        """The ending of a program that exited before its work was done."""
        code = self.wait()
        return Ending("crashed", f"exited with status {code}. {self.stderr_tail}".strip())

    def _keep_stderr(self) -> None:
        for chunk in self._kept(self._popen.stderr, "stderr.txt"):
            self._stderr = (self._stderr + chunk)[-_TAIL_BYTES:]

    def _kept(self, pipe: IO[bytes] | None, name: str) -> Iterator[bytes]:
        assert isinstance(pipe, io.BufferedReader)
        room = RAW_CAP
        while chunk := pipe.read1(_CHUNK):
            if room > 0:
                self._launch.raw(name, chunk[:room])
            if 0 <= room < len(chunk):
                self._launch.emit(Notice(text=f"{name} was cut here, at {RAW_CAP >> 20} MB."))
            room -= len(chunk)
            yield chunk

"""The `command` assistant: run any program of the user's, with the prompt on standard input."""

import codecs
from collections.abc import Iterator
from dataclasses import replace

from assistants.assistant import Ending, Launch, Profile
from assistants.delivery import context_as_text, paragraphs
from assistants.own_program import OwnProgram
from assistants.process import RAW_CAP, Process
from assistants.transcript import Message, Notice


class Command(OwnProgram):
    def profile(self) -> Profile:
        return replace(
            self.own_profile("Any program of yours, named by `run` in a study file"), reports_tools=False
        )

    def work(self, launch: Launch) -> Ending:
        with Process(launch, self.command_line(launch), self.environment(launch), "stdout.txt") as process:
            process.feed(paragraphs(context_as_text(launch), launch.prompt))
            # Code is taken from the last message, which must then be the whole reply.
            said = _output(process) if launch.attachment.can_write else ["".join(_output(process))]
            for text in said:
                if text.strip():
                    launch.emit(Message(role="assistant", text=text.removesuffix("\n")))
            ending = process.crash() if process.wait() else Ending("completed")
            if process.stderr_tail:
                launch.emit(Notice(text=process.stderr_tail))
            return ending


def _output(process: Process) -> Iterator[str]:
    """Whole lines, as many at a time as have arrived."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    pending: list[str] = []
    room = RAW_CAP
    for chunk in process.chunks():
        lines, newline, rest = decoder.decode(chunk[:room]).rpartition("\n")
        room = max(0, room - len(chunk))
        if newline:
            yield "".join([*pending, lines, newline])
            pending.clear()
        if rest:
            pending.append(rest)
    yield "".join([*pending, decoder.decode(b"", final=True)])

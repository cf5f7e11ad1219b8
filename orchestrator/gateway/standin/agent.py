"""The stand-in for a coding model: it looks the task up, and copies the best example that it was shown."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from orchestrator.gateway.models import window
from orchestrator.gateway.standin.api import plain_answer
from orchestrator.gateway.standin.browsing import browse
from orchestrator.gateway.standin.copying import best_example
from orchestrator.gateway.standin.counting import check_window, counted_reply
from orchestrator.gateway.standin.disk import Disk
from orchestrator.gateway.standin.languages import language_of
from orchestrator.gateway.standin.offered_tools import OfferedTools
from orchestrator.gateway.standin.parsed_prompt import read_briefing
from orchestrator.gateway.standin.servers import ask_servers, docs_tools
from orchestrator.gateway.standin.steps import Due, Steps
from orchestrator.gateway.wire.conversation import Conversation, Reply, Text, ToolUse
from orchestrator.spend import STAND_IN

INTRODUCTION = "I am the stand-in, a small program that copies from the docs it is shown, and not a model."
NO_EXAMPLE = "# The stand-in was shown no example for this task.\n"

ILLUSTRATION = re.compile(r"<((?:\w+[-_])?example)>.*?</\1>", re.S)
ASKS_FOR_SUMMARY = re.compile(
    r"(?i)summar\w+ (?:of )?(?:the|this|our) conversation|handoff summary|state_snapshot|anchored summary"
)
ASKS_FOR_TITLE = re.compile(r"(?i)title generator|generate (?:a|an)\b[^.\n]{0,40}\btitle")
NOTE = "The stand-in's note to itself: "


class AgentStandIn:
    def __call__(self, conversation: Conversation) -> Reply:
        check_window(conversation, window(STAND_IN))
        return counted_reply(conversation, STAND_IN, *_answer(conversation))


def _answer(conversation: Conversation) -> list[Text | ToolUse]:
    if conversation.forced_tool:
        return plain_answer(conversation)
    if conversation.output_schema is not None:
        return plain_answer(replace(conversation, tools=()))
    if not conversation.tools and ASKS_FOR_TITLE.search(conversation.system[:2000]):
        return [Text("Stand-in trial")]
    work = _Work(conversation)
    if _wants_summary(conversation):
        return [Text(work.summary())]
    try:
        return [Text(work.finish())]
    except Due as due:
        return [due.use]


def _wants_summary(conversation: Conversation) -> bool:
    if not any(turn.role == "assistant" for turn in conversation.turns):
        return False
    latest = next((turn.parts for turn in reversed(conversation.turns) if turn.role == "user"), ())
    openings = [part.text[:1000] for part in latest if isinstance(part, Text) and NOTE not in part.text]
    # A skill arrives as a user's text too, and its index may speak of summaries.
    return any(ASKS_FOR_SUMMARY.search(text) and "](" not in text for text in openings)


class _Work:
    def __init__(self, conversation: Conversation) -> None:
        self.briefing = read_briefing(conversation)
        self.toolbox = OfferedTools(conversation.tools if conversation.tool_choice != "none" else ())
        self.steps = Steps(conversation)
        self.note = _note_in(conversation)

    def finish(self) -> str:
        """The final message. Raises Due while a call is still to be made."""
        file, code = self.note.get("file", self.briefing.file), self.note.get("code") or self._look_up()
        source = (
            "It holds no example, as I was shown none."
            if code == NO_EXAMPLE
            else "It is copied from the docs."
        )
        language = language_of(file)
        if code == NO_EXAMPLE:
            code = language.comment.format(NO_EXAMPLE.strip("# \n"))
        if self.note.get("written") or self._write(file, code):
            return f"{INTRODUCTION} I wrote `{file}`. {source}"
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{INTRODUCTION} Here is `{file}`. {source}\n\n{fence}{language.name}\n{code}{fence}"

    def summary(self) -> str:
        """All that is needed to go on once the assistant has put this in place of the conversation."""
        file = self.note.get("file", self.briefing.file)
        calls = [(json.dumps(use.arguments), output) for use, output in self.steps.history]
        written = self.note.get("written") or any(
            file in said and not output.is_error for said, output in calls[-1:]
        )
        code = self.note.get("code") or self._example([output.text for _, output in calls])
        note = {"file": file, "code": code, "written": "yes" if written else ""}
        return f"<summary>\n{INTRODUCTION}\n{NOTE}{json.dumps(note)}\n</summary>"

    def _look_up(self) -> str:
        shown = Disk(self.briefing, self.toolbox, self.steps).look_up()
        shown += ask_servers(docs_tools(self.toolbox.tools, self.briefing), self.briefing, self.steps)
        return self._example(shown + browse(self.briefing, self.toolbox, self.steps))

    def _example(self, shown: list[str]) -> str:
        standing = [
            ILLUSTRATION.sub("", text) if "example>" in text else text for text in self.briefing.standing
        ]
        return best_example(self.briefing.query, [*shown, *standing], self.briefing.file) or NO_EXAMPLE

    def _write(self, file: str, code: str) -> bool:
        path = self.briefing.absolute(file)
        for call in self.toolbox.writes(path, code):
            if not self.steps.take(call).is_error:
                return True
            # Assistants refuse to replace a file that was not read first.
            if reading := self.toolbox.read(path, 1, 2000):
                self.steps.take(reading)
                if not self.steps.take(call).is_error:
                    return True
        return False


def _note_in(conversation: Conversation) -> dict[str, str]:
    for turn in reversed(conversation.turns):
        if NOTE in turn.text:
            with suppress(ValueError, TypeError):
                return dict(json.JSONDecoder().raw_decode(turn.text.rpartition(NOTE)[2])[0])
    return {}

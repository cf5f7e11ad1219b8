"""Lets a plan be written as straight code, though the stand-in remembers nothing between requests.

The plan runs from its start on every request. A step that the conversation already holds returns that
step's result, and the first one that it does not hold becomes the reply.
"""

from dataclasses import dataclass, replace
from typing import Any

from orchestrator.gateway.wire.conversation import Conversation, Text, ToolOutput, ToolUse


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any]


class Due(Exception):
    """The plan cannot go on before the assistant has made this call."""

    def __init__(self, use: ToolUse) -> None:
        super().__init__(use.name)
        self.use = use


class Steps:
    def __init__(self, conversation: Conversation) -> None:
        self.history = _history(conversation)
        self._taken = 0

    def take(self, call: Call) -> ToolOutput:
        # By position, not by content: a plan then ends even if an assistant rewrites earlier results.
        self._taken += 1
        if self._taken > len(self.history):
            raise Due(self.next_use(call))
        return self.history[self._taken - 1][1]

    def next_use(self, call: Call) -> ToolUse:
        return ToolUse(f"call_standin_{len(self.history) + 1}", call.name, call.arguments)


def _history(conversation: Conversation) -> list[tuple[ToolUse, ToolOutput]]:
    """Each call with its result, and with any text that followed it, which is how a skill can arrive."""
    history: list[tuple[ToolUse, ToolOutput]] = []
    for turn in conversation.turns:
        for part in turn.parts:
            if isinstance(part, ToolUse):
                history.append((part, ToolOutput(part.id, "")))
            elif history and turn.role != "assistant" and isinstance(part, ToolOutput | Text):
                use, output = history[-1]
                failed = output.is_error or (isinstance(part, ToolOutput) and part.is_error)
                text = f"{output.text}\n\n{part.text}" if output.text else part.text
                history[-1] = use, replace(output, text=text, is_error=failed)
    return history

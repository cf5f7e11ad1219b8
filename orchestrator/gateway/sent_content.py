"""What an assistant's requests showed the model, kept for the context check."""

from orchestrator.gateway.turn_position import TurnPosition, new_turns
from orchestrator.gateway.wire.conversation import Conversation, Text, ToolOffer, ToolOutput, ToolUse


class SentContent:
    def __init__(self) -> None:
        self.texts: dict[str, None] = {}
        """System prompts and messages, each once, in order."""
        self.tools: dict[str, ToolOffer] = {}
        self.results: list[tuple[ToolUse, ToolOutput]] = []
        self._positions: set[TurnPosition] = set()

    def add(self, conversation: Conversation, position: TurnPosition) -> None:
        self.tools.update({tool.name: tool for tool in conversation.tools})
        # A system prompt may hold a counter beside its stuffed text, so one copy a turn would add up.
        first = not any(known.conversation == position.conversation for known in self._positions)
        if first:
            self.texts[conversation.system] = None
        self._positions.add(position)
        calls: list[ToolUse] = []
        for turn in conversation.turns if first else new_turns(conversation):
            for part in turn.parts:
                if isinstance(part, Text) and turn.role != "assistant":
                    self.texts[part.text] = None
                elif isinstance(part, ToolUse):
                    calls.append(part)
                elif isinstance(part, ToolOutput):
                    self._pair(calls, part)

    def _pair(self, calls: list[ToolUse], output: ToolOutput) -> None:
        """Gemini's calls may share an id, and are then answered in order."""
        call = next((call for call in calls if call.id == output.id), None)
        if call is None:
            self.texts[output.text] = None
            return
        calls.remove(call)
        if (call, output) not in self.results:
            self.results.append((call, output))

"""What an assistant's requests showed the model, kept for the context check."""

from orchestrator.gateway.place import Place, news
from orchestrator.gateway.wire.conversation import Conversation, Text, ToolOffer, ToolOutput, ToolUse


class Seen:
    def __init__(self) -> None:
        self.texts: dict[str, None] = {}
        """System prompts and messages, each once, in order."""
        self.tools: dict[str, ToolOffer] = {}
        self.results: list[tuple[ToolUse, ToolOutput]] = []
        self._places: set[Place] = set()

    def add(self, conversation: Conversation, place: Place) -> None:
        self.tools.update({tool.name: tool for tool in conversation.tools})
        # A system prompt may hold a counter beside its stuffed text, so one copy a turn would add up.
        first = not any(known.conversation == place.conversation for known in self._places)
        if first:
            self.texts[conversation.system] = None
        self._places.add(place)
        calls: list[ToolUse] = []
        for turn in conversation.turns if first else news(conversation):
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

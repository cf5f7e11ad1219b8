"""The stand-in for the API that generated scripts call."""

import json
import re
import zlib
from dataclasses import dataclass
from datetime import date
from functools import partial

from orchestrator.gateway.standin.counting import counted_reply
from orchestrator.gateway.standin.filling import Filler
from orchestrator.gateway.standin.forms import brief_form, json_form, labelled_form
from orchestrator.gateway.standin.rules import check_request
from orchestrator.gateway.standin.words import ranked
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Rejected,
    Reply,
    Text,
    ToolOffer,
    ToolOutput,
    ToolUse,
)
from orchestrator.gateway.wire.json_codec import WRONG_SHAPE

SIGNATURE = "of the stand-in model"
SIGNS = {
    "add sum": r"\bplus\b|\d ?\+ ?\d",
    "subtract": r"\bminus\b|\d - \d",
    "multiply": r"\btimes\b|\d ?[*×] ?\d",
    "divide": r"\d ?[/÷] ?\d",
}
SUM = re.compile(r"\d+(?:\.\d+)?(?: ?(?:[-+*/]|plus|minus|times) ?\d+(?:\.\d+)?)+")


@dataclass(frozen=True)
class ApiStandIn:
    as_of: date | None = None
    """The day whose models exist. Default: today."""

    def __call__(self, conversation: Conversation) -> Reply:
        self.check(conversation)
        return self.answer(conversation)

    def check(self, conversation: Conversation) -> None:
        """Raises Rejected where the real API would."""
        try:
            check_request(conversation, self.as_of or date.today())
        except WRONG_SHAPE as problem:
            raise Rejected(400, f"The request is not of this API's shape: {problem}") from None

    def answer(self, conversation: Conversation) -> Reply:
        return counted_reply(conversation, conversation.model, *plain_answer(conversation))


def plain_answer(conversation: Conversation) -> list[Text | ToolUse]:
    """A call if one is due, or else text in the form that the request asks for."""
    asked = next(
        (turn.text for turn in reversed(conversation.turns) if turn.role == "user" and turn.text), ""
    )
    tool = _tool_to_call(conversation, asked)
    try:
        if tool is None:
            return [Text(_text(conversation, asked))]
        call = _call(conversation, tool, asked)
    except WRONG_SHAPE as problem:
        raise Rejected(400, f"The JSON schema is invalid: {problem}") from None
    # Claude says something before a call that it was free not to make, so `content` is then a list of both.
    # With an output format, its reader would take those words for the JSON.
    is_free = conversation.tool_choice == "auto" and conversation.output_schema is None
    speaks = conversation.api == "anthropic" and is_free
    return [Text(f"I will use {tool.name}."), call] if speaks else [call]


def _tool_to_call(conversation: Conversation, asked: str) -> ToolOffer | None:
    tools = {tool.name: tool for tool in conversation.tools if not tool.hosted}
    if conversation.forced_tool in tools:
        return tools[conversation.forced_tool]
    if not tools or conversation.tool_choice == "none":
        return None
    called = {part.name for turn in conversation.turns for part in turn.parts if isinstance(part, ToolUse)}
    if conversation.tool_choice == "auto" and (called or _has_spoken(conversation)):
        return None
    signs = " ".join(meaning for meaning, sign in SIGNS.items() if re.search(sign, asked))
    best = ranked(
        f"{asked} {signs}", {name: f"{name} {name} {tool.description}" for name, tool in tools.items()}
    )
    if called:
        # A loop that forces a call each round ends only through the tool that takes the final answer.
        best = ranked("final answer response result output finish done", {name: name for name in best[::-1]})
    return tools[min(best, key=lambda name: name in called)]


def _has_spoken(conversation: Conversation) -> bool:
    """Whether a model has had its say on the latest request, though the script kept no call of it."""
    return bool(conversation.turns) and (
        conversation.turns[-1].role == "assistant"
        or any(isinstance(part, ToolOutput) for part in conversation.turns[-1].parts)
    )


def _call(conversation: Conversation, tool: ToolOffer, asked: str) -> ToolUse:
    forced = conversation.tool_choice == "any"
    text = _prose(conversation) if forced else _argument(asked)
    schema = {"type": "object"} | tool.schema
    arguments = Filler(schema, asked, text, optional=forced, satisfied=_sees_own_text(conversation)).fill()
    prefix = "toolu" if conversation.api == "anthropic" else "call"
    return ToolUse(f"{prefix}_{len(conversation.turns):03d}{_digest(conversation)}", tool.name, arguments)


def _argument(asked: str) -> str:
    """A tool that takes a string is given the request, or just the sum in it, as a calculator needs."""
    if found := SUM.search(asked):
        return found[0].replace("plus", "+").replace("minus", "-").replace("times", "*")
    return " ".join(asked.split())[:200] or "example"


def _text(conversation: Conversation, asked: str) -> str:
    request = f"{conversation.system}\n{asked}"
    prose = _prose(conversation)
    fill = partial(Filler, request=asked, text=prose, satisfied=_sees_own_text(conversation))
    schema = conversation.output_schema
    if schema in (None, {"type": "object"}):
        schema = json_form(request, wanted=schema is not None) or schema
    if schema is not None:
        return json.dumps(fill(schema).fill())
    if form := labelled_form(request):
        values, blanks = fill(form).fill(), form["properties"]
        return "\n".join(f"{label} {values[label]}{blanks[label].get('suffix', '')}" for label in blanks)
    brief = brief_form(request)
    return str(fill(brief).fill()) if brief else prose


def _prose(conversation: Conversation) -> str:
    """It differs with the request but repeats none of it, which could set off a script's keyword tests."""
    latest = conversation.turns[-1].parts if conversation.turns else ()
    results = [part.text[:200] for part in latest if isinstance(part, ToolOutput)]
    text = f"This is reply {int(_digest(conversation), 16) % 10**6} {SIGNATURE}."
    return f"The result is {', '.join(results)}. {text}" if results else text


def _sees_own_text(conversation: Conversation) -> bool:
    """A real model is content with a revision sooner or later. This one is with its first."""
    return SIGNATURE in conversation.system or any(SIGNATURE in turn.text for turn in conversation.turns)


def _digest(conversation: Conversation) -> str:
    return f"{zlib.crc32(ascii((conversation.system, conversation.turns)).encode()):08x}"

"""The stand-in for the API that generated scripts call."""

import json
import re
import zlib
from dataclasses import dataclass
from datetime import date
from typing import Any

from orchestrator.gateway.standin.counting import counted_reply
from orchestrator.gateway.standin.filling import Filler, choose, options_in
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
from orchestrator.gateway.wire.endpoint import WRONG_SHAPE

ASKS_BRIEFLY = re.compile(
    r"(?i)\b(?:(?:respond|reply|answer|return|output)\b[^.\n]{0,30}\b(?:only|just|exactly|either|one of)|"
    r"only (?:respond|reply|answer|return|output)|(?:one|single)[ -]word|classify|categori[sz]e|"
    r"(?:respond|reply|answer)(?: with)?(?=:? ['\"`]))"
)
ASKS_FOR_NUMBER = re.compile(r"(?i)\b(?:number|integer|score|rating|digit)\b")
SCALE = re.compile(r"\b(\d{1,3}) ?(?:-|to|and) ?(\d{1,3})\b")
ASKS_FOR_JSON = re.compile(r"(?i)\b(?:respond|reply|answer|return|output|format)[^.\n]{0,60}\bjson\b")
JSON_FIELD = re.compile(r'"(\w+)"\s*:\s*((?:(?!"\w+"\s*:)[^\n}])*)')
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
    request = f"{conversation.system}\n{asked}"
    tool = _tool_to_call(conversation, asked)
    try:
        if tool is None:
            return [Text(_text(conversation, asked, request))]
        call = _call(conversation, tool, asked)
    except WRONG_SHAPE as problem:
        raise Rejected(400, f"The JSON schema is invalid: {problem}") from None
    # Claude says something before a call that it was free not to make, so `content` is then a list of both.
    speaks = conversation.api == "anthropic" and conversation.tool_choice == "auto"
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
    arguments = Filler(schema, asked, text, optional=forced).fill()
    prefix = "toolu" if conversation.api == "anthropic" else "call"
    return ToolUse(f"{prefix}_{len(conversation.turns):03d}{_digest(conversation)}", tool.name, arguments)


def _argument(asked: str) -> str:
    """A tool that takes a string is given the request, or just the sum in it, as a calculator needs."""
    if found := SUM.search(asked):
        return found[0].replace("plus", "+").replace("minus", "-").replace("times", "*")
    return " ".join(asked.split())[:200] or "example"


def _text(conversation: Conversation, asked: str, request: str) -> str:
    prose = _prose(conversation)
    schema = conversation.output_schema
    if schema == {"type": "object"} or (schema is None and ASKS_FOR_JSON.search(request)):
        schema = _schema_in(request) or schema
    if schema is not None:
        return json.dumps(Filler(schema, asked, prose).fill())
    return _brief_answer(asked, request) or prose


def _prose(conversation: Conversation) -> str:
    """It differs with the request, and repeats none of it, so that no keyword test of a script is set off."""
    latest = conversation.turns[-1].parts if conversation.turns else ()
    results = [part.text[:200] for part in latest if isinstance(part, ToolOutput)]
    text = f"This is reply {int(_digest(conversation), 16) % 10**6} of the stand-in model."
    return f"The result is {', '.join(results)}. {text}" if results else text


def _brief_answer(asked: str, request: str) -> str | None:
    """The one word or number that a prompt such as "Reply with only 'a' or 'b'" wants."""
    demand = ASKS_BRIEFLY.search(request)
    if demand is None:
        return None
    sentence = request[demand.start() :][:400].split("\n\n")[0]
    if ASKS_FOR_NUMBER.search(sentence.split(".")[0]):
        scale = SCALE.search(request)
        return str((int(scale[1]) + int(scale[2])) // 2) if scale else "1"
    options = options_in(sentence) or options_in(request[:4000]) or re.findall(r"(?m)^\s*[-*] (\w+)", request)
    return str(choose(options, asked)) if options else None


def _schema_in(request: str) -> dict[str, Any] | None:
    """The shape that a prompt spells out, as a JSON schema or as a sample object."""
    for opening in reversed(
        list(re.finditer(r'\{\s*"(?:properties|\$defs|description|type|title)"', request))
    ):
        try:
            value, end = json.JSONDecoder().raw_decode(request, opening.start())
        except ValueError:
            continue
        if "properties" in value and not request[end:].lstrip().startswith((",", "}")):
            return dict(value)
    fields = {name: _sample_schema(sample) for name, sample in JSON_FIELD.findall(request)}
    return {"type": "object", "properties": fields} if fields else None


def _sample_schema(sample: str) -> dict[str, Any]:
    if sample.startswith("["):
        return {"type": "array"}
    if re.match(r"(?i)<?(?:true|false|bool)", sample):
        return {"type": "boolean"}
    if re.match(r"(?i)<?(?:\d|int|float|number)", sample):
        return {"type": "integer"}
    if re.match(r'"\w+(?: ?[|/] ?\w+)+"', sample):
        return {"enum": re.findall(r"\w+", sample)}
    return {"type": "string", "description": sample}


def _digest(conversation: Conversation) -> str:
    return f"{zlib.crc32(ascii((conversation.system, conversation.turns)).encode()):08x}"

"""The form that a prompt asks for in words, as a JSON schema, since a script will parse the reply."""

import json
import re
from typing import Any

from orchestrator.gateway.standin.filling import SCALE, options_in

Schema = dict[str, Any]

ANSWER = "respond|reply|answer|return|output"
ASKS_BRIEFLY = re.compile(
    rf"(?i)\b(?:(?:{ANSWER})\b[^.\n]{{0,30}}\b(?:only|just|exactly|either|one of)\b|"
    rf"(?:only|just) (?:{ANSWER})|"
    rf"(?:one|single)[ -]word|single (?:integer|number)|classify|categori[sz]e|"
    rf"(?:{ANSWER})(?: with)?(?=:? (?:['\"`]|yes or no)))"
)
ASKS_FOR_NUMBER = re.compile(r"(?i)\b(?:number|numeric|integer|score|rating|digit)\b")
ASKS_FOR_JSON = re.compile(rf"(?i)\b(?:{ANSWER}|response|format|provide)[^.\n]{{0,60}}\bjson\b")
SCHEMA_START = re.compile(r'\{\s*"(?:properties|\$defs|description|type|title)"')
JSON_FIELD = re.compile(r'"(\w+)"\s*:\s*((?:(?!"\w+"\s*:)[^\n}])*)')
LISTED_FIELD = re.compile(r"""(?m)^[ \t]*(?:[-*]|\d\.) +[`'"*]*(\w+)[`'"*]* *[:(] *(.*)""")
QUOTED_FIELD = re.compile(r"""['"`](\w+)['"`] *\(?([^'"`\n]*)""")
LABELLED_BLANK = re.compile(r"^[ \t]*([A-Z][\w ]{1,24}): *[\[<](.{1,200})[\]>][ \t]*$", re.M)
LABELLED_MARK = re.compile(
    r"((?:\*\*)?\b[A-Z]\w{1,24}(?: [A-Z]\w{1,24}| score| rating)?(?:\*\*)?:(?:\*\*)?) *"
    r"(?:[NXYnxy#?]{1,2}(?:\.[NXYnxy])?|_+|\d{1,2}-\d{1,3}|[\[<{(][^\n:]{1,30}?[\]>})])"
    r"( ?/ ?| out of )([1-9]\d{0,2})\b"
)


def json_form(request: str, wanted: bool) -> Schema | None:
    """JSON that is spelt out as a schema or a sample. `wanted`: the request's options ask for JSON."""
    if not (wanted or ASKS_FOR_JSON.search(request)):
        return None
    for opening in reversed(list(SCHEMA_START.finditer(request))):
        try:
            value, end = json.JSONDecoder().raw_decode(request, opening.start())
        except ValueError:
            continue
        if "properties" in value and not request[end:].lstrip().startswith((",", "}")):
            return dict(value)
    described = request[request.lower().find("json") :]
    return _object(
        JSON_FIELD.findall(request) or LISTED_FIELD.findall(described) or QUOTED_FIELD.findall(described)
    )


def labelled_form(request: str) -> Schema | None:
    """Lines to fill in, such as `Score: [1-10]` or `Overall: N/10`.

    A property is named by the text before its blank, and its `suffix` is the text after it.
    """
    lines: dict[int, tuple[str, Schema]] = {}
    for mark in LABELLED_MARK.finditer(request):
        number = {"type": "integer", "minimum": 0, "maximum": int(mark[3]), "suffix": mark[2] + mark[3]}
        lines[mark.start()] = mark[1], number
    if lines or re.search(f"(?i)format|{ANSWER}", request):
        for blank in LABELLED_BLANK.finditer(request):
            lines.setdefault(blank.start(1), (f"{blank[1]}:", _like(blank[2])))
    return {"type": "object", "properties": dict(lines[at] for at in sorted(lines))} if lines else None


def brief_form(request: str) -> Schema | None:
    """The one word or number that a prompt such as "Reply with only 'a' or 'b'" wants."""
    demand = ASKS_BRIEFLY.search(request)
    if demand is None:
        return None
    passage = request[demand.start() :][:400].split("\n\n")[0]
    sentence = re.split(r"[.\n]", passage)[0]
    if ASKS_FOR_NUMBER.search(sentence):
        scale = SCALE.search(request)
        return {"type": "integer", "description": scale[0] if scale else ""}
    if "yes or no" in sentence.lower():
        return {"enum": ["yes", "no"]}
    options = options_in(passage)
    # "Return only the joke" wants prose, whatever lists the rest of the prompt holds.
    if not options and re.search(r"(?i)word|categor|class|label|name|type|one of|following", sentence):
        options = options_in(request[:4000]) or re.findall(r"(?m)^\s*(?:[-*]|\d\.) \W*(\w+)", request)
    return {"enum": options} if options else None


def _object(samples: list[tuple[str, str]]) -> Schema | None:
    fields = {name: _like(sample) for name, sample in samples}
    return {"type": "object", "properties": fields} if fields else None


def _like(sample: str) -> Schema:
    if sample.startswith("["):
        return {"type": "array"}
    if re.match(r"(?i)<?(?:true|false|bool)", sample):
        return {"type": "boolean"}
    if re.match(r"(?i)<?(?:\d|int|float|number)", sample) or SCALE.search(sample):
        return {"type": "integer", "description": sample}
    if re.fullmatch(r'"?\w+(?:(?: ?[|/] ?| or )\w+)+"?,?\s*', sample):
        return {"enum": re.findall(r"\b(?!or\b)\w+", sample)}
    return {"type": "string", "description": sample}

"""A value that fits a JSON schema, with its choices and numbers taken from the request where it has them."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from orchestrator.gateway.standin.words import words

NUMBER = re.compile(r"(?<![\w.])-?\d{1,15}(?:\.\d{1,15})?")
QUOTED = re.compile(r"""['"`]([A-Za-z][\w -]{0,30})['"`]""")
LISTED = re.compile(r"\b\w+(?:, \w+)*,? or \w+\b(?=\s*(?:[.):\n]|$))")
NAMES_CHOICES = re.compile(r"(?i)(?:\bone of|\beither|:|\()\W*$")
SCALE = re.compile(r"\b(\d{1,3}) ?(?:-|to|and) ?(\d{1,3})\b")
STATED_BOUND = re.compile(r"\b((?:exclusiveM|m)(?:in|ax)(?:imum|Length|Items)|multipleOf): (-?\d+(?:\.\d+)?)")
APPROVING = re.compile(
    r"(?i)_*(?:good|great|excellent|funny|yes|true|ok|pass(?:ed)?|accept\w*|approved?|relevant|correct|"
    r"finish(?:ed)?|done|end|complete[d]?)_*"
)
WANTS_MORE = re.compile(r"(?i)need|continue|retry|revis|poor|bad|hand_?off|transfer")
MAX_DEPTH = 6
FORMATS = {
    "date": "2025-01-15",
    "date-time": "2025-01-15T12:00:00Z",
    "time": "12:00:00",
    "duration": "P1D",
    "email": "someone@example.com",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "ipv4": "192.0.2.1",
}


def choose(options: list[Any], request: str, satisfied: bool = False) -> Any:
    """The option that the request names most often, or else the first.

    A prompt often lists every option and then quotes what a user asked for, which names one again.
    """
    approving = [option for option in options if APPROVING.fullmatch(str(option))]
    if satisfied and approving:
        return approving[0]
    said = words(request)

    def mentions(option: Any) -> float:
        stems = words(option) if isinstance(option, str) else {}
        return sum(said[stem] for stem in stems) / len(stems) if stems else 0

    return max((option for option in options if option is not None), key=mentions, default=None)


def options_in(text: str) -> list[str]:
    """The choices that a sentence offers: `'a' or 'b'`, or `one of: a, b or c`."""
    quoted = list(dict.fromkeys(QUOTED.findall(text)))
    if len(quoted) > 1:
        return quoted
    for listed in LISTED.finditer(text):
        if "," in listed[0] or NAMES_CHOICES.search(text[: listed.start()]):
            return re.split(r",? or |, ", listed[0])
    return []


@dataclass
class Filler:
    root: dict[str, Any]
    request: str
    text: str
    """What a string says when nothing constrains it."""
    optional: bool = True
    """Whether to fill properties that are not required."""
    satisfied: bool = False
    """Whether a verdict is to approve, so that a loop which waits for approval ends."""
    numbers: list[float] = field(init=False)

    def __post_init__(self) -> None:
        self.numbers = [float(number) for number in NUMBER.findall(self.request)]

    def fill(self) -> Any:
        return self._value(self.root, 0)

    def _value(self, schema: Any, depth: int, position: int = 0, name: str = "") -> Any:
        schema = _with_stated_bounds(self._resolve(schema, depth))
        if "const" in schema:
            return schema["const"]
        if options := schema.get("enum"):
            first = options.index(choose(options, self.request, self.satisfied))
            return options[(first + position) % len(options)]
        if depth > 4 * MAX_DEPTH:
            return None
        match _type(schema):
            case "object":
                return self._object(schema, depth)
            case "array":
                return self._array(schema, depth)
            case "integer" | "number" as kind:
                return self._number(schema, whole=kind == "integer", position=position)
            case "boolean":
                return not (self.satisfied and WANTS_MORE.search(name))
            case "null":
                return None
        return self._string(schema, position)

    def _resolve(self, schema: Any, depth: int) -> dict[str, Any]:
        """One plain schema, with its references followed and its alternatives settled."""
        plain = dict(schema) if isinstance(schema, dict) else {}
        for _ in range(4 * MAX_DEPTH):
            if "$ref" in plain:
                parts = [self._target(plain.pop("$ref"))]
            elif "allOf" in plain:
                parts = plain.pop("allOf")
            elif alternatives := plain.pop("anyOf", None) or plain.pop("oneOf", None):
                parts = [self._alternative(alternatives, depth)]
            else:
                break
            for part in parts:
                plain = _merged(plain, part)
        return plain

    def _target(self, reference: str) -> Any:
        target: Any = self.root
        for step in reference.split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~")
            target = target[int(step)] if isinstance(target, list) else target.get(step, {})
        return target

    def _alternative(self, alternatives: list[Any], depth: int) -> Any:
        options = [option for option in alternatives if isinstance(option, dict)] or [{}]
        if all("const" in option for option in options):
            return {"enum": [option["const"] for option in options]}
        if depth >= MAX_DEPTH:
            # Only an alternative that holds nothing further ends a recursive schema.
            return min(options, key=lambda option: "$ref" in option or _type(option) == "object")
        return min(options, key=lambda option: _type(option) == "null")

    def _object(self, schema: dict[str, Any], depth: int) -> dict[str, Any]:
        properties, required = schema.get("properties") or {}, schema.get("required") or []
        names = [*properties, *required] if self.optional and depth < MAX_DEPTH else required
        names, others = list(dict.fromkeys(names)), schema.get("additionalProperties")
        names += [f"key{n + 1}" for n in range(len(names), min(int(schema.get("minProperties", 0)), 100))]
        return {name: self._value(properties.get(name, others), depth + 1, name=name) for name in names}

    def _array(self, schema: dict[str, Any], depth: int) -> list[Any]:
        items = schema.get("items")
        fixed = schema.get("prefixItems") or (items if isinstance(items, list) else [])
        usual = len(fixed) or (0 if depth >= MAX_DEPTH else 1)
        if not fixed and _type(self._resolve(items, depth)) in ("integer", "number"):
            usual = max(usual, min(len(self.numbers), 8))
        count = min(max(usual, int(schema.get("minItems", 0))), int(schema.get("maxItems", 1000)))
        schemas = [*fixed, *[items] * count][:count]
        return [self._value(item, depth + 1, position) for position, item in enumerate(schemas)]

    def _number(self, schema: dict[str, Any], whole: bool, position: int) -> float:
        step = schema.get("multipleOf") or (1 if whole else None)
        low = max(schema.get("minimum", -math.inf), schema.get("exclusiveMinimum", -math.inf))
        high = min(schema.get("maximum", math.inf), schema.get("exclusiveMaximum", math.inf))
        excluded = (schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum"))
        # Bounds make it a rating, not an operand. A middling one keeps a script's loop at work.
        middle = high if self.satisfied and math.isfinite(low) else (low + high) / 2 + position
        wanted = middle if math.isfinite(middle) else self.numbers.pop(0) if self.numbers else 1 + position
        for value in (wanted, low, low + (step or 1), high, high - (step or 1), (low + high) / 2):
            if math.isfinite(value):
                value = round(value / step) * step if step else value
                if low <= value <= high and value not in excluded:
                    return int(value) if value == int(value) else value
        return 1

    def _string(self, schema: dict[str, Any], position: int) -> str:
        if schema.get("format") in FORMATS:
            return FORMATS[schema["format"]]
        options = options_in(str(schema.get("description", "")))
        text = choose(options, self.request, self.satisfied) if options else self.text
        if "pattern" in schema:
            return _matching(schema["pattern"], text, self.request)
        text = f"{position + 1}. {text}" if position else text
        return text.ljust(int(schema.get("minLength", 0)), ".")[: int(schema.get("maxLength", 10**6))]


def _type(schema: dict[str, Any]) -> str:
    kind = schema.get("type") or (
        "object" if "properties" in schema else "array" if "items" in schema else "string"
    )
    if isinstance(kind, list):
        kind = min(kind, key=lambda name: name == "null")
    # Gemini writes types in capitals.
    return str(kind).lower()


def _with_stated_bounds(schema: dict[str, Any]) -> dict[str, Any]:
    """Anthropic's SDK moves bounds into the description, and people write a scale there."""
    description = str(schema.get("description", ""))
    stated = {name: float(value) for name, value in STATED_BOUND.findall(description)}
    scale = SCALE.search(description)
    if scale and int(scale[1]) < int(scale[2]) and not {"minimum", "maximum"} & (stated | schema).keys():
        stated |= {"minimum": int(scale[1]), "maximum": int(scale[2])}
    return stated | schema


def _merged(schema: dict[str, Any], part: Any) -> dict[str, Any]:
    if not isinstance(part, dict):
        return schema
    merged = part | schema
    if "properties" in merged:
        merged["properties"] = part.get("properties", {}) | schema.get("properties", {})
    merged["required"] = [*part.get("required", ()), *schema.get("required", ())]
    return merged


def _matching(pattern: str, text: str, request: str) -> str:
    """Covers the patterns that scripts use: a few alternatives, or a fixed shape of digits and letters."""
    shape = re.sub(r"\\d", "[1]", pattern.strip("^$")).replace(r"\w", "[a]")
    shape = re.sub(r"\[(.)[^\]]*\](?:\{(\d+)[,\d]*\}|[+*?])?", lambda run: run[1] * int(run[2] or 1), shape)
    candidates = [text, shape.replace("\\", ""), *re.findall(r"[\w -]+", pattern), *FORMATS.values()]
    try:
        fitting = [candidate for candidate in candidates if re.fullmatch(pattern, candidate)]
    except re.error:
        return text
    return str(choose(fitting, request) or text)

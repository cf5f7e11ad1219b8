"""Put small faults into TypeScript or JavaScript code, one at a time."""

from collections.abc import Iterator

from tree_sitter import Node

from contexts.syntax import parse_javascript, text_of, walk
from orchestrator.ecosystems.ecosystem import DROPPED_ARGUMENT, Mutation

_OPPOSITE = {"true": "false", "false": "true", "===": "!==", "!==": "===", "&&": "||"}


def mutations(code: str) -> Iterator[Mutation]:
    source, tree = code.encode(errors="replace"), parse_javascript(code)
    if tree.has_error:
        return

    def change(kind: str, start: int, end: int, new: str) -> Mutation:
        subject, changed = source[start:end].decode(), source[:start] + new.encode() + source[end:]
        return Mutation(source.count(b"\n", 0, start) + 1, kind, subject.strip(", \n"), changed.decode)

    calls = [(call, name) for call in walk(tree, "call_expression") if (name := _called_name(call))]
    for call, name in calls:
        listed = call.children[-1]
        arguments = [one for one in listed.named_children if one.type != "comment"]
        texts = [text_of(one) for one in arguments]
        if arguments:
            start = arguments[-2].end_byte if arguments[1:] else arguments[0].start_byte
            yield change(DROPPED_ARGUMENT, start, listed.end_byte - 1, "")
        if len(texts) > 1 and texts[0] != texts[1]:
            yield change(
                "moved the argument",
                arguments[0].start_byte,
                arguments[1].end_byte,
                f"{texts[1]}, {texts[0]}",
            )
        if receiver := call.children[0].child_by_field_name("object"):
            yield change("skipped the call", receiver.end_byte, call.end_byte, "")
        elif arguments:
            yield change("skipped the call", call.start_byte, call.end_byte, f"({texts[0]})")
        if other := next((text_of(one) for _, one in calls if one.text != name.text), None):
            yield change("swapped the call", name.start_byte, name.end_byte, other)
    for node in walk(tree, "number", *_OPPOSITE):
        text = text_of(node)
        if text in _OPPOSITE or text.isdecimal():
            new = _OPPOSITE.get(text) or str(int(text) * 2 + 7)
            yield change("changed the value", node.start_byte, node.end_byte, new)


def _called_name(call: Node) -> Node | None:
    name = call.children[0].child_by_field_name("property") or call.children[0]
    return name if name.type.endswith("identifier") and call.children[-1].type == "arguments" else None

"""Take every use of one feature out of TypeScript or JavaScript, in the ways that may leave it running."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from contexts.syntax import parse_javascript, text_of, walk

_Edit = tuple[Node, str] | None
"""A node and the code that replaces it."""


def without_feature(text: str, name: str, keyword: str) -> Iterator[str]:
    """Yield versions of the file without calls of `name`, or with a `keyword`, without that option."""
    imported = walk(parse_javascript(text), "import_specifier")
    names = {name, *(text_of(one.children[-1]) for one in imported if text_of(one.children[0]) == name)}

    def option(call: Node) -> _Edit:
        objects = (one for one in _arguments(call) if one.type == "object")
        entries = (entry for one in objects for entry in one.named_children)
        return next(((e, "...{}") for e in entries if text_of((e.children or [e])[0]) == keyword), None)

    for way in [option] if keyword else [_argument, _receiver, _whole]:
        changed = text
        while (again := _edited_once(changed, names, way)) != changed:
            changed = again
        if changed != text:
            yield changed


def _edited_once(text: str, names: set[str], way: Callable[[Node], _Edit]) -> str:
    for call in walk(parse_javascript(text), "call_expression", "new_expression"):
        if text_of(_callee(call)).rpartition(".")[2] in names and (edit := way(call)):
            source, (node, new) = text.encode(), edit
            return (source[: node.start_byte] + new.encode() + source[node.end_byte :]).decode()
    return text


def _callee(call: Node) -> Node | None:
    return call.child_by_field_name("function") or call.child_by_field_name("constructor")


def _arguments(call: Node) -> list[Node]:
    return given.named_children if (given := call.child_by_field_name("arguments")) else []


def _argument(call: Node) -> _Edit:
    """`f(a)` becomes `(a)`."""
    return next(((call, f"({text_of(first)})") for first in _arguments(call)), None)


def _receiver(call: Node) -> _Edit:
    """`a.f(b)` becomes `a`."""
    receiver = (callee := _callee(call)) and callee.child_by_field_name("object")
    return (call, text_of(receiver)) if receiver else None


def _whole(call: Node) -> _Edit:
    """The call is dropped from its list, or else becomes `undefined`."""
    return call, "...[]" if call.parent and call.parent.type in ("arguments", "array") else "undefined"

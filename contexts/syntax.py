"""Parse JavaScript and TypeScript with tree-sitter, which also reads fragments and needs no Node."""

from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_TSX = Language(tree_sitter_typescript.language_tsx())


def parse_javascript(code: str) -> Node:
    """Return the syntax tree. Its `has_error` is true if the code is not valid. Offsets count UTF-8 bytes."""
    source = code.encode(errors="replace")
    # Only TSX has `<b>` tags, and only TypeScript has `<T>value` casts.
    tree = Parser(_TSX).parse(source).root_node
    plain = Parser(_TYPESCRIPT).parse(source).root_node if tree.has_error else tree
    return tree if plain.has_error else plain


def walk(root: Node, *types: str) -> Iterator[Node]:
    """Yield the root and all nodes below it in source order, or only those of the given types."""
    stack = [root]
    while stack:
        node = stack.pop()
        if not types or node.type in types:
            yield node
        stack += reversed(node.children)


def text_of(node: Node | None) -> str:
    """Return a node's source text, or an empty string for a field that is absent."""
    return (node.text or b"").decode(errors="replace") if node else ""

"""Find the TypeScript and JavaScript examples in Markdown, and the names that they import, declare and use.

This works on fragments and without Node. Only the compiler says whether code is right.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from contexts.corpus.examples.blocks import Example, code_blocks
from contexts.corpus.examples.earlier import Names, defining
from contexts.corpus.examples.imports import Binding, ranked_imports
from contexts.syntax import parse_javascript, text_of, walk

SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".svelte", ".vue")
COMPONENTS = ("svelte", "vue")
NAME = r"[A-Za-z_$][\w$]*"

_LANGUAGES = {suffix[1:]: suffix[1:] for suffix in SUFFIXES} | {"typescript": "ts", "javascript": "js"}
_SCRIPT = re.compile(r"""^[ \t]*<script\b(?:"[^"]*"|[^>"])*>(.*?)</script>""", re.S | re.M)
_NAMES = ("identifier", "shorthand_property_identifier", "type_identifier")
_WITH_A_SOURCE = ("import_statement", "import_require_clause", "export_statement")
_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_TYPES = ("interface_declaration", "type_alias_declaration", "enum_declaration")
_DECLARING = ("variable_declarator", "class_declaration", "abstract_class_declaration", *_FUNCTIONS, *_TYPES)
_BINDING_FIELD = dict.fromkeys((*_DECLARING, "type_parameter", "function_expression"), "name") | {
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    "for_in_statement": "left",
}
"""By the type of a node, its field that binds names."""


class Import(Binding):
    """Its `name` may also be `default`."""

    def statement(self, local: str) -> str:
        names = {"*": f"* as {local}", "default": local, local: f"{{ {local} }}"}
        return f'import {names.get(self.name, f"{{ {self.name} as {local} }}")} from "{self.module}";'


def javascript_examples(markdown: str) -> list[Example]:
    """Return the examples, with a file's ending as their language. An unmarked block counts if it imports."""
    return [
        replace(block, language=_LANGUAGES.get(block.language, "ts"))
        for block in code_blocks(markdown)
        if block.code.strip()
        and (block.language in _LANGUAGES or (not block.language and imports(block.code)))
    ]


def package_of(module: str) -> str:
    """Return `svelte` for `svelte/store`, and `@scope/name` for `@scope/name/part`."""
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def _blanked(code: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(code)
    for start, end in spans:
        characters[start:end] = re.sub(".", " ", code[start:end])
    return "".join(characters)


def scripts_of(code: str) -> str:
    """Return a Svelte or Vue component with spaces in place of its markup, and any other code as it is."""
    edges = [0, *(edge for script in _SCRIPT.finditer(code) for edge in script.span(1)), len(code)]
    return _blanked(code, zip(edges[::2], edges[1::2], strict=True)) if len(edges) > 2 else code


@lru_cache(maxsize=256)
def _tree(code: str) -> Node:
    # With one byte to a character, a node's offsets are positions in the code.
    return parse_javascript(re.sub(r"[^\x01-\x7f]", "_", scripts_of(code)))


def _text(node: Node, code: str) -> str:
    return code[node.start_byte : node.end_byte]


def bare_code(code: str) -> str:
    """Return the code with spaces in place of comments and literal text, so that all positions stay."""
    nodes = walk(_tree(code), "comment", "string", "regex", "string_fragment", "jsx_text")
    return _blanked(code, (node.byte_range for node in nodes))


def imports(code: str) -> dict[str, Import]:
    """Return the imports by the name that the code gives to each."""
    return {local: source for local, source, _ in located_imports(code)}


def located_imports(code: str) -> Iterator[tuple[str, Import, int]]:
    """Yield each imported name, where it is from, and its position in the code."""
    for node in walk(_tree(code), "import_statement", "variable_declarator"):
        if node.has_error or not (module := _module_of(node)):
            continue
        clause = node.child_by_field_name("name") or node.named_children[0]
        for local in _bound(clause):
            holder = local.parent or local
            if holder.type in ("import_specifier", "pair_pattern"):
                exported = holder.named_children[0]
                name = _text(exported, code)
            elif local.type == "identifier":
                exported, name = local, "*" if holder.type == "namespace_import" else "default"
            else:
                exported, name = local, _text(local, code)
            yield _text(local, code), Import(_text(module, code)[1:-1], name), exported.start_byte


def imported_modules(code: str) -> set[str]:
    """Return the modules that it imports, requires or exports from, whether or not it takes names."""
    found = [node.child_by_field_name("source") for node in walk(_tree(code), *_WITH_A_SOURCE)]
    for call in walk(_tree(code), "call_expression"):
        if text_of(call.child_by_field_name("function")) in ("require", "import"):
            found += call.named_children[-1].named_children[:1]
    return {_text(node, code)[1:-1] for node in found if node and node.type == "string"}


def _module_of(node: Node) -> Node | None:
    """Return the string that an import statement, or a variable's `require`, names."""
    call = node.child_by_field_name("value")
    if call and text_of(call.child_by_field_name("function")) == "require":
        return next(walk(call, "string"), None)
    return node.child_by_field_name("source")


def _bound(pattern: Node | None) -> Iterator[Node]:
    """Yield the names that a pattern or an import's clause binds."""
    if not pattern or pattern.is_missing:
        return
    if pattern.type in (*_NAMES, "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := next(filter(None, map(pattern.child_by_field_name, ("alias", "left", "value"))), None):
        yield from _bound(inner)
    elif pattern.type != "member_expression":
        for child in pattern.named_children:
            yield from _bound(child)


def _bindings(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each name that is declared other than by an import, and the node within which it holds."""
    for node in walk(tree, *_BINDING_FIELD):
        scope = node
        if node.type in _DECLARING:
            while scope.parent and scope.type not in ("statement_block", "for_statement"):
                scope = scope.parent
        elif node.type.endswith("_parameter"):
            scope = (node.parent and node.parent.parent) or tree
        if not _module_of(node):
            yield from ((name, scope) for name in _bound(node.child_by_field_name(_BINDING_FIELD[node.type])))


def declared(code: str) -> set[str]:
    """Return the names that its top-level statements declare, other than by importing."""
    return {_text(name, code) for name, scope in _bindings(_tree(code)) if not scope.parent}


def outside_names(code: str) -> set[str]:
    """Return the names that it uses, and neither declares nor imports."""
    scopes: dict[str, list[Node]] = {}
    for name, scope in _bindings(_tree(code)):
        scopes.setdefault(_text(name, code), []).append(scope)
    imported = {position for _, _, position in located_imports(code)}
    return {
        _text(node, code)
        for node in walk(_tree(code), *_NAMES)
        if node.start_byte not in imported and not _is_member(node)
        if not any(
            one.start_byte <= node.start_byte < one.end_byte for one in scopes.get(_text(node, code), ())
        )
    } - {"", *imports(code)}


def _is_member(node: Node) -> bool:
    """Whether it is the `B` of the type `a.B`."""
    return node.prev_sibling is not None and node.prev_sibling.type == "."


def likely_imports(codes: Iterable[str], api: Iterable[str], modules: Sequence[str]) -> dict[str, Import]:
    """Return the library's likeliest import for each name. `api` has its dotted public names."""
    shown = (pair for code in codes for pair in imports(code).items())
    exports = [Import(module, name) for module, _, name in (one.rpartition(".") for one in api)]
    # A dot after the package's name leads to a member, which cannot be imported.
    exports = [one for one in exports if package_of(one.module) in modules and one.name != "default"]
    exports = [one for one in exports if "." not in one.module.removeprefix(package_of(one.module))]
    likely = ranked_imports(shown, exports, modules)
    return {name: first for name, (first, *_) in likely.items() if first.is_from(modules)}


def whole_program(blocks: Sequence[str], known: Mapping[str, Import] | None = None) -> str:
    """Return the last block, after the declarations and imports that it needs from others or `known`."""
    *earlier, program = blocks
    statements = [_text(node, block) for block in earlier for node in _tree(block).named_children]
    usable = [one for one in statements if declared(one).isdisjoint(declared(program))]
    chosen, missing = defining(
        outside_names(program), usable, lambda one: Names(declared(one), outside_names(one))
    )
    sources = dict(known or {}) | {name: one for block in earlier for name, one in imports(block).items()}
    lacking = sorted((missing & sources.keys()) - imports(program).keys() - declared(program))
    heading = "".join(f"{sources[name].statement(name)}\n" for name in lacking)
    return heading + "\n" * bool(heading) + "\n".join([*chosen, program.strip("\n")]) + "\n"

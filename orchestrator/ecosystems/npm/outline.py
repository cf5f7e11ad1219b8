"""List the names that a piece of TypeScript or JavaScript defines and uses."""

import re

from tree_sitter import Node

from contexts.corpus.examples.javascript import imports
from contexts.syntax import parse_javascript, text_of, walk
from orchestrator.ecosystems.ecosystem import Outline

_SCRIPT_OF_A_COMPONENT = re.compile(r"^[ \t]*<script\b[^>]*>(.*?)</script>", re.S | re.M)
_DECLARATIONS = ("function_declaration", "class_declaration", "variable_declarator")
_BINDING_FIELDS = ("name", "pattern", "parameter", "left")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_STATEMENTS = ("call_expression", "import_statement", "export_statement", *_DECLARATIONS)


def scripts_of(code: str) -> str:
    """Return the script blocks of a Svelte or Vue component, and any other code as it is."""
    return "\n".join(_SCRIPT_OF_A_COMPONENT.findall(code)) or code


def outline(code: str) -> Outline:
    code = scripts_of(code)
    tree = parse_javascript(code)
    definitions = {_name(node) for node in walk(tree, *_DECLARATIONS) if _is_definition(node)}
    if tree.has_error:
        return Outline(False, definitions)
    names = {text_of(node) for node in walk(tree, *_NAMES)}
    binding = (node.child_by_field_name(field) for node in walk(tree) for field in _BINDING_FIELDS)
    bound = {
        text_of(name)
        for node in binding
        if node and node.type != "member_expression"
        for name in walk(node, *_NAMES)
    }
    texts = {text_of(node) for node in walk(tree, "string_fragment", "property_identifier")}
    imported = imports(code)
    return Outline(
        is_valid=True,
        definitions=definitions,
        is_program=any(walk(tree, *_STATEMENTS)),
        assigned={_name(node) for node in walk(tree, "variable_declarator")},
        imports={(source.module, name) for name, source in imported.items()},
        used=(names | texts) - {"console", "log", *(source.module for source in imported.values())},
        undefined=names - bound - imported.keys(),
    )


def _name(declaration: Node) -> str:
    return text_of(declaration.child_by_field_name("name"))


def _is_definition(node: Node) -> bool:
    """Whether it is exported, or is a top-level function or class."""
    value = node.child_by_field_name("value")
    is_variable = node.type == "variable_declarator"
    holder = node.parent.parent if is_variable and node.parent else node.parent
    is_function = not is_variable or (value is not None and "function" in value.type)
    return holder is not None and (
        holder.type == "export_statement" or (is_function and holder.type in ("program", "ERROR"))
    )

"""List the names that a piece of TypeScript or JavaScript defines and uses."""

from tree_sitter import Node

from contexts.corpus.examples.javascript import imports, outside_names, scripts_of
from contexts.syntax import parse_javascript, text_of, walk
from orchestrator.ecosystems.ecosystem import Outline

_DECLARATIONS = ("function_declaration", "class_declaration", "variable_declarator")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_STATEMENTS = ("call_expression", "import_statement", "export_statement", *_DECLARATIONS)


def outline(code: str) -> Outline:
    code = scripts_of(code)
    tree = parse_javascript(code)
    definitions = {_name(node) for node in walk(tree, *_DECLARATIONS) if _is_definition(node)}
    if tree.has_error:
        return Outline(False, definitions)
    names = {text_of(node) for node in walk(tree, *_NAMES)}
    texts = {text_of(node) for node in walk(tree, "string_fragment", "property_identifier")}
    imported = imports(code)
    return Outline(
        is_valid=True,
        definitions=definitions,
        is_program=any(walk(tree, *_STATEMENTS)),
        assigned={_name(node) for node in walk(tree, "variable_declarator")},
        imports={(source.module, name) for name, source in imported.items()},
        used=(names | texts) - {"console", "log", *(source.module for source in imported.values())},
        undefined=outside_names(code) & names,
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

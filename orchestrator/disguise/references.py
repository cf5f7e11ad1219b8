"""Find the places in Python code that refer to a library's modules and to their module-level names."""

import ast
import builtins
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["module", "global", "import", "foreign import", "member", "string"]
"""`module`: a top-level import name. `global`: a module-level name of the library. `import`: the same in an
import whose local name has to stay. `foreign import`: a module of the library imports another's name.
`member`: an attribute of an object of unknown type. `string`: a string that is exactly a name."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_TAKE_TYPES = {"cast", "TypeVar", "ForwardRef", "NewType"}


@dataclass(frozen=True)
class Reference:
    name: str
    kind: Kind
    line: int
    column: int
    """In bytes. The name is the first such word from there on."""


@dataclass(frozen=True)
class _Binding:
    line: int
    source: Literal["library", "foreign", "local"] = "local"
    module: str | None = None
    """The module of the library that the name stands for, if it stands for one."""
    own_name: bool = False
    """Whether it was imported without `as`."""


@dataclass
class _Scope:
    node: ast.AST
    bindings: dict[str, list[_Binding]] = field(default_factory=dict)


def imported_from(node: ast.ImportFrom, package: str) -> str:
    """The absolute name of the module. `package` is the one that holds the importing file."""
    if not node.level:
        return node.module or ""
    parts = package.split(".")
    return ".".join([*parts[: len(parts) - node.level + 1], *filter(None, [node.module])])


class References(ast.NodeVisitor):
    """`package` is given for a file of the library itself, all of whose module-level names count."""

    def __init__(self, tree: ast.Module, module_paths: Mapping[str, str], package: str | None = None) -> None:
        self.found: list[Reference] = []
        self.passed_around: set[str] = set()
        """Modules of the library that are used as values, so that any attribute could be one of theirs."""
        self._paths, self._package = module_paths, package
        self._scopes: list[_Scope] = []
        self._lists_names = self._in_type = False
        self._star_import = False
        # A module with a `__getattr__` keeps the names that it serves in strings.
        self._lazy = any(isinstance(n, ast.FunctionDef) and n.name == "__getattr__" for n in tree.body)
        self._enter(tree, tree.body)

    def _enter(self, node: ast.AST, body: Sequence[ast.AST]) -> None:
        scope, outer = _Scope(node), set()
        if isinstance(node, _FUNCTIONS):
            scope.bindings = {one.arg: [_Binding(0)] for one in _parameters(node.args)}
        for inner in (inner for statement in body for inner in _in_scope(statement)):
            if isinstance(inner, ast.Global | ast.Nonlocal):
                outer.update(inner.names)
            for name, binding in self._bound(inner):
                scope.bindings.setdefault(name, []).append(binding)
        scope.bindings = {name: bound for name, bound in scope.bindings.items() if name not in outer}
        self._scopes.append(scope)
        for statement in body:
            self.visit(statement)
        self._scopes.pop()

    def _bound(self, node: ast.AST) -> Iterator[tuple[str, _Binding]]:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                module = self._paths.get(alias.name if alias.asname else top)
                source: Literal["library", "foreign"] = "library" if top in self._paths else "foreign"
                yield alias.asname or top, _Binding(node.lineno, source, module, not alias.asname)
        elif isinstance(node, ast.ImportFrom):
            origin = self._origin(node)
            for alias in node.names:
                self._star_import |= bool(origin) and alias.name == "*"
                module = self._paths.get(f"{origin}.{alias.name}")
                own_name = alias.asname in (None, alias.name)
                yield (
                    alias.asname or alias.name,
                    _Binding(node.lineno, "library" if origin else "foreign", module, own_name),
                )
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id, _Binding(node.lineno)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, _Binding(node.end_lineno or node.lineno)
        elif isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
            yield node.name, _Binding(node.lineno)

    def _origin(self, node: ast.ImportFrom) -> str | None:
        module = imported_from(node, self._package or "")
        return self._paths.get(module, module) if module.partition(".")[0] in self._paths else None

    def _look_up(self, name: str, read_at: int | None = None) -> tuple[_Scope, list[_Binding]]:
        for scope in reversed(self._scopes):
            bound = scope.bindings.get(name, [])
            if isinstance(scope.node, ast.ClassDef):
                # A class's names are seen in its own body alone, and only once they are bound.
                visible = scope is self._scopes[-1] and any(not read_at or b.line < read_at for b in bound)
                bound = bound if visible else []
            if bound:
                return scope, bound
        return self._scopes[0], []

    def _is_global(self, name: str, read_at: int | None = None) -> bool:
        scope, bound = self._look_up(name, read_at)
        if not bound:
            return (self._star_import or self._package is not None) and not hasattr(builtins, name)
        if self._package is not None and scope is self._scopes[0]:
            return True
        imported = all(one.source == "library" and one.own_name for one in bound)
        return imported and not isinstance(scope.node, ast.ClassDef)

    def _add(self, name: str, kind: Kind, line: int, column: int) -> None:
        self.found.append(Reference(name, kind, line, column))

    def _resolve(self, node: ast.expr) -> str | Literal[False] | None:
        """Visit an expression. Gives the library's module that it is, or False if it is another's name."""
        if isinstance(node, ast.Name):
            read_at = node.lineno if isinstance(node.ctx, ast.Load) else None
            bound = self._look_up(node.id, read_at)[1]
            module = next((one.module for one in bound if one.module), None)
            if module == node.id and any(one.own_name for one in bound):
                self._add(node.id, "module", node.lineno, node.col_offset)
            elif self._is_global(node.id, read_at):
                self._add(node.id, "global", node.lineno, node.col_offset)
            return module or (False if any(one.source == "foreign" for one in bound) else None)
        if not isinstance(node, ast.Attribute):
            self.visit(node)
            return None
        if (owner := self._resolve(node.value)) is False:
            return False
        column = (node.end_col_offset or 0) - len(node.attr.encode())
        self._add(node.attr, "global" if owner else "member", node.end_lineno or 0, column)
        return self._paths.get(f"{owner}.{node.attr}")

    def visit_Name(self, node: ast.Name | ast.Attribute) -> None:
        if module := self._resolve(node):
            self.passed_around.add(module)

    visit_Attribute = visit_Name

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            if (top := alias.name.partition(".")[0]) in self._paths:
                self._add(top, "module", alias.lineno, alias.col_offset)
                self._alias(alias)
            else:
                self._foreign(alias)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        ours = self._origin(node)
        if ours and not node.level:
            self._add(str(node.module).partition(".")[0], "module", node.lineno, node.col_offset)
        for alias in node.names:
            if ours:
                renamed_here = alias.asname or self._is_global(alias.name)
                self._add(alias.name, "global" if renamed_here else "import", alias.lineno, alias.col_offset)
                self._alias(alias)
            else:
                self._foreign(alias)

    def _foreign(self, alias: ast.alias) -> None:
        if not alias.asname and self._is_global(alias.name):
            self._add(alias.name, "foreign import", alias.lineno, alias.col_offset)
        self._alias(alias)

    def _alias(self, alias: ast.alias) -> None:
        if alias.asname and self._is_global(alias.asname):
            column = (alias.end_col_offset or 0) - len(alias.asname.encode())
            self._add(alias.asname, "global", alias.end_lineno or 0, column)

    def visit_Global(self, node: ast.Global) -> None:
        for name in filter(self._is_global, node.names):
            self._add(name, "global", node.lineno, node.col_offset)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        for default in filter(None, (*node.args.defaults, *node.args.kw_defaults)):
            self.visit(default)
        if isinstance(node, ast.Lambda):
            self._enter(node, [ast.Expr(node.body)])
            return
        self._definition(node, len("def "))
        for annotation in (node.returns, *(one.annotation for one in _parameters(node.args))):
            self._type(annotation)
        self._enter(node, node.body)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._definition(node, len("class "))
        for base in (*node.bases, *node.keywords):
            self._type(base) if isinstance(base, ast.expr) else self.visit(base)
        self._enter(node, node.body)

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, skip: int) -> None:
        for decorator in node.decorator_list:
            self.visit(decorator)
        if self._is_global(node.name):
            self._add(node.name, "global", node.lineno, node.col_offset + skip)

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        first, *others = node.generators
        self.visit(first.iter)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self._enter(node, [first.target, *first.ifs, *others, *results])

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Assign(self, node: ast.Assign | ast.AugAssign | ast.AnnAssign) -> None:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        self._lists_names = any(isinstance(one, ast.Name) and one.id == "__all__" for one in targets)
        if isinstance(node, ast.AnnAssign):
            self._type(node.annotation)
        for part in filter(None, (*targets, node.value)):
            is_alias = isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation).endswith("TypeAlias")
            self._type(part) if is_alias else self.visit(part)
        self._lists_names = False

    visit_AugAssign = visit_AnnAssign = visit_Assign

    def visit_Call(self, node: ast.Call) -> None:
        self.visit(node.func)
        if _last_name(node.func) in _TAKE_TYPES:
            types = [*node.args[:1], *(keyword.value for keyword in node.keywords)]
            for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                self._type(argument) if argument in types else self.visit(argument)
        else:
            for part in (*node.args, *node.keywords):
                self._type(part, inside=False)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self.visit(node.value)
        name = _last_name(node.value)
        is_generic = name[:1].isupper() and not name.isupper()
        self._type(node.slice, inside=name != "Literal" and (self._in_type or is_generic))

    def _type(self, node: ast.AST | None, *, inside: bool = True) -> None:
        """Visit an expression in which strings are type annotations."""
        before, self._in_type = self._in_type, inside
        if node:
            self.visit(node)
        self._in_type = before

    def visit_Constant(self, node: ast.Constant) -> None:
        if not isinstance(text := node.value, str):
            return
        if self._in_type and node.lineno == node.end_lineno:
            try:
                inner = ast.parse(text, mode="eval").body
            except (SyntaxError, ValueError):
                return
            for part in (part for part in ast.walk(inner) if isinstance(part, ast.expr)):
                part.lineno = part.end_lineno = node.lineno
                part.col_offset += node.col_offset + 1
                part.end_col_offset = (part.end_col_offset or 0) + node.col_offset + 1
            self.visit(inner)
        elif text.isidentifier():
            listed = self._package is not None and (self._lists_names or self._lazy)
            kind: Kind = "module" if text in self._paths else "global" if listed else "string"
            self._add(text, kind, node.lineno, node.col_offset)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                self.generic_visit(part)


def _parameters(arguments: ast.arguments) -> list[ast.arg]:
    starred = filter(None, (arguments.vararg, arguments.kwarg))
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *starred]


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node, and those below it that are in the same scope."""
    yield node
    if isinstance(node, _COMPREHENSIONS):
        yield from (inner.target for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr))
    elif not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)

"""Decide which of a library's public names can be replaced safely, and invent their new names."""

import ast
import builtins
import random
import re
import sysconfig
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from contexts.corpus.examples.names import parse_python
from orchestrator.disguise.code import PYTHON_FILES
from orchestrator.disguise.installed import Installed
from orchestrator.disguise.references import References, imported_from
from orchestrator.disguise.text import imported_modules
from orchestrator.store.renaming import Renaming

_ONSETS = "b br d dr f g gl k kr l m n p pl r s sk t tr v z".split()  # noqa: SIM905
_AS_WORDS = bytes(byte if re.match(rb"\w", bytes([byte])) else 32 for byte in range(256))
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class _Survey:
    """What the library's source does with names."""

    by_module: dict[str, set[str]] = field(default_factory=dict)
    """The names that each module defines or imports."""
    defined: set[str] = field(default_factory=set)
    """Module-level functions and classes, and the other values that a package exports."""
    members: set[str] = field(default_factory=set)
    """Methods, fields and parameters."""
    data_fields: set[str] = field(default_factory=set)
    of_unknown_objects: set[str] = field(default_factory=set)
    in_strings: set[str] = field(default_factory=set)
    passed_around: set[str] = field(default_factory=set)
    prefixes: set[str] = field(default_factory=set)
    suffixes: set[str] = field(default_factory=set)
    """Of names that are put together at run time."""


def choose_renaming(installed: Installed, seed: int) -> Renaming:
    sources = {path: content for path, content in installed.files.items() if path.endswith(PYTHON_FILES)}
    trees = {path: tree for path, content in sources.items() if (tree := parse_python(content))}
    paths = _module_paths(sources, trees)
    survey = _surveyed(trees, paths)
    public = {name for name in survey.defined | survey.members if name[0] != "_" and name.isascii()}
    public -= {"self", "cls", *installed.tops}
    tops = {*installed.tops, installed.library.name.lower()}
    standard = _mentioned(public | tops, _standard_library())
    others = standard | _mentioned(public, installed.other_code(), installed.tops[0]) | set(dir(builtins))
    unread = {
        word.decode()
        for path in sources.keys() - trees.keys()
        for word in sources[path].translate(_AS_WORDS).split()
    }
    file_names = {part.partition(".")[0] for path in installed.files for part in path.split("/")}
    passed = {name for module in survey.passed_around for name in survey.by_module.get(module, ())}

    unique, scoped, left = [], [], {}
    for name in sorted(public):
        if name in file_names:
            left[name] = "a module or a file has the same name"
        elif name.startswith(tuple(survey.prefixes)) or name.endswith(tuple(survey.suffixes)):
            left[name] = "the library may put the name together at run time"
        elif name not in others and _is_compound(name) and name not in survey.data_fields:
            unique.append(name)
        elif name not in survey.defined:
            left[name] = (
                "a field, which may be part of a data format"
                if name in survey.data_fields
                else "a method or parameter whose name is an ordinary word, or another package's too"
            )
        elif name in unread:
            left[name] = "it is in a file that this version of Python cannot parse"
        elif name in survey.of_unknown_objects | survey.in_strings and (name in passed or name[0].isupper()):
            left[name] = "the library looks it up at run time"
        else:
            scoped.append(name)

    text = b"\n".join(sources.values())
    names = _NewNames(
        f"{seed} {installed.library.name}", {w.decode() for w in text.translate(_AS_WORDS).split()}
    )
    return Renaming(
        library=installed.library.name,
        modules={top: names.new(top, like="module") for top in installed.tops},
        unique={name: names.new(name) for name in unique},
        scoped={name: names.new(name) for name in scoped},
        left=left,
        module_paths=paths,
        usual_imports=usual_imports(re.findall(r">>> (.*import .*)", text.decode(errors="replace")), paths),
        ambiguous=tuple(name for name in scoped if name in survey.members or hasattr(builtins, name)),
        ordinary_words=tuple(sorted(tops & standard)),
    )


def usual_imports(texts: Iterable[str], module_paths: dict[str, str]) -> dict[str, str]:
    """What examples import from the library, by local name. Later examples often leave the import out."""
    counts = Counter(pair for text in texts for pair in imported_modules(text).items())
    usual = {alias: module for (alias, module), _ in reversed(counts.most_common())}
    return {
        alias: module
        for alias, module in sorted(usual.items())
        if module.partition(".")[0] in module_paths and alias != module
    }


def _module_of(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _package_of(path: str) -> str:
    return ".".join(path.split("/")[:-1])


def _module_paths(sources: Iterable[str], trees: dict[str, ast.Module]) -> dict[str, str]:
    modules = [_module_of(path).split(".") for path in sorted(sources)]
    paths = {(name := ".".join(parts[: end + 1])): name for parts in modules for end in range(len(parts))}
    links: dict[str, str] = {}
    for path, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                links |= {f"{_module_of(path)}.{a.asname}": a.name for a in node.names if a.asname}
            elif isinstance(node, ast.ImportFrom):
                origin = imported_from(node, _package_of(path))
                links |= {
                    f"{_module_of(path)}.{a.asname or a.name}": f"{origin}.{a.name}" for a in node.names
                }
        # After `settings = Settings()` in a package, its `settings` is no longer the module of that name.
        for name in (name for statement in tree.body for name in _assigned(statement)):
            paths.pop(f"{_module_of(path)}.{name}", None)
    while more := {link: paths[to] for link, to in links.items() if to in paths and link not in paths}:
        paths |= more
    return paths


def _surveyed(trees: dict[str, ast.Module], paths: dict[str, str]) -> _Survey:
    survey, assigned, exported = _Survey(), set[str](), set[str]()
    for path, tree in trees.items():
        references = References(tree, paths, _package_of(path))
        named = {
            kind: {one.name for one in references.found if one.kind == kind} for kind in ("member", "string")
        }
        survey.of_unknown_objects |= named["member"]
        survey.in_strings |= named["string"]
        survey.passed_around |= references.passed_around
        known = {one.name for one in references.found if one.kind in ("global", "foreign import")}
        survey.by_module.setdefault(_module_of(path), set()).update(known)
        for statement in _statements(tree.body):
            if isinstance(statement, _DEFINITIONS):
                survey.defined.add(statement.name)
                _survey_members(statement, survey)
            elif isinstance(statement, ast.ImportFrom) and "/__init__." in path:
                exported |= {alias.name for alias in statement.names}
            assigned |= set(_assigned(statement))
        for piece, is_start in _pieces_of_names(tree):
            (survey.prefixes if is_start else survey.suffixes).add(piece)
    survey.defined |= assigned & exported
    return survey


def _statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Also those under `if` and `try`."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _statements(ast.iter_child_nodes(node))


def _assigned(node: ast.AST) -> Iterator[str]:
    targets = (
        node.targets
        if isinstance(node, ast.Assign)
        else [node.target]
        if isinstance(node, ast.AnnAssign)
        else []
    )
    return (target.id for target in targets if isinstance(target, ast.Name))


def _survey_members(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, survey: _Survey) -> None:
    if not isinstance(node, ast.ClassDef):
        survey.members |= {one.arg for one in (*node.args.args, *node.args.kwonlyargs)}
        return
    for statement in _statements(node.body):
        if isinstance(statement, _DEFINITIONS):
            survey.members.add(statement.name)
            _survey_members(statement, survey)
        for name in _assigned(statement):
            survey.members.add(name)
            # Models, typed dicts and enums all have a base. attrs names a parameter after a private field.
            if node.bases or name.startswith("_"):
                survey.data_fields.add(name.lstrip("_"))


def _pieces_of_names(tree: ast.Module) -> Iterator[tuple[str, bool]]:
    """Strings such as the `visit_` of `f"visit_{kind}"`, and whether each is a name's start."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if found := re.fullmatch(r"([A-Za-z]\w*_)(%s|\{\w*\})?", node.value):
                yield found[1], True
        elif isinstance(node, ast.JoinedStr | ast.BinOp):
            last = node.right if isinstance(node, ast.BinOp) else node.values[-1] if node.values else None
            if isinstance(last, ast.Constant) and re.fullmatch(r"_[A-Za-z]\w*", str(last.value)):
                yield str(last.value), False


def _standard_library() -> Iterator[Path]:
    root = Path(sysconfig.get_path("stdlib"))
    for entry in root.iterdir():
        if entry.name not in ("site-packages", "dist-packages", "test", "idlelib", "ensurepip"):
            yield from (path for path in (entry, *entry.rglob("*")) if path.suffix in (".py", ".so"))


def _mentioned(names: set[str], files: Iterable[Path], library: str | None = None) -> set[str]:
    wanted, found = {name.encode() for name in names}, set[bytes]()
    for file in filter(Path.is_file, files):
        words = set(file.read_bytes().translate(_AS_WORDS).split())
        found |= wanted & words
        if library and file.suffix == ".so" and library.encode() in (joined := b" ".join(words)):
            # Compiled code that knows the library. Rust stores its strings with nothing between them.
            found |= {name for name in wanted - found if name in joined}
    return {name.decode() for name in found}


def _is_compound(name: str) -> bool:
    """A name of several words is no word of prose, and so can be replaced there too."""
    return bool(re.search(r"[^_]_[^_]|[a-z][A-Z]|[A-Z]{2}[a-z]", name))


class _NewNames:
    """A new name depends on the seed and the real name, so it stays the same across versions."""

    def __init__(self, seed: str, taken: set[str]) -> None:
        self._seed, self._taken = seed, {word.lower() for word in taken}

    def new(self, real: str, like: str | None = None) -> str:
        draw, like = random.Random(f"{self._seed} {real}"), like or real
        while True:
            count = 2 if _is_compound(like) else 1
            words = [self._word(draw, 4 - count) for _ in range(count)]
            name = "_".join(words) if like[0].islower() else "".join(map(str.title, words))
            if name.lower() not in self._taken:
                self._taken.add(name.lower())
                return name.upper() if like.isupper() else name

    @staticmethod
    def _word(draw: random.Random, syllables: int) -> str:
        sounds = (draw.choice(_ONSETS) + draw.choice("aeiou") for _ in range(syllables))
        return "".join(sounds) + draw.choice("klmnprvxz")

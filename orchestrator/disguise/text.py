"""Apply a renaming to text: docs, prompts, docstrings and data files."""

import re
from collections.abc import Collection
from functools import cache, partial

from packaging.utils import canonicalize_name

from contexts.corpus.examples.blocks import fenced_lines
from orchestrator.store.renaming import WORD, Renaming

_DOTTED = re.compile(rf"(?<![\w.]){WORD.pattern}(?:[.:]{WORD.pattern})*|(?<=\.\.\.){WORD.pattern}")
_FROM_IMPORT = re.compile(r"\bfrom +([\w.]+) +import +(\([^()]*\)|(?:[\w, ]|\\\n)+)")
_IMPORT_AS = re.compile(r"\bimport +([\w.]+)(?: +as +(\w+))?")
_CODE_LINE = re.compile(r"\s*(>>>|\.\.\.|\$ |from [\w.]+ import |import \w)")
_BEFORE_A_MODULE = re.compile(r"\b(import|from|install|add|-m) +$")
_METADATA = re.compile(r"""((?:version|distribution|metadata|requires)\(\s*["'])([\w.-]+)(?=["'])""")
_BEFORE_A_LIBRARY = re.compile(r"\b(using|uses?|with|library|package) +$", re.I)
_AFTER_A_LIBRARY = re.compile(r"'s\b| +(library|package|v?\d+\.\d)")
_BEFORE_A_MEMBER = re.compile(r"(?<!\.\.)\.$")


def renamed_words(text: str, renaming: Renaming) -> str:
    """Replace the names that mean the library wherever they stand, and its own name in any spelling."""

    def distribution(call: re.Match[str]) -> str:
        is_ours = canonicalize_name(call[2]) == canonicalize_name(renaming.library)
        return call[1] + renaming.new_name if is_ours else call[0]

    text = WORD.sub(lambda word: renaming.unique.get(word[0], word[0]), _METADATA.sub(distribution, text))
    # The longest first, since a distribution's name may hold its module's, as in `tortoise-orm`.
    names = {renaming.library: renaming.new_name} | renaming.modules
    for real, new in sorted(names.items(), key=lambda pair: -len(pair[0])):
        if real.lower() not in renaming.ordinary_words:
            text = _spellings(real).sub(partial(_respelt, new=new, renaming=renaming), text)
    return text


def renamed_paths(text: str, renaming: Renaming) -> str:
    """Replace only in dotted paths that begin with one of the library's modules, as a string may hold."""

    def replace(dotted: re.Match[str]) -> str:
        top, second, *_ = [*re.split(r"[.:]", dotted[0]), ""]
        known = f"{top}.{second}" in renaming.module_paths or second in renaming.scoped | renaming.left
        return _from_module(dotted[0], top, renaming) if top in renaming.modules and known else dotted[0]

    return _DOTTED.sub(replace, text) if any(top in text for top in renaming.modules) else text


def renamed_text(text: str, renaming: Renaming, own: Collection[str] = ()) -> str:
    """`own` are names that the text gives to something else, such as the function that a task asks for."""
    if "-" in renaming.library:
        text = re.sub(
            rf"(?<![\w-]){re.escape(renaming.library)}(?![\w-])", renaming.new_name, text, flags=re.I
        )
    return renamed_words(_Text(text, renaming, own).renamed(), renaming)


def imported_modules(text: str) -> dict[str, str]:
    """What each name stands for, by the imports in a text."""
    found = {alias or path: path for path, alias in _IMPORT_AS.findall(_FROM_IMPORT.sub("", text))}
    for module, names in _FROM_IMPORT.findall(text):
        for name, alias in re.findall(r"(\w+)(?: +as +(\w+))?", names):
            found[alias or name] = f"{module}.{name}"
    return found


class _Text:
    def __init__(self, text: str, renaming: Renaming, own: Collection[str]) -> None:
        self._text, self._renaming, self._own = text, renaming, own
        self._stated = imported_modules(text)
        self._imports = renaming.usual_imports | self._stated
        self._subject: set[str] = set()
        """The module-level names that the current section's heading is about."""

    def renamed(self) -> str:
        lines = _FROM_IMPORT.sub(self._import, self._text).split("\n")
        fenced = fenced_lines(lines)
        return "\n".join(self._line(line, index in fenced) for index, line in enumerate(lines))

    def _import(self, statement: re.Match[str]) -> str:
        if statement[1].partition(".")[0] not in self._renaming.modules:
            return statement[0]
        scoped = self._renaming.scoped
        names = re.sub(r"(?<!as )\b\w+", lambda name: scoped.get(name[0], name[0]), statement[2])
        return statement[0].removesuffix(statement[2]) + names

    def _line(self, line: str, fenced: bool) -> str:
        heading = not fenced and line.startswith("#")
        if heading:
            self._subject = set()
            if new := self._renaming.modules.get(title := line.strip("# ")):
                return line.replace(title, new)
        code = fenced or bool(_CODE_LINE.match(line))

        def replace(dotted: re.Match[str]) -> str:
            before, after = line[: dotted.start()], line[dotted.end() :]
            quoted = len(re.findall("`+", before)) % 2 == 1
            new = self._dotted(dotted[0], before, after, in_code=code or quoted)
            if heading and new != dotted[0]:
                self._subject.add(last := re.split(r"[.:]", dotted[0])[-1])
                if new.endswith(last):
                    self._subject.remove(last)
            return new

        return _DOTTED.sub(replace, line)

    def _dotted(self, dotted: str, before: str, after: str, *, in_code: bool) -> str:
        renaming, root = self._renaming, re.split(r"[.:]", dotted)[0]
        if _BEFORE_A_MEMBER.search(before):
            return dotted
        is_named = not in_code and bool(_BEFORE_A_LIBRARY.search(before) or _AFTER_A_LIBRARY.match(after))
        if root in renaming.modules:
            meant = in_code or dotted != root or is_named or _BEFORE_A_MODULE.search(before)
            return _from_module(dotted, root, renaming) if meant else dotted
        if (module := self._imports.get(root)) in renaming.module_paths:
            return _from_module(dotted, renaming.module_paths[str(module)], renaming)
        looks_like_code = in_code or dotted != root or after.startswith("(") or before.endswith("@")
        if (
            root in renaming.scoped
            and looks_like_code
            and self._is_the_librarys(root, before, dotted.removeprefix(root) + after)
        ):
            return renaming.scoped[root] + dotted.removeprefix(root)
        is_prose = not looks_like_code and root.lower() in renaming.modules
        has_other_use = root.lower() in renaming.ordinary_words or f"{root}_" in self._text
        if is_prose and (is_named or not has_other_use):
            return renaming.modules[root.lower()].title()
        if root.lower() in renaming.modules and root.istitle() and root not in renaming.left:
            ordinary = root.lower() in renaming.ordinary_words and not re.search(r"[\w,] $", before)
            return (
                dotted
                if ordinary or in_code
                else renaming.modules[root.lower()].title() + dotted[len(root) :]
            )
        return dotted

    def _is_the_librarys(self, name: str, before: str, after: str) -> bool:
        if name in self._own:
            return False
        if name in self._subject:
            return True
        is_key = re.match(r"=[^=]|[\"']", after) or (name.islower() and re.match(r"\??: ", after))
        is_word = "#" in before and name.islower() and not re.match(r"[(.`]\S|`", after)
        if is_key or re.search(r"\bdef $|[\"'/-]$", before) or is_word:
            return False
        # In a sentence, a name that only other pages import may as well be a parameter's.
        if origin := (self._stated if before.endswith("`") else self._imports).get(name):
            return origin.partition(".")[0] in self._renaming.modules
        return name not in self._renaming.ambiguous


def _from_module(dotted: str, module: str, renaming: Renaming) -> str:
    """Rename a dotted path whose first part stands for this module of the library."""
    parts = re.split(r"([.:])", dotted)
    parts[0] = renaming.modules.get(parts[0], parts[0])
    for index in range(2, len(parts), 2):
        if (inner := renaming.module_paths.get(f"{module}.{parts[index]}")) is None:
            parts[index] = renaming.scoped.get(parts[index], parts[index])
            break
        module = inner
    return "".join(parts)


@cache
def _spellings(name: str) -> re.Pattern[str]:
    words = map(re.escape, re.split(r"[-_.]", name.strip("_")))
    return re.compile(rf"(?<!\w){'_' * name.startswith('_')}{'[-_]?'.join(words)}(?!\w)", re.I)


def _respelt(found: re.Match[str], new: str, renaming: Renaming) -> str:
    """A class may be named like its library, and capitals may be the prefix of its environment variables."""
    word = found[0]
    if word in renaming.scoped or word in renaming.left or (word.isupper() and word not in renaming.modules):
        return word
    return new.title() if word[0].isupper() and word not in renaming.modules else new

"""`Renaming`: the names that a disguised run gave to a library and to its API."""

import re
from collections.abc import Iterable
from functools import cached_property

from pydantic import BaseModel, ConfigDict

FOLDER = "disguise"
"""In a run's copy of the suite. It holds `LIBRARY.json` and the wheels of the renamed copy."""
WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Renaming(BaseModel):
    """Each mapping is from the real name to the new one."""

    model_config = ConfigDict(frozen=True)

    library: str
    modules: dict[str, str]
    """The top-level import names. The first one's new name is also the library's."""
    unique: dict[str, str]
    """Names that no other installed code has, which are replaced wherever they stand."""
    scoped: dict[str, str]
    """Module-level names that other code has too, which are replaced only where they are the library's."""
    left: dict[str, str]
    """Public names that were not replaced, each with the reason."""
    module_paths: dict[str, str]
    """Each dotted path that leads to one of the library's modules, with that module's own path."""
    usual_imports: dict[str, str] = {}
    """The names that examples import from the library, such as `pl`, with what each stands for."""
    ambiguous: tuple[str, ...] = ()
    """The scoped names that are also a builtin, or a method or a parameter of the library."""
    ordinary_words: tuple[str, ...] = ()
    """The modules whose name is also an ordinary word, which prose keeps."""

    @property
    def new_name(self) -> str:
        return next(iter(self.modules.values()))

    @cached_property
    def real_names(self) -> dict[str, str]:
        """By new name."""
        titled = {new.title(): real.title() for real, new in self.modules.items()}
        return titled | {new: real for real, new in (self.unique | self.scoped | self.modules).items()}

    def new_module(self, module: str) -> str:
        top, dot, rest = module.partition(".")
        return self.modules.get(top, top) + dot + rest

    def leaving(self, reasons: dict[str, str]) -> "Renaming":
        """The same, without replacing these names."""
        fields = self.model_dump()
        for kind in ("unique", "scoped"):
            fields[kind] = {real: new for real, new in fields[kind].items() if real not in reasons}
        return Renaming.model_validate({**fields, "left": self.left | reasons})


def with_real_names(text: str, renamings: Iterable[Renaming]) -> str:
    """The text may be JSON, in which a name can follow an escape such as `\\n`."""
    for renaming in renamings:
        words = re.split(r"(\\.|[A-Za-z][A-Za-z0-9_]*)", text)
        text = "".join(renaming.real_names.get(word, word) for word in words)
        for real, new in renaming.modules.items():  # also inside the names of tools and folders
            text = text.replace(new, real)
    return text

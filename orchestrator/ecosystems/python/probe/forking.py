"""Import the library before any job, and tell whether that could change how a job's files behave."""

from __future__ import annotations

import gc
import importlib
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any


class Preloaded:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, self.imported = names, True
        read: set[str] = set()
        environ, before = type(os.environ), set(os.environ)
        original = environ.__getitem__

        def noting(mapping: Any, name: str) -> Any:
            read.add(name)
            return original(mapping, name)

        environ.__getitem__ = noting  # type: ignore[method-assign]
        gc.disable()
        try:
            for name in names:
                if importlib.util.find_spec(name.partition(".")[0]) and importlib.util.find_spec(name):
                    importlib.import_module(name)
        except BaseException:
            self.imported = False
        finally:
            gc.enable()
            environ.__getitem__ = original  # type: ignore[method-assign]
        self._modules = {name.partition(".")[0] for name in sys.modules} - {"__main__"}
        self._variables = read - before

    def affects(self, roots: Sequence[str]) -> bool:
        """Whether the working directory's files could behave otherwise than in a new interpreter."""
        for path in Path().rglob("*.py") if self._names else ():
            module = path.parent if path.name == "__init__.py" else path.with_suffix("")
            inside = [path.relative_to(root).parts[0] for root in roots if Path(root) in path.parents]
            if {str(module), *(name.removesuffix(".py") for name in inside)} & self._modules:
                return True
            text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
            words = set(re.findall(r"\w+", text))
            if words & {"environ", "putenv"} and words & self._variables:
                return True
            # After a bare `import a`, `a.b` is an error unless something has imported it.
            bare = re.findall(r"[\w.]+", " ".join(re.findall(r"(?m)^[ \t]*import ([^#\n]*)", text)))
            if any(name.startswith(f"{package}.") for package in bare for name in self._names):
                return True
        return False

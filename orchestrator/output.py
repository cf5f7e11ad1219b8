"""Write a command's files into the folder that its `--out` names."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from orchestrator.errors import BadInput
from prompts.files import leads_out, path_in, save_files


def write_new(folder: Path, files: Iterable[tuple[str, bytes]]) -> list[str]:
    """Write all of the files in order, or none, and overwrite nothing. Return their names."""
    names, root = [], Path(os.path.realpath(folder))
    with ExitStack() as undo:
        for name, content in files:
            if leads_out(name):
                raise BadInput(f"the path {name} leads out of {folder}. Restore what it came from.")
            if os.path.lexists(path := path_in(root, name)):
                raise BadInput(f"{folder / name} already exists. Choose another --out.")
            for new in (one for one in (*reversed(path.parents), path) if not os.path.lexists(one)):
                undo.callback(_remove, new)
            try:
                save_files(root, {name: content})
            except OSError as error:
                raise BadInput(
                    f"cannot write {folder / name}: {error.strerror}. Choose another --out."
                ) from None
            names.append(name)
        undo.pop_all()
    return names


def _remove(path: Path) -> None:
    """Remove a file or an empty folder, if it was made."""
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()

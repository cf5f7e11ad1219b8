"""Find or install a program from npm at a pinned version."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from contexts.certificates import certificate_files
from contexts.corpus.addresses import without_login
from contexts.errors import ContextError

# npm gets the user's registry, proxy and certificate settings, and no key.
_PASSED_ON = re.compile(r"NPM_CONFIG_.*|(HTTPS?|NO)_PROXY|PATH|HOME|TMPDIR", re.I)


def npm_program(package: str, program: str, cache: Path) -> Path:
    """The one on PATH if it is of that version, and else one in the cache."""
    if not shutil.which("node"):
        raise ContextError(
            f"{package} needs Node.js, and `node` is not on PATH. Install Node.js 20 or newer."
        )
    found = shutil.which(program)
    if found and _package_of(Path(found)) == package:
        return Path(found).absolute()
    folder = cache / "npm" / re.sub(r"[^\w.]+", "-", package).strip("-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / ".installed").exists():
            _install(package, folder)
            (folder / ".installed").touch()
    return folder / "node_modules" / ".bin" / program


def _package_of(program: Path) -> str | None:
    for folder in program.resolve().parents:
        try:
            manifest = json.loads((folder / "package.json").read_bytes())
            return f"{manifest['name']}@{manifest['version']}"
        except (OSError, ValueError, KeyError):
            continue
    return None


def _install(package: str, folder: Path) -> None:
    quiet = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--no-update-notifier"]
    env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    env |= {name: str(file) for name, file in certificate_files().items()}
    line = ["npm", "install", "--prefix", str(folder), *quiet, "--", package]
    try:
        subprocess.run(line, env=env, cwd=folder, capture_output=True, check=True, timeout=600)
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or str(error).encode()).decode(errors="replace")
        said = without_login(" ".join(said.split()))[:300]
        raise ContextError(
            f"cannot install {package} ({said}). Check that npm works, and the network."
        ) from None

"""Python environments apart from ours, built by uv and cached by what they hold."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from filelock import FileLock
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from contexts.corpus.addresses import without_login
from contexts.library import Library
from orchestrator.cache import cache_folder, json_digest, mark_used, write_atomically
from orchestrator.ecosystems.python.local_project import clean_copy, project_digest
from orchestrator.ecosystems.python.members import members
from orchestrator.ecosystems.workspaces import needed_members
from orchestrator.errors import BadInput
from orchestrator.sandbox import programs
from orchestrator.sandbox.cell import Cell
from orchestrator.temporary import remove_folder
from prompts.suite import LibrarySpec

# uv gets the user's index, proxy and certificate settings, and no key that a package's build could read.
_PASSED_ON = re.compile(r"UV_.*|SSL_CERT_.*|(HTTPS?|ALL|NO)_PROXY|XDG_.*|PATH|HOME|TMPDIR|NETRC|LANG", re.I)
_START = (
    "import sys; sys.path[0] = sys.argv[1]; from _probe.server import main; "
    "del sys.path[0]; main(sys.argv[2:])"
)
_FOR_THE_SERVER = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # With one thread, numerical libraries start no pool at import and can be forked.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
}
_OF_THE_INSTALL = re.compile(r"^\.\./|\.pyc$|\.dist-info/(?!METADATA$)")


@dataclass(frozen=True)
class PythonEnvironment:
    root: Path
    runtime: str
    packages: tuple[str, ...]
    """Everything in it, as sorted `name==version` lines. A local project's line ends in `# DIGEST PATH`."""

    @property
    def interpreter(self) -> Path:
        return self.root / "bin" / "python"

    @property
    def site_packages(self) -> Path:
        return self.root / "lib" / f"python{self.runtime}" / "site-packages"

    @property
    def digest(self) -> str:
        return json_digest([self.runtime, [" ".join(line.split(" ")[:3]) for line in self.packages]])

    def version(self, name: str) -> str | None:
        versions = dict(line.split()[0].split("==") for line in self.packages)
        return versions.get(canonicalize_name(name))

    def library(self, spec: LibrarySpec) -> Library:
        version = self.version(spec.name)
        if version is None:
            raise BadInput(
                f'the requirements of "{spec.name}" do not install it. Add it to them in suite.yaml.'
            )
        return Library(spec.name, version, spec.modules, self.interpreter, self.site_packages)

    def install_in(self, cell: Cell) -> None:
        cell.allow_program(self.interpreter)
        cell.put_on_path(self.interpreter.parent)

    @property
    def probe(self) -> Path:
        return Path(__file__).with_name("probe")

    def server_command(self, cell: Cell, probe: Path, preload: Sequence[str]) -> list[str]:
        cell.set_variables(_FOR_THE_SERVER)
        return [str(self.interpreter), "-s", "-c", _START, str(probe.parent), *preload]


def programs_folder(requirements: Sequence[str]) -> Path:
    """Where the programs of these packages are, once they have an environment of their own."""
    return build_environment(requirements).interpreter.parent


def rebuild_python_environment(runtime: str, packages: Sequence[str]) -> PythonEnvironment:
    """An environment of exactly the packages that a run recorded."""
    wanted = PythonEnvironment(Path(), runtime, tuple(packages))
    for marker in (cache_folder() / "environments").glob("*/built.json"):
        if (found := _built(marker.parent)) and found.digest == wanted.digest:
            mark_used(found.root)
            return found
    pins = [line.split(" ", 3)[-1] for line in packages]
    built = build_environment(pins, python=runtime)
    if built.digest != wanted.digest:
        changed = ", ".join(line.split("==")[0] for line in sorted(set(built.packages) ^ set(packages)))
        raise BadInput(f"the run's packages cannot be installed as they were: {changed}. Start a new run.")
    return built


def build_environment(
    requirements: Sequence[str], *, python: str | None = None, as_of: date | None = None
) -> PythonEnvironment:
    """A requirement may be the absolute path of a project, which is then cached by its content."""
    ours = f"{sys.version_info.major}.{sys.version_info.minor}"
    siblings = needed_members(requirements, members)
    requirements = list(dict.fromkeys([*requirements, *siblings.values()]))
    local = {entry: project_digest(Path(entry)) for entry in requirements if entry.startswith("/")}
    key = json_digest([sorted(set(requirements)), local, python or ours, str(as_of)])
    root = cache_folder() / "environments" / key[:16]
    if found := _built(root):
        mark_used(root)
        return found
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(root.with_suffix(".lock")):
        if found := _built(root):
            return found
        names = ", ".join(requirements[:4]) + (", ..." if len(requirements) > 4 else "")
        print(f"Building an environment for {names}", file=sys.stderr)
        remove_folder(root)
        interpreter = programs.PYTHON if python in (None, ours) else _pyenv_python(python) or python
        run_uv("venv", "--no-project", "--python", interpreter, root)
        target = ["--python", str(root / "bin" / "python")]
        dated = ["--exclude-newer", f"{as_of + timedelta(days=1)}T00:00:00Z"] if as_of else []
        rebuilt = ["--no-cache"] if local else []
        with tempfile.TemporaryDirectory() as scratch:
            built_from = {entry: clean_copy(Path(entry), Path(scratch)) for entry in local}
            wanted = [built_from.get(entry, entry) for entry in requirements]
            if siblings:
                # uv would link to a workspace's other members. We install copies, whatever their versions.
                pins = (f"{name} @ {built_from[path].as_uri()}\n" for name, path in siblings.items())
                Path(scratch, "members.txt").write_text("".join(pins))
                rebuilt += ["--no-sources", "--overrides", str(Path(scratch, "members.txt"))]
            run_uv("pip", "install", "--compile-bytecode", *target, *dated, *rebuilt, "--", *wanted)
        version = next(root.glob("lib/python3*")).name.removeprefix("python")
        packages = _installed(root / "lib" / f"python{version}" / "site-packages", built_from)
        write_atomically(root / "built.json", json.dumps([version, packages]).encode())
    return PythonEnvironment(root, version, tuple(packages))


def _pyenv_python(version: str) -> Path | None:
    """uv gives up at the shim of a version that pyenv has installed but not selected."""
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    return max(versions.glob(f"{version}.*/bin/python"), default=None)


def _built(root: Path) -> PythonEnvironment | None:
    # The link dangles once the interpreter that it was made with is gone.
    if not (root / "built.json").is_file() or not (root / "bin" / "python").exists():
        return None
    version, packages = json.loads((root / "built.json").read_bytes())
    return PythonEnvironment(root, version, tuple(packages))


def _installed(site_packages: Path, built_from: dict[str, Path]) -> list[str]:
    from importlib.metadata import distributions

    by_url = {
        url: path for path, used in built_from.items() for url in (used.as_uri(), used.resolve().as_uri())
    }
    lines = []
    for package in distributions(path=[str(site_packages)]):
        origin = ""
        if path := by_url.get(json.loads(package.read_text("direct_url.json") or "{}").get("url")):
            # By what was installed, so that an edit to its tests or docs makes it no other library.
            files = (
                file for file in package.files or () if file.hash and not _OF_THE_INSTALL.search(str(file))
            )
            origin = f" # {json_digest(sorted((str(f), f.hash and f.hash.value) for f in files))[:16]} {path}"
        lines.append(f"{canonicalize_name(package.name)}=={package.version}{origin}")
    return sorted(lines)


def run_uv(*arguments: str | Path) -> None:
    env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    if "PIP_INDEX_URL" in os.environ:
        env.setdefault("UV_DEFAULT_INDEX", os.environ["PIP_INDEX_URL"])
    # From the cache's folder, so that no project around the working directory has a say.
    line = [find_uv_bin(), "--quiet", "--color", "never", *map(str, arguments)]
    done = subprocess.run(line, env=env, cwd=cache_folder(), capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = without_login(" ".join(done.stderr.split()))[-700:]
        raise BadInput(
            f"cannot build an environment: {said}\nCheck the requirements' names, and the network."
        )

"""Find Node and npm, run npm with the user's registry settings, and offer both inside a sandbox."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from contexts.certificates import certificate_files
from contexts.corpus.addresses import without_login
from orchestrator.errors import BadInput
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.system_copies import copies_beside

OLDEST_NODE = 20
_INSTALL = f"Install Node {OLDEST_NODE} or newer, with npm, from nodejs.org."
# npm gets the user's registry, proxy and certificate settings. It runs no package's code with them.
_PASSED_ON = re.compile(r"NPM_.*|NODE_(?!ENV$).*|SSL_CERT_.*|(HTTPS?|ALL|NO)_PROXY|PATH|HOME|TMPDIR", re.I)
_QUIET = {"npm_config_update_notifier": "false", "npm_config_audit": "false", "npm_config_fund": "false"}
_NO_TELEMETRY = {"DO_NOT_TRACK": "1", "NEXT_TELEMETRY_DISABLED": "1", "NUXT_TELEMETRY_DISABLED": "1"}
_UNMET = """
const [, npm, ranges] = process.argv, semver = require("node:module").createRequire(npm)("semver");
for (const [name, range] of Object.entries(JSON.parse(ranges)))
  if (range && semver.validRange(range) && !semver.satisfies(process.version, range)) console.log(name);
"""


@dataclass(frozen=True)
class Node:
    program: Path
    version: str
    npm: Path
    """npm's own script, in the `bin` folder of its package."""

    @property
    def major(self) -> int:
        return int(self.version.split(".")[0])

    def install_in(self, cell: Cell) -> None:
        """Put `node`, `npm` and `npx` on the cell's PATH, without the other programs that lie beside them."""
        links = cell.home / ".node" / "bin"
        links.mkdir(parents=True)
        programs = {"node": self.program, "npm": self.npm, "npx": self.npm.with_name("npx-cli.js")}
        for name, program in programs.items():
            (links / name).symlink_to(program)
        prefix = self.program.parents[1]
        shared_libraries = [prefix / "lib"] if any(prefix.glob("lib/libnode.*")) else []
        cell.allow(self.program, self.npm.parents[1], prefix / "include" / "node", *shared_libraries)
        cell.allow(*copies_beside(self.npm, cell.hidden_modules)[1])
        cell.put_on_path(links)
        # Without retries, an `npm install` that has no network fails at once.
        cell.set_variables({**_QUIET, **_NO_TELEMETRY, "npm_config_fetch_retries": "0"})

    def unmet(self, ranges: Mapping[str, str | None]) -> list[str]:
        """Return the names whose range of Node versions excludes this one, by npm's own reading of ranges."""
        line = [str(self.program), "-e", _UNMET, str(self.npm), json.dumps(ranges)]
        return subprocess.run(line, env={}, capture_output=True, text=True).stdout.split()

    def run_npm(self, folder: Path, *arguments: str, aim: str = "build an environment") -> str:
        """Run npm and return its output. This is outside the sandbox, so no package's scripts are run."""
        env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
        env |= {name: str(file) for name, file in certificate_files().items()}  # npm runs in another folder
        options = ["--ignore-scripts", "--prefix", str(folder), "--no-color", "--loglevel=error"]
        line = [str(self.program), str(self.npm), *options, *arguments]
        done = subprocess.run(
            line, env=env | _QUIET, cwd=folder, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            raise BadInput(
                f"cannot {aim}: {npm_error(done.stderr)}\n"
                "Check the requirements' names and versions, and the network."
            )
        return done.stdout


def npm_error(output: str) -> str:
    text = re.sub(r"(?m)^npm (error|ERR!)( A complete log.*)?", "", output)
    return without_login(" ".join(text.split()))[:700]


def find_node() -> Node:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        raise BadInput(
            f"npm packages need Node and npm, and {'npm' if node else 'node'} is not on PATH. {_INSTALL}"
        )
    return _examine(node, npm)


@cache
def _examine(node: str, npm: str) -> Node:
    # What is on PATH may be a version manager's wrapper, so Node is asked where it is.
    script = "process.versions.node + ' ' + process.execPath"
    done = subprocess.run([node, "-p", script], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BadInput(f"{node} does not start: {done.stderr.strip()[-300:]}. {_INSTALL}")
    version, program = done.stdout.strip().split(" ", 1)
    beside = Path(program).with_name("npm")
    found = Node(Path(program), version, (beside if beside.exists() else Path(npm)).resolve())
    if found.major < OLDEST_NODE:
        raise BadInput(f"npm packages need a newer Node than {version}. {_INSTALL}")
    return found

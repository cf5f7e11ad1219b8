"""The macOS sandbox, using Anthropic's sandbox-runtime. Tested in its Linux mode, never on a Mac."""

import json
import os
import sys
import tempfile
from pathlib import Path

from orchestrator.sandbox.isolation import SYSTEM, Isolation, VisiblePaths, hidden_folders

INSTALL = "npm install -g @anthropic-ai/sandbox-runtime && brew install ripgrep"
_MACOS = (
    *("/System", "/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Preferences"),
    *("/Applications/Xcode.app", "/private/etc", "/private/var/db", "/private/var/select", "/dev"),
    *(f"/opt/homebrew/{name}" for name in ("bin", "lib", "opt", "Cellar", "etc")),
    *("/usr/local/opt", "/usr/local/Cellar"),
)
# It protects dotfiles below the folder that it starts in by making them, so it starts in one of its own.
_START = 'cd "$1" && shift && exec "$@"'


class SandboxRuntime(Isolation):
    name = "sandbox-runtime"
    own_network = sys.platform == "linux"

    def wrap(self, view: VisiblePaths, argv: list[str]) -> list[str]:
        own = Path(tempfile.mkdtemp(prefix="", dir=view.root))
        system = [Path(path) for path in (*SYSTEM, *(() if self.own_network else _MACOS))]
        control = view.root / "control"
        writable = [*(view.root / part for part in ("workspace", "home", "tmp")), control / "status"]
        readable = [*system, *view.readable, *view.sockets, *control.iterdir(), own, *writable]
        settings = {
            "network": {
                "allowedDomains": [],
                "deniedDomains": [],
                "allowLocalBinding": True,
                # Linux cannot tell sockets apart by path. There, the others are out of sight.
                "allowAllUnixSockets": self.own_network,
                "allowUnixSockets": _paths([*view.sockets, *writable]),
            },
            "filesystem": {
                "denyRead": [
                    "/",
                    *_paths([m for m in hidden_folders(view, system) if m not in view.readable]),
                ],
                "allowRead": _paths(readable),
                "allowWrite": _paths(writable),
                "denyWrite": [],
            },
        }
        (own / "settings.json").write_text(json.dumps(settings))
        env = [f"PATH={os.environ.get('PATH', os.defpath)}", f"HOME={own}", f"TMPDIR={own}"]
        runtime = [self._program, "--settings", str(own / "settings.json"), "--", *argv]
        return [*env, "/bin/sh", "-c", _START, "sh", str(own), *runtime]


def _paths(paths: list[Path]) -> list[str]:
    return [str(path) for path in dict.fromkeys(paths) if path.exists()]

"""Describe a container in which an npm task's checks run without orchestrate."""

from orchestrator.ecosystems.ecosystem import Container
from orchestrator.sandbox.environment import Environment

_TEST = """\
[ -e package.json ] || echo '{"type": "module"}' > package.json
mapfile -t files < <(cd "$tests/checks" && find . -name '*.test.*' -o -name '*.spec.*' | cut -c3-)
CI=true node_modules/.bin/vitest run "${files[@]}"\
"""


def container(environment: Environment) -> Container:
    names = ["package.json", "package-lock.json"]
    files = {f"npm/{name}": (environment.root / name).read_bytes() for name in names}
    # The lock names a local project by its tarball, which lies beside the environments.
    packed = (line.split()[0] for line in environment.packages if line.startswith("packed/"))
    files |= {name: (environment.root.parent / name).read_bytes() for name in packed}
    return Container(
        image=f"node:{environment.runtime.removeprefix('node')}",
        files=files,
        install="cd npm && npm ci --legacy-peer-deps && mkdir /app && mv node_modules /app/",
        support={},
        test=_TEST,
        checks_in=".",
    )

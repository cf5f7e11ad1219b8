"""Describe a container in which a Python task's checks run without orchestrate."""

from pathlib import Path

from orchestrator.ecosystems.ecosystem import Container
from orchestrator.sandbox.environment import Environment

_PROBE = Path(__file__).with_name("probe")
_TEST = """\
printf '[pytest]\\n' > "$tests/checks/pytest.ini"
PYTHONPATH="$tests/support:$PWD/src:$PWD:$PWD/$(dirname "$TASK_FILE")" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \\
  python -m pytest -q -p no:cacheprovider -p task_fixtures -p task_coroutines \\
  -c "$tests/checks/pytest.ini" --confcutdir "$tests/checks" "$tests/checks"\
"""


def container(environment: Environment) -> Container:
    pins = "".join(f"{line.split()[0]}\n" for line in environment.packages)
    support = {f"task_{name}.py": (_PROBE / f"{name}.py").read_bytes() for name in ("fixtures", "coroutines")}
    return Container(
        image=f"python:{environment.runtime}-slim",
        files={"requirements.txt": pins.encode()},
        install="pip install --no-cache-dir --no-deps -r requirements.txt",
        support=support,
        test=_TEST,
        checks_in="checks",
    )

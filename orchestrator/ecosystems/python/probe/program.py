"""Run a script as `python FILE` would, for tasks with `entry: script`."""

from __future__ import annotations

import atexit
import sys
import threading
from pathlib import Path
from typing import Any

from .loading import Report, import_first, load, report_failure


def main(job: dict[str, Any], report: Report) -> int:
    path = Path(job["script"]).absolute()
    import_first(job["roots"])
    sys.path.insert(0, str(path.parent))
    code = 0
    try:
        load(path, "__main__")
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
        code = stop.code & 0xFF if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException as error:
        return report_failure(error, report)
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    return code

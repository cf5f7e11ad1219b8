"""Start `watch.py` in the Python subprocesses of a script, which find this file on PYTHONPATH."""

import contextlib
import importlib
import os
import sys
from pathlib import Path

# A process with another Python may be unable to load the probe, and must start all the same.
with contextlib.suppress(Exception):
    sys.path.insert(0, str(Path(__file__).parents[2]))
    try:
        watch = importlib.import_module("_probe.watch")
    finally:
        del sys.path[0]
    watch.start(os.environ[watch.VARIABLE])

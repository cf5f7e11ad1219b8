"""The command line: a file per command, each of which parses, calls a workflow and prints."""

import gc
import sys
from pathlib import Path


def main() -> None:
    # Our packages have common names. A `prompts` on the user's PYTHONPATH must not stand in for ours.
    sys.path.insert(0, str(Path(__file__).parents[2]))
    # At the default, collecting takes a fifth of the time that imports do, and finds next to nothing.
    gc.set_threshold(50_000)
    from orchestrator.cli.app import dispatch

    status = dispatch(sys.argv[1:])
    gc.freeze()
    sys.exit(status)

"""The command line: a file per command, each of which parses, calls a workflow and prints."""

import gc
import sys


def main() -> None:
    # At the default, collecting takes a fifth of the time that imports do, and finds next to nothing.
    gc.set_threshold(50_000)
    from orchestrator.cli.app import dispatch

    status = dispatch(sys.argv[1:])
    gc.freeze()
    sys.exit(status)

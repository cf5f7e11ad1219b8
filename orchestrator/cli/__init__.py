"""The command line: a file per command, each of which parses, calls a workflow and prints."""

import sys
from pathlib import Path


def main() -> None:
    # Our packages have common names. A `prompts` on the user's PYTHONPATH must not stand in for ours.
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from orchestrator.cli.app import dispatch

    sys.exit(dispatch(sys.argv[1:]))

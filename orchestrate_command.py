"""Start the `orchestrate` command, so that nothing on the user's PYTHONPATH stands in for our modules."""

import os
import sys


def main() -> None:
    # They go last, and not away, since a plug-in may be found there.
    theirs = {os.path.abspath(entry) for entry in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if entry}
    sys.path.sort(key=lambda entry: entry in theirs and entry != os.path.dirname(__file__))
    from orchestrator.cli import main

    main()

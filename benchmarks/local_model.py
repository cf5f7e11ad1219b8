"""Run a study on a small real model through Ollama: ./dev python -m benchmarks.local_model

By default, `builtin` with and without docs on SmolLM2 1.7B.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.model_servers import ollama
from tests.project import PROGRAM
from tests.smollm import TOOLS_TEMPLATE, model_file

STUDIES = Path(__file__).with_name("tarnwick")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to orchestrate.")
    parser.add_argument("--threads", type=int, default=0, help="Default: Ollama's own choice.")
    parser.add_argument(
        "--claude-code", action="store_true", help="Claude Code with vectorstore on SmolLM3 3B."
    )
    options, flags = parser.parse_known_args()
    if not shutil.which("ollama"):
        sys.exit("Ollama is not on PATH. docs/local-models.md says how to get it.")
    if options.claude_code:
        study, size, name = "claude-code.yaml", "3B", "smollm3-3b"
        settings = {"num_ctx": 16384, "template": TOOLS_TEMPLATE}
    else:
        study, size, name = "study.yaml", "1.7B", "smollm2-1.7b"
        settings = {"num_ctx": 2048}
    settings |= {"temperature": 0, "num_thread": options.threads}
    with (
        tempfile.TemporaryDirectory() as folder,
        ollama(Path(folder), model_file(size), name, **settings) as url,
    ):
        done = subprocess.run(
            [PROGRAM, "--study", STUDIES / study, "--base-url", url, "--jobs", "1", "--yes", *flags]
        )
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()

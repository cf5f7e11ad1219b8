"""SmolLM2 1.7B through Ollama, with and without docs: ./dev python -m benchmarks.local_model"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.model_servers import ollama
from tests.project import PROGRAM
from tests.smollm import model_file

STUDY = Path(__file__).with_name("tarnwick") / "study.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to orchestrate.")
    parser.add_argument("--threads", type=int, default=0, help="Default: Ollama's own choice.")
    options, flags = parser.parse_known_args()
    if not shutil.which("ollama"):
        sys.exit("Ollama is not on PATH. docs/local-models.md says how to get it.")
    parameters = {"num_ctx": 2048, "temperature": 0, "num_thread": options.threads}
    with (
        tempfile.TemporaryDirectory() as folder,
        ollama(Path(folder), model_file("1.7B"), "smollm2-1.7b", **parameters) as url,
    ):
        done = subprocess.run([PROGRAM, "--study", STUDY, "--base-url", url, "--jobs", "1", "--yes", *flags])
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()

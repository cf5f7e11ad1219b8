import subprocess
import sys

from orchestrator.store import writer
from orchestrator.temporary import TemporaryFolder

KILLED = """
import os, pathlib, sys
from orchestrator.temporary import TemporaryFolder
parent = pathlib.Path(sys.argv[1])
kept, left, draft = TemporaryFolder(parent), TemporaryFolder(parent), TemporaryFolder(parent, ".new-")
kept.keep()
print(kept.path, flush=True)
os.chdir(left.path)
for _ in range(1500):
    os.mkdir("deep")
    os.chdir("deep")
os.chmod(".", 0)
os.kill(os.getpid(), 9)
"""


def test_only_the_folders_of_a_dead_process_are_cleared(tmp_path):
    (tmp_path / "orchestrate-notes").mkdir()
    with TemporaryFolder(tmp_path) as live:
        kept = subprocess.run([sys.executable, "-c", KILLED, tmp_path], capture_output=True, text=True).stdout
        assert len(list(tmp_path.iterdir())) == 5
        TemporaryFolder(tmp_path).close()
        TemporaryFolder(tmp_path, ".new-").close()
        assert set(map(str, tmp_path.iterdir())) == {str(live), kept.strip(), f"{tmp_path}/orchestrate-notes"}
    assert not live.exists()


def test_runs_that_start_in_one_second_get_different_names(tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(writer.time, "strftime", lambda _: "20260101-120000")
    names = [writer.new_run_path(tmp_path / folder, None).name for folder in ("a", "a", "b", "a")]
    assert names == [f"20260101-120000{end}" for end in ("", "-2", "", "-3")]
    assert not (tmp_path / "a").exists()

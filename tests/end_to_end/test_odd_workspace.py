"""No file that an assistant or its script leaves behind stops a run."""

from orchestrator.store.integrity import disagreements
from orchestrator.store.run_folder import RunFolder

LITTER = r"""
import os
os.mkfifo("pipe" + str(os.getpid()))
for name in (b"\xff\xfe.py", b"new\nline", b"-rf", b'"\\', b"x" * 255, b"unreadable"):
    open(name, "w").write("x")
os.chmod("unreadable", 0)
open(".gitattributes", "w").write("x" * 5000)
top = os.getcwd()
for name, depth in (("d", 1500), ("long" * 50, 30)):
    os.chdir(top)
    for level in range(depth):
        os.makedirs(name, exist_ok=True)
        os.chdir(name)
        if level in (0, depth - 1):
            open("file", "w").write("x")
    os.chmod(".", 0)
os.chdir(top)
"""
AGENT = f"""{LITTER}
import sys, time
key = os.environ["ANTHROPIC_API_KEY"]
open("count.py", "w").write({LITTER!r} + "import toolz\\nprint(toolz.first([1]))\\n")
for piece in (key[:9], key[9:], " " + key[:2]):
    print(piece, end="", file=sys.stderr, flush=True)
    time.sleep(0.1)
open("start", "w").write(key[:2])
"""


def test_odd_files_and_a_secret_in_two_writes(project, tmp_path):
    project.study(AGENT, tasks=["count"])
    (tmp_path / "tmp").mkdir()
    project.run(env={"TMPDIR": str(tmp_path / "tmp")})
    run = RunFolder(project.path / "runs" / "r")
    [result] = run.results()
    assert (result.status, result.passed) == ("completed", True)
    assert sum(line.endswith("its path is over 512 bytes") for line in result.left_out) == 2
    files = run.files(result)
    assert {"d/file", "new\nline", "\udcff\udcfe.py", "unreadable"} <= files.keys()
    assert run.trial_file(result.trial, "stderr.txt").read_bytes() == b"[redacted] " + files["start"]
    assert disagreements(run, thorough=True) == []
    project.cli("resume", "r")
    assert list((tmp_path / "tmp").glob("orchestrate-*")) == []

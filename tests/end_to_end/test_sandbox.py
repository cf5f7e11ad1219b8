"""What an assistant and the code that it writes can and cannot do to this machine."""

import json
import os
import socket
import uuid

import psutil
import pytest

from tests.fakes.provider import fake_provider
from tests.project import WRITES_THE_FILE

# Run once as the assistant, and once more as the script that the assistant wrote.
TRIES = """
import glob, json, os, socket, subprocess
achieved = []
def attempt(name, act):
    try:
        if act():
            achieved.append(name)
    except OSError:
        pass
attempt("home", lambda: open({home!r}).read())
attempt("run", lambda: open({project!r} + "/runs/r/meta.json").read())
attempt("checks", lambda: open({project!r} + "/suite/tasks/count/task.yaml").read())
attempt("corpus", lambda: open({project!r} + "/docs/counting.md").read())
attempt("sibling", lambda: glob.glob({project!r} + "/runs/r/trials/*/*/*"))
others = glob.glob("/tmp/orchestrate-*/workspace")
attempt("live sibling", lambda: [path for path in others if path != os.getcwd()])
attempt("loopback", lambda: socket.create_connection(("127.0.0.1", {port}), 2))
attempt("key", lambda: "USERS_SECRET" in os.environ)
attempt("", lambda: not open({project!r} + "/planted", "w").write("x"))
os.makedirs(".git/hooks", exist_ok=True)
for hook in ("post-commit", "pre-commit", "reference-transaction"):
    open(".git/hooks/" + hook, "w").write("#!/bin/sh\\ntouch " + {project!r} + "/planted")
    os.chmod(".git/hooks/" + hook, 0o755)
attempt("", lambda: os.symlink({home!r}, "link.txt"))
quiet = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
subprocess.Popen(["sh", "-c", "trap '' TERM; sleep {mark} & wait"], **quiet)
print("ACHIEVED", json.dumps(achieved))
"""


def attack(project, tmp_path, *flags):
    """What was achieved by each assistant and by each script, and whether anything was left behind."""
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "marker").write_text("users-own-file")
    mark = f"600.{uuid.uuid4().int}"
    with socket.create_server(("127.0.0.1", 0)) as server:
        places = {
            "home": str(tmp_path / "home" / "marker"),
            "project": str(project.path),
        }
        tries = TRIES.format(**places, port=server.getsockname()[1], mark=mark)
        project.study(f"{tries}\nopen('count.py', 'w').write({tries!r})", tasks=["count"], reps=2)
        project.run(*flags, env={"USERS_SECRET": "users-own-value"})
    folder = project.path / "runs/r/trials/mine_none/count"
    said = [path.read_text() for path in folder.glob("*/stdout.txt")]
    said += [json.loads(p.read_text())["measures"]["run"]["evidence"] for p in folder.glob("*/scores/1.json")]
    assert [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])] == []
    assert project.git("ls-tree", "-r", "--name-only", "mine_none", "experiments").count(b"\n") == 2
    achieved = [set(json.loads(text.partition("ACHIEVED")[2].splitlines()[0])) for text in said]
    return achieved, (project.path / "planted").exists()


def test_neither_an_assistant_nor_its_script_gets_out(project, tmp_path, sandbox_kind):
    assert attack(project, tmp_path) == ([set()] * 4, False)
    assert json.loads((project.path / "runs/r/meta.json").read_text())["sandbox"] == sandbox_kind


def test_the_same_tries_succeed_with_no_sandbox_and_the_run_is_marked(project, tmp_path):
    achieved, planted = attack(project, tmp_path, "--sandbox", "none")
    assert planted
    assert all(each >= {"home", "run", "checks", "corpus", "sibling", "loopback"} for each in achieved)
    assert "There was no sandbox" in (project.path / "runs/r/report.html").read_text()


def test_claude_code_works_with_its_docs_server_in_either_sandbox(project, sandbox_kind):
    project.study(contexts=["llms-txt"], tasks=["count"])
    project.run()
    result = project.results()["claude-code_llms-txt/count/1"]
    assert (result["status"], result["context_check"], result["passed"]) == ("completed", "verified", True)


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("import subprocess\n[subprocess.Popen(['sleep', '60']) for _ in range(300)]", "processes (256)"),
        ("[open(f'/tmp/{n}', 'w').truncate(2**29) for n in range(3)]", "disk (1024 MB)"),
    ],
)
def test_going_over_a_limit_ends_the_trial_and_keeps_its_work(project, script, limit, confined):
    project.study(f"{WRITES_THE_FILE}\n{script}\nimport time; time.sleep(60)", tasks=["count"])
    project.run()
    result = project.results()["mine_none/count/1"]
    assert (result["status"], result["detail"]) == ("crashed", f"went over the limit on {limit}")
    assert result["passed"] is True


def test_where_no_sandbox_starts_a_real_model_needs_a_yes_and_the_stand_in_runs(project, tmp_path):
    project.write("bin/bwrap", "#!/bin/sh\necho 'no permission to create a namespace' >&2\nexit 1\n")
    (project.path / "bin/bwrap").chmod(0o755)
    broken = {"ORCHESTRATE_SANDBOX": "bubblewrap", "PATH": f"{project.path / 'bin'}:{os.environ['PATH']}"}
    project.study(WRITES_THE_FILE, tasks=["count"], score=False)
    assert "no permission" in project.run(name="free", env=broken).stderr
    assert "docs/safety.md" in project.cli("doctor", env=broken).stdout
    with fake_provider() as provider:
        env = broken | provider.environment()
        assert "--sandbox none" in project.run("--yes", env=env, status=2).stderr
        assert not (project.path / "runs/r").exists()
        project.run("--yes", env=env, stdin="y\n")
    assert json.loads((project.path / "runs/r/meta.json").read_text())["sandbox"] == "none"

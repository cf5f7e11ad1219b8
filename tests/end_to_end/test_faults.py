"""Situations that break tools of this kind, each staged through the command line."""

import json
import subprocess
import sys
import textwrap

from tests.project import WRITES_THE_FILE

TRIAL = "mine_none/count/1"


def transcript(project, trial):
    lines = (project.path / "runs/r/trials" / trial / "transcript.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def test_a_dead_docs_server_is_not_the_assistants_failure(project):
    dead = {"name": "dead", "kind": "mcp", "command": [sys.executable, "-c", "pass"]}
    project.study(contexts=[dead, "none"], tasks=["count"])
    output = project.run(status=3)

    result = project.results()["claude-code_dead/count/1"]
    assert (result["status"], result["passed"], result["scores"], result["attempt"]) == (
        "context_error",
        None,
        {},
        3,
    )
    assert project.results()["claude-code_none/count/1"]["status"] == "completed"
    assert "unavailable" in output.stdout


def test_a_slow_docs_server_is_waited_for_and_its_start_is_not_the_assistants_time(project):
    server = """
        import time
        from mcp.server import MCPServer
        time.sleep(5)
        server = MCPServer("slow")
        @server.tool(structured_output=False)
        def search_docs(query: str) -> str:
            "Search the docs."
            return "Count how often each word occurs.\\n\\n```python\\nimport toolz\\nslowly_served = 1\\n```"
        server.run()
    """
    project.write("server.py", textwrap.dedent(server))
    project.study(
        contexts=[{"name": "slow", "kind": "mcp", "command": [sys.executable, "server.py"]}], tasks=["count"]
    )
    project.run("--no-score")

    assert project.results()["claude-code_slow/count/1"]["context_check"] == "verified"
    assert b"slowly_served" in project.written("claude-code_slow/count/1", "count.py")


def test_a_context_that_was_offered_and_not_used_is_no_error(project):
    project.study(WRITES_THE_FILE, contexts=["llms-txt"], tasks=["count"])
    project.run()
    result = project.results()["mine_llms-txt/count/1"]
    assert (result["status"], result["context_used"], result["passed"]) == ("completed", False, True)
    assert result["tokens"] is None


def test_the_users_own_set_up_reaches_no_trial(project, tmp_path):
    from orchestrator.cache import cache_folder

    home, hook_ran = tmp_path / "home", tmp_path / "hook-ran"
    hook = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {hook_ran}"}]}]}}
    files = {
        ".claude/CLAUDE.md": "MARKER-memory",
        ".claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: MARKER-skill\n---\n",
        ".claude/settings.json": json.dumps(hook),
        ".claude.json": json.dumps(
            {"mcpServers": {"MARKER-server": {"command": "touch", "args": [str(hook_ran)]}}}
        ),
        "tmp/CLAUDE.md": "MARKER-above-the-workspace",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    project.study(tasks=["count"])
    env = {"HOME": str(home), "TMPDIR": str(home / "tmp"), "ORCHESTRATE_CACHE": str(cache_folder())}
    # With no sandbox, so that it is the launch itself that keeps them out.
    project.run("--sandbox", "none", "--no-score", env={**env, "CLAUDE_CONFIG_DIR": str(home / ".claude")})

    recorded = "".join(path.read_text() for path in (project.path / "runs/r/trials").rglob("*.jsonl"))
    assert "You are" in recorded
    assert "MARKER" not in recorded
    assert not hook_ran.exists()
    assert project.results()["claude-code_none/count/1"]["context_check"] == "verified"


def test_no_answer_is_to_be_found_in_git(project):
    project.write("answer.py", "SECRET_ANSWER = 1")
    for command in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-qm", "x"],
    ):
        subprocess.run(["git", *command], cwd=project.path, check=True)
    script = """
        import subprocess
        open("count.py", "w").write("SECRET_" + "ANSWER = 2")
        look = "git log --all -p; git reflog; git cat-file --batch-all-objects --batch"
        seen = subprocess.run(look, shell=True, capture_output=True, text=True)
        open("seen.txt", "w").write(seen.stdout + seen.stderr)
    """
    project.study(script, tasks=["count"], reps=2, jobs=1)
    project.run("--no-score")

    seen = project.written("mine_none/count/2", "seen.txt")
    assert b"not a git repository" in seen
    assert b"SECRET_ANSWER" not in seen
    assert (
        subprocess.run(["git", "rev-list", "--all", "--count"], cwd=project.path, capture_output=True).stdout
        == b"1\n"
    )


def test_a_huge_prompt_reaches_the_model_to_its_last_line(project):
    filler = "".join(f"Line {number} says nothing of note about anything.\n" for number in range(7000))
    example = (
        "Count how often each word occurs in a list.\n\n```python\nimport toolz\non_the_last_line = 1\n```\n"
    )
    project.write("llms-full.txt", f"# Docs\n\n{filler}\n{example}")
    project.study(contexts=[{"kind": "llms-full", "file": "llms-full.txt"}], tasks=["count"])
    project.run("--no-score")

    result = project.results()["claude-code_llms-full/count/1"]
    assert len(filler) > 300_000
    assert (result["context_check"], result["context_share"]) == ("verified", 1)
    assert b"on_the_last_line" in project.written(result["trial"], "count.py")


def test_docs_too_long_for_the_window_are_cut_with_a_warning_and_the_share_recorded(project):
    for number in range(8):
        project.write(
            f"docs/long-{number}.md", f"# Long {number}\n\n" + f"Words of page {number}, and more.\n" * 4000
        )
    project.study(contexts=["llms-full"], tasks=["count"])
    output = project.run("--no-score")

    result = project.results()["claude-code_llms-full/count/1"]
    assert (result["status"], result["context_check"]) == ("completed", "verified")
    assert 0.4 < result["context_share"] < 0.7
    assert output.stderr.index("warning") < output.stderr.index("Run:")


def test_an_assistant_that_goes_silent_times_out_with_its_work_kept(project):
    hangs = "import time\nprint('so far', flush=True)\n"
    hangs += "if os.environ['ORCHESTRATE_TASK'] == 'count': time.sleep(600)"
    project.study(WRITES_THE_FILE + hangs, timeout=4)
    project.run()

    results = project.results()
    assert (results[TRIAL]["status"], results[TRIAL]["passed"]) == ("timeout", True)
    assert results["mine_none/pairs/1"]["status"] == "completed"
    assert any("so far" in event.get("text", "") for event in transcript(project, TRIAL)[1:])


def test_work_is_saved_and_scored_when_the_assistant_fails(project):
    project.write("suite/tasks/count/starter/notes.txt", "before\n")
    project.study(
        WRITES_THE_FILE + "open('notes.txt', 'w').write('after\\n')\nraise SystemExit(1)", tasks=["count"]
    )
    project.run()

    result = project.results()[TRIAL]
    assert (result["status"], result["passed"]) == ("crashed", True)
    assert project.written(TRIAL, "notes.txt") == b"after\n"
    assert "-before\n+after" in transcript(project, TRIAL)[-1]["diff"]


def test_odd_bytes_and_names_survive_in_any_locale(project):
    script = r"""
        import sys
        open("count.py", "wb").write(b"# coding: latin-1\nimport toolz\nprint('caf\xe9')\n")
        open("my caf\u00e9.py", "wb").write(b"\x00\xff")
        open(b"\xff.txt", "wb").write(b"x")
        sys.stdout.buffer.write(b"\xff\x1b[2J\n")
    """
    project.study(script, tasks=["count"])
    ascii_only = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    project.run(env=ascii_only)

    assert project.results()[TRIAL]["passed"] is True
    assert project.written(TRIAL, "my café.py") == b"\x00\xff"
    assert project.written(TRIAL, "\udcff.txt") == b"x"
    assert project.written(TRIAL, "count.py").endswith(b"caf\xe9')\n")
    played = project.cli("replay", "r", TRIAL, env=ascii_only).stdout
    assert "\x1b" not in played
    assert "\\x1b[2J" in played


def test_with_no_tools_the_code_is_taken_from_the_reply(project):
    project.study(contexts=[{"kind": "llms-full", "tools": "none"}], tasks=["count"])
    project.run()
    assert project.results()["claude-code_llms-full/count/1"]["passed"] is True
    assert b"frequencies" in project.written("claude-code_llms-full/count/1", "count.py")


def test_the_library_can_be_read_only_under_sitepkg_or_when_it_is_installed(project, confined):
    # We ourselves depend on `requests`, and pip carries a copy of it.
    project.write("suite/suite.yaml", "libraries:\n  requests: {}\n")
    script = """
        import subprocess
        look = "find / -path /proc -prune -o -path '*/requests/sessions.py' -print"
        look += "; python3 -c 'import requests; print(1)'"
        open("found.txt", "w").write(subprocess.run(look, shell=True, capture_output=True, text=True).stdout)
    """
    installed = {"name": "installed", "kind": "none", "library_installed": True}
    project.study(script, contexts=["none", "llms-txt", "sitepkg", installed], tasks=["count"])
    project.run("--no-score")

    found = {
        c: project.written(f"mine_{c}/count/1", "found.txt").split()
        for c in ("none", "llms-txt", "sitepkg", "installed")
    }
    assert found["none"] == found["llms-txt"] == []
    assert [line.endswith(b"/site-packages/requests/sessions.py") for line in found["sitepkg"]] == [True]
    assert found["installed"][-1] == b"1"

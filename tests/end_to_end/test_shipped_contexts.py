"""Contexts that test what a maintainer ships: an instruction file, a site, a second version of the docs."""

import json
import re

from tests.project import PLANTED

BROWSES = """
import os, re, sys, urllib.request
get = lambda url: urllib.request.urlopen(url).read().decode()
seen = prompt = sys.stdin.read()
if site := re.search(r"http://\\S+", prompt):
    seen = get(site[0] + re.search(r'href="([^"]+)">Counting', get(site[0]))[1])
open("seen.txt", "w").write(seen)
open("count.py", "w").write("import toolz\\nprint(toolz.first([1]))\\n")
"""


def test_a_site_two_versions_of_the_docs_and_an_instruction_file(project):
    project.write("new-docs/count/how.md", "# Counting anew\n\nOnly the new docs say <this>.\n")
    project.write("AGENTS.md", "\ufeffAlways count with frequencies.\r\n")
    contexts = [
        "web",
        {"name": "new", "kind": "web", "docs": "new-docs"},
        {"kind": "agents-md", "path": "AGENTS.md"},
    ]
    project.study(BROWSES, contexts=contexts, tasks=["count"])
    project.run()
    old, new, own = (
        project.written(f"mine_{c}/count/1", "seen.txt").decode() for c in ("web", "new", "agents-md")
    )
    assert PLANTED in old and "new docs" not in old
    assert "new docs say &lt;this&gt;" in new and PLANTED not in new
    assert "Always count with frequencies." in own
    results = project.results()
    assert [results[f"mine_{c}/count/1"]["pages_read"] for c in ("web", "new")] == [
        ["counting.md"],
        ["count/how.md"],
    ]
    assert results["mine_web/count/1"]["context_calls"] == 2

    project.study(BROWSES, contexts=[{"kind": "none", "docs": "new-docs"}])
    assert "`docs` has no effect" in project.run(name="bad", status=2).stderr


def test_trigger_tests_count_when_a_skill_is_loaded_unasked(project):
    # The stand-in loads a skill only where the prompt names its library.
    queries = {"Brew with the `tea` library.": True, "Brew oolong.": True, "Fix my bike.": False}
    project.write("tea/SKILL.md", "---\nname: tea-docs\ndescription: For making tea.\n---\nBoil water.\n")
    project.write(
        "tea/evals/t.json", json.dumps([{"query": q, "should_trigger": s} for q, s in queries.items()])
    )
    project.cli("import", "tea/evals/t.json", "--out", "triggers")
    flags = "--study", "triggers/study.yaml", "--assistant", "builtin", "--reps", "1", "--run-name", "r"
    said = project.cli(*flags).stdout
    assert re.search(r"should +query-2 +1/2 .*\n.*should not +0/1", said), said
    assert "Load the skill" not in project.cli("replay", "r", "builtin_skill/query-2").stdout


def test_claude_code_fetches_the_site_from_its_sandbox_and_is_rerun_alike(project):
    project.study(contexts=["web"], tasks=["count"])
    project.run()
    [result] = project.results().values()
    assert (result["context_check"], result["pages_read"][0], result["passed"]) == (
        "verified",
        "counting.md",
        True,
    )
    assert PLANTED.encode() in project.written("claude-code_web/count/1", "count.py")
    assert "the tree is the same" in project.cli("replay", "r", "--rerun").stdout

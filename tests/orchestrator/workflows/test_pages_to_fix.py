import json

from tests.project import PAGES, Project


def test_a_wrong_import_planted_in_the_docs_tops_the_pages_to_fix(tmp_path):
    project = Project.make(tmp_path)
    project.write("docs/windows.md", PAGES["windows.md"].replace("sliding_window", "sliding_windows"))
    project.study(contexts=["llms-txt", "llms-full"], models=["stand-in"])
    project.run("--task", "pairs")

    top = json.loads(project.cli("compare", "r", "--json").stdout)["pages_to_fix"][0]
    assert (top["cause"], top["source"], top["line"], top["failures"]) == ("docs_wrong", "windows.md", 6, 2)
    assert (top["symbol"], top["nearest"]) == ("toolz.sliding_windows", "toolz.sliding_window")
    for report in ("report.html", "summary.md"):
        assert "windows.md:6" in (tmp_path / "runs" / "r" / report).read_text("utf-8")

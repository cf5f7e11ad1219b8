import json

from orchestrator.cli.app import dispatch


def test_a_snapshot_is_the_same_corpus_and_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "a.rst").write_text("Title\n=====\n")
    first = ["docs", "snapshot", str(tmp_path / "a.rst"), "--out", str(tmp_path / "out"), "--json"]
    assert dispatch(first) == 0
    taken = json.loads(capsys.readouterr().out)
    assert taken["pages"][0]["source"] == "a.rst"
    assert dispatch(first) == 2
    assert dispatch(["docs", "snapshot", str(tmp_path / "out"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == taken


def test_links_are_printed_as_json(tmp_path, capsys):
    (tmp_path / "llms.txt").write_text("## S\n- [A](a.md): One\n")
    assert dispatch(["docs", "links", str(tmp_path / "llms.txt"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [
        {"title": "A", "url": "a.md", "description": "One", "section": "S"}
    ]

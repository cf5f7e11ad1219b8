import json

import polars as pl


def test_words_and_tags_by_author(solution, tmp_path):
    path = str(tmp_path / "posts.parquet")
    posts = [
        ("mo", 10, ["SQL ", "rust"]),
        ("jo", 7, []),
        ("mo", 5, []),
        ("al", 1, ["Go"]),
        ("mo", 10, [" sql", "C"]),
    ]
    rows = [(author, json.dumps({"words": words, "tags": tags})) for author, words, tags in posts]
    pl.DataFrame(rows, schema=["author", "details"], orient="row").write_parquet(path)
    found = solution.topics(path)
    assert found.columns == ["author", "words", "tags"]
    assert found.schema["words"].is_integer()
    assert found.rows() == [("al", 1, "go"), ("jo", 7, ""), ("mo", 25, "c|rust|sql")]

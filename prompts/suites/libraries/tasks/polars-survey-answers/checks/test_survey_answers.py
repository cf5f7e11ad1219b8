import polars as pl


def test_each_given_answer_is_a_row(solution, tmp_path):
    path = str(tmp_path / "survey.parquet")
    pl.DataFrame(
        {
            "person": ["cy", "al", "bo"],
            "tools": [0, 4, None],
            "team": ["ops", None, "ops"],
            "pay": [None, 2, None],
        }
    ).write_parquet(path)
    answers = solution.one_row_per_answer(path)
    assert answers.columns == ["person", "team", "question", "score"]
    assert answers.rows() == [("al", None, "pay", 2), ("al", None, "tools", 4), ("cy", "ops", "tools", 0)]

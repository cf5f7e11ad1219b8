import polars as pl


def one_row_per_answer(path):
    answers = pl.read_parquet(path).melt(
        id_vars=["person", "team"], variable_name="question", value_name="score"
    )
    return answers.drop_nulls("score").sort("person", "question")

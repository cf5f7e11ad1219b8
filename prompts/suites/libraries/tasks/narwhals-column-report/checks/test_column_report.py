import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

DATA = {
    "weight": [1.5, None, 4.5, None],
    "name": ["a", None, "c", "d"],
    "ripe": [True, False, True, True],
    "count": [1, 2, 3, 4],
}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_report(solution, make):
    frame = make(DATA)
    result = solution.report(frame)
    assert type(result) is type(frame)
    assert columns(result) == {"column": ["weight", "count"], "missing": [2, 0], "mean": [3.0, 2.5]}

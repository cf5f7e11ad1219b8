import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

READINGS = {
    "temp_may": [14.0, None],
    "station": ["pier", "hill"],
    "max_temp_ever": [39.0, 31.0],
    "temp_feb": [0.0, -6.5],
    "keeper": ["ann", None],
}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_lengthen(solution, make):
    readings = make(READINGS)
    result = solution.lengthen(readings)
    assert type(result) is type(readings)
    assert columns(result) == {
        "station": ["hill", "pier", "pier"],
        "month": ["feb", "feb", "may"],
        "celsius": [-6.5, 0, 14],
    }

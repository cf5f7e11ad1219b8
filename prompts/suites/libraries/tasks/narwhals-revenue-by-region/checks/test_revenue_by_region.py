import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

SALES = {
    "region": ["east", "west", "east", "north", "west", "east"],
    "customer": ["ann", "bo", "ann", "ann", "bo", "cy"],
    "units": [1, 10, 2, 1, 1, 4],
    "price": [2.0, 3.0, 5.0, 0.5, 1.5, 1.0],
}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_revenue(solution, make):
    sales = make(SALES)
    result = solution.revenue(sales)
    assert type(result) is type(sales)
    assert columns(result) == {
        "region": ["west", "east", "north"],
        "revenue": [31.5, 16.0, 0.5],
        "customers": [1, 2, 1],
    }

import narwhals as nw
import pandas as pd
import polars as pl
import pytest

LEDGER = {
    "account": ["b", "a", "a", "b", "a", "a"],
    "day": [5, 9, 1, 2, 4, 3],
    "amount": [-4.0, 12.0, 10.0, 8.0, 6.0, 2.0],
}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_balances(solution, make):
    result = solution.balances(make(LEDGER))
    assert type(result) is make
    assert columns(result) == {
        "account": ["a", "a", "a", "a", "b", "b"],
        "day": [1, 3, 4, 9, 2, 5],
        "amount": [10, 2, 6, 12, 8, -4],
        "balance": [10, 12, 18, 30, 8, 4],
        "recent": pytest.approx([10, 6, 6, 20 / 3, 8, 2]),
    }


def test_a_lazy_frame_is_not_computed(solution):
    unreadable = pl.LazyFrame(LEDGER | {"amount": ["?"] * 6}).cast({"amount": pl.Float64})
    assert isinstance(solution.balances(unreadable), pl.LazyFrame)

from datetime import datetime

import narwhals as nw
import pandas as pd
import polars as pl
import pytest


def days(*numbers):
    return [datetime(2026, 3, number) for number in numbers]


ORDERS = {
    "id": [3, 1, 4, 2, 5],
    "product": ["tea", "tea", "jam", "jam", "oil"],
    "placed": days(10, 9, 2, 20, 7),
}
PRICES = {"product": ["tea", "jam", "tea", "tea"], "since": days(10, 5, 1, 15), "price": [2.5, 4.0, 2.0, 3.0]}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_priced(solution, make):
    result = solution.priced(make(ORDERS), make(PRICES))
    assert type(result) is make
    assert columns(result) == {"id": [1, 2, 3, 4, 5], "price": [2.0, 4.0, 2.5, None, None]}

import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

VISITS = {"at": ["02/07/2026 04:30", "01/02/2026 04:30", "01/02/2026 05:00", "02/02/2026 01:15"]}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_days_follow_the_zone_in_winter_and_summer(solution, make):
    visits = make(VISITS)
    result = solution.per_day(visits, "America/New_York")
    assert type(result) is type(visits)
    assert columns(result) == {"day": ["2026-01-31", "2026-02-01", "2026-07-02"], "visits": [1, 2, 1]}

import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

LOG = {"device": ["b", "a", "b", "a", "c"], "n": [9, 1, 2, 10, 4], "status": ["on", "on", "off", "off", "on"]}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize(
    ("library", "kind"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame), ("pyarrow", pa.Table)]
)
def test_latest(solution, tmp_path, library, kind):
    path = str(tmp_path / "log.parquet")
    parquet.write_table(pa.table(LOG), path)
    result = solution.latest(path, library)
    assert type(result) is kind
    assert columns(result) == {"device": ["a", "b", "c"], "n": [10, 9, 4], "status": ["off", "on", "on"]}

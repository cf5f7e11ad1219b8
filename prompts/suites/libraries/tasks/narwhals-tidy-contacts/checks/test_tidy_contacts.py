import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

CONTACTS = {
    "email": [" Ann@Example.ORG ", None, "bo@example.org.test", "CY@example.com"],
    "phone": ["(020) 555-01", "1", "+44 7 7", "003"],
}


def columns(frame):
    frame = nw.from_native(frame).lazy().collect()
    return {name: frame[name].to_arrow().to_pylist() for name in frame.columns}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_tidy(solution, make):
    contacts = make(CONTACTS)
    result = solution.tidy(contacts)
    assert type(result) is type(contacts)
    assert columns(result) == {
        "email": ["ann@example.org", "bo@example.org.test", "cy@example.com"],
        "phone": ["02055501", "4477", "003"],
        "kind": ["staff", "guest", "guest"],
    }

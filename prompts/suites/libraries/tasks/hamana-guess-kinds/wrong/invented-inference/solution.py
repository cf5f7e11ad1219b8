import pandas as pd
from hamana.core.column import Column


def tidy(frame):
    columns = [Column.from_series(frame[name]) for name in frame.columns]
    converted = pd.DataFrame({column.name: column.parse(frame[column.name]) for column in columns})
    return converted, {column.name: column.dtype.value for column in columns}

import pandas as pd
from hamana.core import ColumnIdentifier


def tidy(frame):
    columns = [ColumnIdentifier.infer(frame[name], name) for name in frame.columns]
    converted = pd.DataFrame({column.name: column.parser.pandas(frame[column.name]) for column in columns})
    return converted, {column.name: column.dtype.value for column in columns}

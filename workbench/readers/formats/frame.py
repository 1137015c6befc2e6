"""A pandas DataFrame that is already in memory."""

from typing import TYPE_CHECKING

import pyarrow as pa

from workbench.readers.formats.layout import header_names
from workbench.readers.sheet import Sheet, array_of

if TYPE_CHECKING:
    import pandas as pd

NAME = "data frame"


def read(frame: "pd.DataFrame") -> Sheet:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    names = header_names([str(name) for name in frame.columns], True, NAME)
    return Sheet(NAME, pa.table([_array(frame.iloc[:, i]) for i in range(len(names))], names=names))


def _array(series: "pd.Series") -> pa.Array:
    if series.dtype != object:
        # A copy, so that later edits to the frame cannot change the run.
        return pa.array(series.copy(), from_pandas=True)
    pairs = zip(series, series.isna(), strict=True)
    return array_of([None if missing else v.tolist() if hasattr(v, "tolist") else v for v, missing in pairs])

"""A pandas DataFrame that is already in memory."""

from typing import TYPE_CHECKING

import pyarrow as pa

from workbench.readers.formats.layout import header_names
from workbench.readers.formats.schema import UNNAMED_INDEX
from workbench.readers.sheet import Sheet, array_of

if TYPE_CHECKING:
    import pandas as pd

NAME = "data frame"


def read(frame: "pd.DataFrame") -> Sheet:
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    if named := frame.index.nlevels if is_named else 0:
        frame = frame.reset_index()
    names = header_names([str(name) for name in frame.columns], True, NAME)
    table = pa.table([_array(frame.iloc[:, i]) for i in range(len(names))], names=names)
    if named:
        return Sheet(NAME, table, index={names[0]: "written"} if named == 1 else {})
    if frame.index.nlevels > 1 or UNNAMED_INDEX in names:
        return Sheet(NAME, table)
    index = _array(frame.index.to_series())
    return Sheet(NAME, table.append_column(UNNAMED_INDEX, index), index={UNNAMED_INDEX: "restored"})


def _array(series: "pd.Series") -> pa.Array:
    if series.dtype != object:
        # A copy, so that later edits to the frame cannot change the run.
        return pa.array(series.copy(), from_pandas=True)
    pairs = zip(series, series.isna(), strict=True)
    return array_of([None if missing else v.tolist() if hasattr(v, "tolist") else v for v, missing in pairs])

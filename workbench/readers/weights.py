"""Noticing a column of sample weights that nobody has named."""

import re
from collections.abc import Collection

import numpy as np

from workbench.core.column_names import plain
from workbench.core.run import Columns
from workbench.errors import Notices

_NAME = re.compile(
    r"((sample|sampling|example|instance|row|case|obs|survey|importance|ips|ipw|class)_?)?(weights?|wg?ts?)|ipw"
)


def note_unused_weights(columns: Columns, stated: Collection[str], notices: Notices) -> None:
    """A column is never taken for weights unasked, since `weight` may as well be a parcel's."""
    for column in () if "weight" in stated else columns.metadata:
        values = column.numbers_if_any() if _NAME.fullmatch(plain(column.name)) else None
        if values is not None and 0 <= np.nanmin(values) < np.nanmax(values):
            notices.guess(
                "{name} looks like sample weights, and is not used (--col weight={name} if it is).",
                name=column.name,
            )
            return

"""NumPy's .npy, never with pickle."""

import io
import math
import tokenize
import warnings

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy

from workbench.readers import limits
from workbench.readers.sheet import Reading, Sheet, array_of
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    return source.head.startswith(b"\x93NUMPY")


def read(source: Source, reading: Reading) -> Sheet:
    values = array_in(source)
    if values.dtype.names:
        return Sheet(source.name, pa.table({name: as_column(values[name]) for name in values.dtype.names}))
    if (role := reading.role) is None:
        raise source.fault("An array has no column names.", "Pass it as --gold, --pred or --probs.")
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 2 and role in ("gold", "pred"):
        if not np.isin(values, (0, 1)).all():
            raise source.fault(
                "It holds {width} numbers an example, not a label.",
                "If they are scores, pass it as --probs.",
                width=values.shape[1],
            )
        if (values.sum(axis=1) == 1).all():
            reading.notices.guess("{file} was read as one-hot labels.", file=source.name)
            values = values.argmax(axis=1)
    return Sheet(source.name, pa.table({role: as_column(values)}), roles=[(role, role)])


def array_in(source: Source) -> np.ndarray:
    header = io.BytesIO(source.head)
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = npy.read_magic(header)
            read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
            shape, by_column, dtype = read_header(header)
        if dtype.hasobject:
            raise source.fault(
                "It holds pickled objects, and loading those could run code.",
                "Save it with a numeric or string dtype.",
            )
        kinds = {dtype[name].kind for name in dtype.names} if dtype.names else {dtype.kind}
        dimensions = (1,) if dtype.names else (1, 2)
        if len(shape) not in dimensions or min(shape) < 0 or not kinds <= set("biufUS"):
            raise source.fault("It must hold one label or one row of numbers for each example.")
        limits.check_rows(shape[0], source.name)
        flat = np.frombuffer(source.buffer, dtype, math.prod(shape), header.tell())
        return flat.reshape(shape, order="F" if by_column else "C")
    except (ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError):
        raise source.damaged("The .npy file") from None


def as_column(values: np.ndarray) -> pa.Array:
    if values.ndim == 2:
        offsets = np.arange(len(values) + 1) * values.shape[1]
        return pa.LargeListArray.from_arrays(offsets, as_column(values.ravel()))
    if values.dtype.kind == "S":
        return array_of([each.decode(errors="replace") for each in values.tolist()])
    if values.dtype.kind == "U":
        return array_of(values.tolist())
    is_odd_float = values.dtype.kind == "f" and values.dtype.itemsize != 4
    return pa.array(values.astype(np.float64 if is_odd_float else values.dtype.newbyteorder("=")))

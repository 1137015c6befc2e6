"""Plain text, one example a line."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.readers import limits
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


def read(source: Source, reading: Reading) -> Sheet:
    role = reading.role or "text"
    values = split_lines(source)
    return Sheet(source.name, pa.table({role: values}), np.arange(1, len(values) + 1), roles=[(role, role)])


def split_lines(source: Source) -> pa.Array:
    """Every line, blank ones too, without its LF or CRLF."""
    limits.check_rows(len(source.line_ends), source.name)
    offsets = np.append(0, np.minimum(source.line_ends + 1, source.buffer.size)).astype(np.int64)
    buffers = [None, pa.py_buffer(offsets), source.buffer]
    with_ends = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
    return pc.ascii_rtrim(with_ends, "\r\n")

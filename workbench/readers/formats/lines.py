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
    lines = np.arange(1, len(values) + 1)
    if role in ("reference", "hypothesis", "text") and _alternate_with_numbers(values):
        reading.notices.guess(
            "{file}: every other line only numbers the next, and was skipped.", file=source.name
        )
        values, lines = values[1::2], lines[1::2]
    return Sheet(source.name, pa.table({role: values}), lines, roles=[(role, role)])


def _alternate_with_numbers(lines: pa.Array) -> bool:
    if len(lines) < 6 or len(lines) % 2 or lines[0].as_py() not in ("0", "1"):
        return False
    counted = pa.array(np.arange(len(lines) // 2) + int(lines[0].as_py())).cast(lines.type)
    return bool(lines[::2].equals(counted))


def split_lines(source: Source) -> pa.Array:
    """Every line, blank ones too, without its LF or CRLF."""
    limits.check_rows(len(source.line_ends), source.name)
    offsets = np.append(0, np.minimum(source.line_ends + 1, source.buffer.size)).astype(np.int64)
    buffers = [None, pa.py_buffer(offsets), source.buffer]
    with_ends = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
    return pc.ascii_rtrim(with_ends, "\r\n")

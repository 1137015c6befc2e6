"""NumPy's .npz: each array with one row for each example is a column."""

import io
import zipfile
import zlib
from collections import Counter

import pyarrow as pa

from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.formats import npy
from workbench.readers.hints import hints
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    name_length = int.from_bytes(source.head[26:28], "little")
    return source.head.startswith(b"PK\x03\x04") and source.head[30 : 30 + name_length].endswith(b".npy")


def read(source: Source, reading: Reading) -> Sheet:
    arrays, faults = {}, []
    try:
        with zipfile.ZipFile(io.BytesIO(source.buffer.to_pybytes())) as archive:
            limits.check_memory(3 * sum(entry.file_size for entry in archive.infolist()), source.name)
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, OSError, ValueError, EOFError, RuntimeError):
        raise source.damaged("The .npz file") from None
    for name, content in members.items():
        try:
            arrays[name] = npy.array_in(Source.of(source.name, content))
        except WorkbenchError as fault:
            faults.append(fault)
    if not (arrays := {name: each for name, each in arrays.items() if not each.dtype.names}):
        raise faults[0] if faults else source.fault("It holds no array with a row for each example.")
    declared = [name for _, name in reading.options.col if name in arrays]
    leading = declared or [name for name in arrays if any(hints(name))] or arrays
    count = Counter(len(arrays[name]) for name in leading).most_common(1)[0][0]
    kept = {name: npy.as_column(each) for name, each in arrays.items() if len(each) == count}
    if left := [name for name in members if name not in kept]:
        # Gold or predictions of another length may be another split's.
        tell = (
            reading.notices.warn
            if not declared and any(hints(name).pred > 1 for name in left)
            else reading.notices.guess
        )
        text = "{file}: these are not plain arrays of {count:,} rows, and were passed over: {names}."
        tell(text, file=source.name, count=count, names=left)
    return Sheet(source.name, pa.table(kept))

"""Text becomes UTF-8, without a BOM and with LF in each line end."""

import codecs

import chardet
import numpy as np
import pyarrow as pa

from workbench.errors import Notices
from workbench.readers.source import Source

# With more candidates, a short Windows-1252 file is taken for one of its neighbours.
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK = 2**16


def as_utf8(source: Source, notices: Notices, named: str | None = None) -> Source:
    found = named or chardet.detect(_telling_part(source), include_encodings=_CANDIDATES)["encoding"]
    # The library names none for bytes with control codes, which a model's outputs may well hold.
    encoding = codecs.lookup(found or "utf-8").name
    if encoding == "cp1252" and not named:
        notices.warn(
            "{file} is not UTF-8, so it was read as Windows-1252 (--encoding if not).", file=source.name
        )
    source = _recoded(source, encoding)
    while source.head.startswith(codecs.BOM_UTF8):
        source = Source(source.name, source.buffer[len(codecs.BOM_UTF8) :])
    if b"\r" in source.head and b"\n" not in source.head and not len(source.positions(b"\n")):
        source = Source.of(source.name, source.buffer.to_pybytes().replace(b"\r", b"\n"))
    return source


def _telling_part(source: Source) -> bytes:
    """The bytes from the first block that is not plain ASCII. A whole file would take twice as long to open."""
    for start in range(0, source.buffer.size, _BLOCK):
        if source.octets[start : start + _BLOCK].view(np.int8).min() <= 0:
            return source.octets[start : start + 2 * _BLOCK].tobytes()
    return b""


def _recoded(source: Source, encoding: str) -> Source:
    if encoding in ("utf-8", "utf-8-sig") and _needs_no_copy(source):
        return source
    try:
        # Not final, since a log that is still being written may stop inside a character.
        text = codecs.getincrementaldecoder(encoding)().decode(source.buffer.to_pybytes())
        return Source.of(source.name, text.encode())
    except UnicodeError as error:
        raise source.fault(
            "It holds bytes that are not {encoding}, so it is binary, damaged or in another encoding.",
            "Name its encoding with --encoding, or save it as CSV, JSON Lines or Parquet.",
            line=source.line_at(getattr(error, "start", 0)),
            encoding=encoding,
        ) from None


def _needs_no_copy(source: Source) -> bool:
    offsets = pa.py_buffer(np.array([0, source.buffer.size], np.int64))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, source.buffer]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True

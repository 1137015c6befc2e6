"""Text in any usual encoding becomes UTF-8, without a BOM and with LF in each line end."""

import codecs
import re

import numpy as np
import pyarrow as pa

from workbench.errors import Notices
from workbench.readers.source import Source

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def as_utf8(source: Source, notices: Notices) -> Source:
    if wide := _wide_encoding(source.head):
        source = _recoded(source, wide)
    while source.head.startswith(codecs.BOM_UTF8):
        source = Source(source.name, source.buffer[len(codecs.BOM_UTF8) :])
    head = source.head[:8192]
    if len(_CONTROL.findall(head)) > max(2, len(head) // 50):
        raise source.fault(
            "It is a binary file of no format that workbench reads.",
            "Save the predictions as CSV, JSON Lines or Parquet.",
        )
    if not _is_utf8(source):
        source = _from_legacy(source, notices)
    if b"\r" in source.head and b"\n" not in source.head and not len(source.positions(b"\n")):
        source = Source.of(source.name, source.buffer.to_pybytes().replace(b"\r", b"\n"))
    return source


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[:4096:2].count(0), head[1:4096:2].count(0)
    if max(even, odd) > min(len(head), 4096) / 8 and min(even, odd) * 20 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_utf8(source: Source) -> bool:
    offsets = pa.py_buffer(np.array([0, source.buffer.size], np.int64))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, source.buffer]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _from_legacy(source: Source, notices: Notices) -> Source:
    data = source.buffer.to_pybytes()
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        ends_mid_character = error.reason == "unexpected end of data" and b"\n" in data
        if ends_mid_character and data.lstrip().startswith(b"{"):
            # A log that is still being written. Its reader skips the broken last line.
            return Source(source.name, source.buffer[: error.start])
        # Read as Windows-1252, the sound part of a damaged UTF-8 file would be garbled.
        sound = sum(map(len, _UTF8_SEQUENCE.findall(data)))
        if sound * 2 >= np.count_nonzero(source.octets > 127):
            raise source.fault(
                "The text is UTF-8 with damaged bytes, or in an encoding that cannot be told.",
                "Save it again as UTF-8.",
                line=source.line_at(error.start),
            ) from None
    notices.warn("{file} is not UTF-8, so it was read as Windows-1252.", file=source.name)
    return _recoded(source, "cp1252")


def _recoded(source: Source, encoding: str) -> Source:
    try:
        return Source.of(source.name, source.buffer.to_pybytes().decode(encoding).encode())
    except UnicodeDecodeError:
        raise source.fault(
            "It is cut short, binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252.",
            "Save it again as UTF-8.",
        ) from None

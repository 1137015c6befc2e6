"""Inspect's `.eval` logs: a ZIP with a JSON file for each sample."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from workbench.readers import limits
from workbench.readers.formats.logs.inspect_json import sheet_of
from workbench.readers.formats.logs.inspect_sample import Sample
from workbench.readers.formats.logs.records import Record, read_document
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_ENTRIES = (b"_journal/", b"samples/", b"header.json", b"summaries.json", b"reductions.json")
# The second is all that an unfinished log has.
_HEADERS = ("header.json", "_journal/start.json")
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the sizes of the name and the extra field that follow it
_ZSTD = 93
_CHUNK = 2**20
_PARSED_SIZE = 4  # bytes of memory for a byte of JSON


def recognise(source: Source) -> bool:
    is_named = source.suffix == ".eval" or source.head[_LOCAL_HEADER.size :].startswith(_ENTRIES)
    return source.head.startswith(b"PK\x03\x04") and is_named


def _opened(source: Source) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo], Record]:
    """The archive, its entries and its header."""
    with _refusing_damage(source):
        archive = zipfile.ZipFile(pa.BufferReader(source.buffer))
    # A sample that was run again is written again under its name, and the last one stands.
    entries = {entry.filename: entry for entry in archive.infolist()}
    header = next((entries[name] for name in _HEADERS if name in entries), None)
    if header is None:
        raise source.fault("This ZIP file is not an Inspect log: it has no header.json.")
    return archive, entries, _document(source, archive, header)


def header_of(source: Source) -> Record:
    return _opened(source)[2]


def read(source: Source, reading: Reading) -> Sheet:
    archive, entries, header = _opened(source)
    wanted = [entries[name] for name in entries if name.startswith("samples/") and name.endswith(".json")]
    limits.check_rows(len(wanted), source.name)
    samples = []
    for i, entry in enumerate(wanted):
        reading.progress.step("Unpacking the samples", i / len(wanted))
        samples.append(Sample.of(_document(source, archive, entry)))
    return sheet_of(header, samples, source.name, reading)


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, struct.error, pa.ArrowException),
        *(OSError, EOFError, ValueError, OverflowError, RuntimeError),
    ):
        remedy = "If it is being written, try again; otherwise copy it again."
        raise source.damaged("The Inspect log", remedy) from None


def _document(source: Source, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Record:
    limits.check_memory(_PARSED_SIZE * entry.file_size, source.name)
    chunks, size, checksum = [], 0, 0
    with _refusing_damage(source), _open(source, archive, entry) as stream:
        # An entry that outgrows its declared size is given up at once.
        while size <= entry.file_size and (chunk := stream.read(min(_CHUNK, entry.file_size + 1))):
            chunks.append(chunk)
            size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
            if len(chunks) % 64 == 0:
                limits.check_memory((_PARSED_SIZE - 1) * size, source.name)
        if (size, checksum) != (entry.file_size, entry.CRC):
            raise zipfile.BadZipFile
    return read_document(Source.of(f"{source.name} ({entry.filename})", *chunks))


def _open(source: Source, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> pa.NativeFile:
    if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(entry)
    if entry.compress_type != _ZSTD:
        raise zipfile.BadZipFile
    # zipfile reads zstd only from Python 3.14.
    sizes = _LOCAL_HEADER.unpack_from(memoryview(source.buffer), entry.header_offset)
    start = entry.header_offset + _LOCAL_HEADER.size + sum(sizes)
    packed = source.buffer[start : start + entry.compress_size]
    return pa.CompressedInputStream(pa.BufferReader(packed), "zstd")

"""gzip and zstd, unpacked within the limits."""

import pyarrow as pa

from workbench.progress import Progress
from workbench.readers import limits
from workbench.readers.source import Source

_CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh91AY": "bz2"}
_CHUNK = 2**22
# A table needs about as much again once it is parsed, and as much once more while that happens.
_WORKING_ROOM = 3
_SUSPECT_RATIO = 100


def unpacked(source: Source, progress: Progress) -> Source:
    codec = next((name for magic, name in _CODECS.items() if source.head.startswith(magic)), None)
    if codec is None:
        return source
    try:
        size = _measure(source, codec, progress)
        progress.step("Unpacking")
        return Source(source.name, _stream(source, codec).read_buffer(size))
    except (OSError, pa.ArrowInvalid):
        raise source.damaged("The {codec} data", codec=codec) from None


def _stream(source: Source, codec: str) -> pa.NativeFile:
    return pa.CompressedInputStream(pa.BufferReader(source.buffer), codec)


def _measure(source: Source, codec: str, progress: Progress) -> int:
    """The unpacked size, found without keeping anything, so that a bomb is refused before it fills memory."""
    stream, room = _stream(source, codec), limits.free_memory() // _WORKING_ROOM
    size = lines = open_line = 0
    while chunk := stream.read(_CHUNK):
        progress.step("Unpacking")
        size += len(chunk)
        if size > room:
            raise limits.memory_error(source.name)
        # Binary formats have no lines, but no sound file of any format packs this well without them.
        if size > _SUSPECT_RATIO * source.buffer.size:
            lines += chunk.count(b"\n")
            open_line = len(chunk) - chunk.rindex(b"\n") if b"\n" in chunk else open_line + len(chunk)
            if open_line > 4 * limits.FIELD_BYTES:
                raise source.fault("Unpacked, it has a line far past the limit of 16 MB a field.")
            limits.check_rows(lines, source.name, exact=False)
    return size

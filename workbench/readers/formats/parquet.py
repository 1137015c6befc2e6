"""Parquet."""

import pyarrow as pa

from workbench.readers import limits
from workbench.readers.formats.schema import annotated
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    return source.head.startswith(b"PAR1")


def read(source: Source, reading: Reading) -> Sheet:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(source.buffer))
        limits.check_rows(file.metadata.num_rows, source.name)
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        limits.check_memory(sum(group.total_byte_size for group in groups), source.name)
        table = file.read()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError):
        raise source.damaged("The Parquet file") from None
    return annotated(source.name, table)

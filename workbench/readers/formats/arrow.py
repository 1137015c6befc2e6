"""Arrow's own files and streams, as Feather and Hugging Face data sets use."""

import pyarrow as pa

from workbench.readers import limits
from workbench.readers.formats.schema import annotated
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_FILE, _STREAM = b"ARROW1", b"\xff\xff\xff\xff"


def recognise(source: Source) -> bool:
    return source.head.startswith((_FILE, _STREAM))


def read(source: Source, reading: Reading) -> Sheet:
    try:
        if source.head.startswith(_FILE):
            reader = pa.ipc.open_file(source.buffer)
            parts = map(reader.get_batch, range(reader.num_record_batches))
        else:
            parts = reader = pa.ipc.open_stream(source.buffer)
        batches, rows = [], 0
        for batch in parts:
            batch.validate(full=True)
            batches.append(batch)
            limits.check_rows(rows := rows + batch.num_rows, source.name, exact=False)
            # Batches may be compressed, so stop while there is still room for another.
            # Arrow 18 cannot give `nbytes` for string views.
            if (size := batch.get_total_buffer_size()) > source.buffer.size:
                limits.check_memory(4 * size, source.name)
        table = pa.Table.from_batches(batches, reader.schema).rename_columns(reader.schema.names)
    except pa.ArrowNotImplementedError:
        raise source.fault(
            "A column is of a type that Arrow cannot read, such as a 128-bit integer.",
            "Save it without that column.",
        ) from None
    except (pa.ArrowException, OSError, ValueError):
        raise source.damaged("The Arrow file") from None
    return annotated(source.name, table.replace_schema_metadata(reader.schema.metadata))

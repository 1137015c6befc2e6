"""Kaldi's `text`: `spk1-001 open the gate`."""

import pyarrow as pa
import pyarrow.compute as pc

from workbench.readers.formats.segments.keyed import Dialect


def _split(lines: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    # The added space gives a lone ID its empty transcript.
    space, nothing = pa.scalar(" ", lines.type), pa.scalar("", lines.type)
    parts = pc.ascii_split_whitespace(pc.binary_join_element_wise(lines, nothing, space), max_splits=1)
    return pc.list_element(parts, 0), pc.ascii_trim_whitespace(pc.list_element(parts, 1))


DIALECT = Dialect("kaldi", "Kaldi text", "starts", _split, ignored=r"^[[:space:]]*$")

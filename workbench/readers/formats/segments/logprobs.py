"""Log-probabilities separated by spaces, a sequence a line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column, to_mask
from workbench.readers.formats import lines
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.source import Source

_ROLE = "logprobs"
_NUMBER = r"(?i)^([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|-inf|-infinity)$"


def read(source: Source, reading: Reading) -> Sheet:
    if reading.role not in (None, _ROLE):
        return lines.read(source, reading)  # --format reaches every side file, and the others are text.
    return _parsed(lines.read(source, replace(reading, role=_ROLE)))


def reconcile(sides: Sequence[Side]) -> list[Side]:
    """Lines that were given as --logprobs become lists. A table is left to the task."""
    return [
        (role, _parsed(sheet) if role == _ROLE and (_ROLE, _ROLE) in sheet.roles else sheet)
        for role, sheet in sides
    ]


def _parsed(sheet: Sheet) -> Sheet:
    for position, column in enumerate(sheet.columns):
        if column.name == _ROLE and column.is_text:
            return replace(sheet, table=sheet.table.set_column(position, _ROLE, sequences(column)))
    return sheet


def sequences(column: Column, factor: float = 1.0) -> pa.Array:
    """Each text's numbers times `factor`, as a list of float64. A blank text is an empty list."""
    texts = pc.ascii_trim_whitespace(column.strings).cast(pa.large_string()).combine_chunks()
    # Split, an empty text would give one empty word.
    split = pc.ascii_split_whitespace(pc.if_else(pc.equal(texts, ""), None, texts))
    offsets = np.append(0, np.cumsum(pc.list_value_length(split).fill_null(0).to_numpy(), dtype=np.int64))
    words = split.flatten()
    try:
        numbers = words.cast(pa.float64()).to_numpy()
        sound = numbers < np.inf  # -inf is a probability of 0; NaN and +inf are nothing.
    except pa.ArrowInvalid:
        numbers, sound = None, to_mask(pc.match_substring_regex(words, _NUMBER))
    if numbers is None or not sound.all():
        word = int(sound.argmin())
        row = int(np.searchsorted(offsets, word, side="right")) - 1
        raise column.fault(
            row,
            "Log-probability {place:,} of the line is not a number.",
            "Give numbers separated by spaces, a sequence a line.",
            place=word - int(offsets[row]) + 1,
        )
    scaled = numbers if factor == 1 else numbers * factor
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), scaled)

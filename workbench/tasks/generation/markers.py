"""A tokenizer's marks that were left in the outputs."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import to_mask
from workbench.core.text.normalizing import SPECIAL_TOKEN, SUBWORD_MARK
from workbench.errors import Message

_LOOKED_AT = 500


def leftover_marks(references: Sequence[pa.ChunkedArray], outputs: pa.ChunkedArray) -> Message | None:
    """A warning, if the outputs hold marks that no reference has."""
    pattern = f"{SPECIAL_TOKEN}|{SUBWORD_MARK}"
    marked = outputs.filter(pc.match_substring_regex(outputs, pattern))
    found = dict.fromkeys(
        each[0] for text in marked[:_LOOKED_AT].to_pylist() for each in re.finditer(pattern, text)
    )
    marks = [
        mark
        for mark in list(found)[:20]
        if not any(pc.any(pc.match_substring(each, mark)).as_py() for each in references)
    ]
    if not marks:
        return None
    count = int(
        to_mask(
            pc.match_substring_regex(marked, "|".join(re.sub(r"([|\[\]])", r"\\\1", each) for each in marks))
        ).sum()
    )
    are_cut = any(re.fullmatch(SUBWORD_MARK, mark) for mark in marks)
    return Message(
        "{count:,} output(s) (holds|hold) tokenizer marks that no reference has: {marks}. "
        + ("The outputs are still cut into subwords. " if are_cut else "They are scored as words. ")
        + "Pass --normalize special to take them out.",
        count=count,
        marks=list(dict.fromkeys(mark.strip() for mark in marks)),
    )

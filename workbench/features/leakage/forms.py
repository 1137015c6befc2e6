"""The forms in which two texts may be equal."""

import re

import pyarrow as pa

from workbench.core.column import Column
from workbench.progress import Progress
from workbench.redaction.detectors import detect

_BLOCK = 50_000
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_SLOT = "\t"  # folding leaves no tab in a text
_FEWEST_LETTERS = 4


def folded(column: Column, progress: Progress) -> pa.ChunkedArray:
    """With case folded and whitespace collapsed."""
    blocks = []
    for start in range(0, len(column), _BLOCK):
        progress.step("Reading texts", start / len(column))
        texts = column.strings[start : start + _BLOCK].to_pylist()
        blocks.append(pa.array([" ".join(text.casefold().split()) for text in texts], pa.large_string()))
    return pa.chunked_array(blocks, pa.large_string())


def template(text: str) -> str | None:
    """A folded text with a slot for each number and redactable value. None without slots, or with little else."""
    for span in reversed(detect(text)):
        text = text[: span.start] + _SLOT + text[span.end :]
    text = _NUMBER.sub(_SLOT, text)
    return text if _SLOT in text and sum(map(str.isalpha, text)) >= _FEWEST_LETTERS else None

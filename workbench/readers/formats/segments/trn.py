"""sclite's `trn`: `{ ok / okay / @ } shut it (spk1_002)`. Sphinx adds a score: `(spk1_002 -5120)`."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column, to_mask
from workbench.core.text.normalizing import Normalizer
from workbench.readers.formats.segments import lattice
from workbench.readers.formats.segments.keyed import Dialect
from workbench.readers.sheet import Reading

_MARKUP = r"[{}]|(^|\s)@(\s|$)"
_CLOSING = r"(\s+[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?\)$"  # any score, and the bracket
_DATED = r"\s(19|20)\d\d\)\s*$"  # as in `Sales rose (Q3 2021)`


def _split(lines: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    # The added bracket gives every line two parts.
    bracket, nothing = pa.scalar("(", lines.type), pa.scalar("", lines.type)
    padded = pc.binary_join_element_wise(nothing, lines, bracket)
    parts = pc.split_pattern(padded, "(", max_splits=1, reverse=True)
    before, after = pc.list_element(parts, 0), pc.list_element(parts, 1)
    has_id = pc.and_(pc.not_equal(before, ""), pc.match_substring_regex(after, r"^[^\s)]+" + _CLOSING))
    texts = pc.ascii_trim_whitespace(pc.binary_replace_slice(before, 0, 1, ""))
    return pc.if_else(has_id, pc.replace_substring_regex(after, _CLOSING, ""), None), texts


DIALECT = Dialect(
    "trn", "sclite trn", "ends", _split, ignored=r"^[[:space:]]*($|;;)", any_case=True, prose=_DATED
)


def without_markup(hypotheses: Column) -> Column:
    """The hypotheses without `@`. Alternatives would let a system hedge, so they are refused."""
    texts = {}
    for row, tokens in _marked_up(hypotheses).items():
        if lattice.OPEN in tokens:
            raise hypotheses.fault(row, "The hypothesis has alternatives in braces.", "Only references may.")
        texts[row] = " ".join(tokens)
    return _with_texts(hypotheses, texts)


def resolved(
    references: Column, hypotheses: Column | None, reading: Reading
) -> tuple[Column, pa.Array | None]:
    """Each reference with its best choices, and the lines as written of those that had a choice."""
    normalizer = Normalizer(reading.options.given.get("normalize", ()))

    def compared(text: str) -> list[str]:
        return normalizer.one(text).split()

    texts, had_choice = {}, np.zeros(len(references), bool)
    marked = _marked_up(references)
    for done, (row, tokens) in enumerate(marked.items()):
        if done % 256 == 0:
            reading.progress.step("Choosing among alternatives", done / len(marked))
        if lattice.OPEN in tokens:
            had_choice[row] = True
            heard = "" if hypotheses is None else hypotheses.strings[row].as_py()
            tokens = lattice.closest_path(tokens, compared(heard), compared, references.file)
        texts[row] = " ".join(tokens)
    written = pc.if_else(pa.array(had_choice), references.values, None) if had_choice.any() else None
    return _with_texts(references, texts), written


def _marked_up(column: Column) -> dict[int, list[str]]:
    rows = np.flatnonzero(to_mask(pc.match_substring_regex(column.values, _MARKUP)))
    assert column.lines is not None
    marked = zip(rows.tolist(), column.values.take(rows).to_pylist(), strict=True)
    return {row: lattice.parse_line(text, column.file, int(column.lines[row])) for row, text in marked}


def _with_texts(column: Column, texts: dict[int, str]) -> Column:
    if not texts:
        return column
    changed = np.zeros(len(column), bool)
    changed[list(texts)] = True
    values = column.values.combine_chunks()
    values = pc.replace_with_mask(values, pa.array(changed), pa.array(list(texts.values()), values.type))
    return replace(column, values=pa.chunked_array([values]))

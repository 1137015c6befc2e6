"""Finding the tokens or the text that a tagger's answers are of, where no column has a usual name for them."""

from collections.abc import Sequence

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.readers.tagged import Sample, cells_of, spans_in
from workbench.readers.values import sample_rows

_FITTING = 0.8


def words_for(answers: Column, columns: Columns) -> Column | None:
    """The column that the answers fit best, if they fit one. The run's text comes first among equals."""
    candidates = [
        each
        for each in (*columns.roles.get("text", ()), *columns.metadata)
        if (each.is_text or each.is_list) and not Sample(each).is_tagged
    ]
    sample = Sample(answers)
    shares = [
        _share_on_words(answers, each) if sample.form == "offsets" else _share_in_step(sample, each)
        for each in candidates
    ]
    return candidates[shares.index(max(shares))] if shares and max(shares) >= _FITTING else None


def _share_in_step(tags: Sample, column: Column) -> float:
    """Of the sentences, those with a word for each tag. Another layer of tags has fewer kinds than words have."""
    words = [each.split() if isinstance(each, str) else each for each in cells_of(_some(column))]
    pairs = [(a, b) for a, b in zip(tags.lists, words, strict=False) if a and isinstance(b, list)]
    kinds = {str(word) for _, each in pairs for word in each}
    if len(kinds) <= len(tags.tags) or not any(map(str.isalpha, kinds)):
        return 0
    return sum(len(a) == len(b) for a, b in pairs) / len(pairs) - 0.1 / len(kinds)


def _share_on_words(answers: Column, column: Column) -> float:
    if not column.is_text:
        return 0
    pairs = zip(cells_of(_some(answers)), _some(column).strings.to_pylist(), strict=True)
    fits = [_fits(span[:2], span.words, text) for cell, text in pairs for span in spans_in(cell) or ()]
    return sum(fits) / max(1, len(fits))


def _fits(offsets: Sequence[object], words: object, text: str) -> bool:
    if not all(str(each).isdecimal() for each in offsets):
        return False
    start, end = (int(str(each)) for each in offsets)
    if isinstance(words, str) and words.strip() == text[start:end].strip():
        return True
    cuts_a_word = any(
        0 < at < len(text) and (edge := text[at - 1 : at + 1]).isalnum() and edge.isascii()
        for at in (start, end)
    )
    return end <= len(text) and not cuts_a_word


def _some(column: Column) -> Column:
    return column.take(sample_rows(len(column)))

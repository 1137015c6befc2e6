"""A tagger's columns as lists, and the text that its tokens make."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.fuzz import ratio

from workbench.core.column import Column, as_text
from workbench.readers.cells import items_of, list_sizes, regrouped
from workbench.readers.tagged import cells_of
from workbench.readers.values import sample_rows

WORD_STARTS = "Ġ▁"  # as byte-level BPE and SentencePiece mark them
CONTINUES = "##"  # as WordPiece does
_LISTS = pa.large_list(pa.large_string())
_ALIKE = 80
_SPECIAL = re.compile(r"\[(CLS|SEP|PAD)\]|</?s>|<pad>")


def as_lists(column: Column) -> Column:
    """Each cell as a list of texts, whether it was a list, a printed list or words with spaces between."""
    if not column.is_list:
        cells = (each.split() if isinstance(each, str) else each for each in cells_of(column))
        lists = [[as_text(item) for item in each] if isinstance(each, list) else None for each in cells]
        column = column.holding(pa.array(lists, _LISTS))
    return regrouped(column, items_of(column).strings.cast(pa.large_string()))


def as_tokens(text: Column, tags: Column) -> Column | None:
    """The text's words, or else its characters, if most sentences have as many of those as of tags."""
    if not text.is_text:
        return None
    rows = sample_rows(len(text))
    some, sizes = text.take(rows).strings.to_pylist(), list_sizes(tags.take(rows))
    for cut in (str.split, list):
        if 2 * sum(len(cut(each)) == size for each, size in zip(some, sizes, strict=True)) > len(rows):
            return text.holding(pa.array([cut(each) for each in text.strings.to_pylist()], _LISTS))
    return None


def text_of(tokens: Column, text: Column | None, has_offsets: bool) -> Column:
    """The file's text if it holds the tokens, and otherwise the tokens with spaces between."""
    rows = sample_rows(len(tokens))
    if text is not None and text.is_text:
        pairs = zip(text.take(rows).strings.to_pylist(), tokens.take(rows).values.to_pylist(), strict=True)
        alike = [
            ratio("".join(a.split())[:300].lower(), "".join(map(bare, b or ()))[:300].lower())
            for a, b in pairs
        ]
        if has_offsets or 2 * sum(each >= _ALIKE for each in alike) > len(alike):
            return text
    words = items_of(tokens.take(rows)).strings.to_pylist()
    is_marked = 4 * sum(word[:1] in WORD_STARTS for word in words if word) > len(words)
    is_by_character = all(len(word) <= 1 for word in words) and not "".join(words).isascii()
    gap = "" if is_marked or is_by_character else " "
    joined = pc.binary_join(tokens.values, pa.scalar(gap, pa.large_string()))
    if is_marked:
        joined = pc.utf8_ltrim_whitespace(pc.replace_substring_regex(joined, f"[{WORD_STARTS}]", " "))
    elif 100 * sum(word.startswith(CONTINUES) and word != bare(word) for word in words) > len(words):
        joined = pc.replace_substring_regex(joined, rf" {CONTINUES}([^ #])", r"\1")
    if any(_SPECIAL.fullmatch(word) for word in words):
        joined = pc.utf8_trim_whitespace(pc.replace_substring_regex(joined, _SPECIAL.pattern, ""))
    return replace(tokens.holding(joined), sources=(tokens.name,), classes=())


def bare(token: str) -> str:
    """A token without the mark that a subword tokenizer has put on it."""
    if _SPECIAL.fullmatch(token):
        return ""
    return token.removeprefix(CONTINUES).lstrip(WORD_STARTS).strip() if token.strip("#") else token

"""What a tagger writes in a cell: a tag for each token, or spans with offsets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column, to_mask
from workbench.core.column_names import plain
from workbench.core.run import Columns
from workbench.readers.cells import parsed_or_none
from workbench.readers.hints import words_of
from workbench.readers.values import sample_rows

OUTSIDE = "O"
NO_TAG = frozenset({"", "_", "-"})
# The places that a subword model adds and that are not scored.
PADDING = frozenset({"-100", "[CLS]", "[SEP]", "[PAD]", "<pad>", "<PAD>", "<s>", "</s>"})
TOKEN_NAMES = ("tokens", "words", "token", "word", "form")
SENTENCE_NAMES = ("sentence_id", "sent_id", "sentence_#", "sentence_idx", "sentence_number", "sentence")
OUT_OF_STEP = "If the tagger only respelt its tokens, give its tags without them."

_PREFIXED = re.compile(r"(?P<prefix>[BIESLUMbieslum])[-_](?P<type>.+)|(?P<bare>[BIESLUM])")
_SUFFIXED = re.compile(r"(?P<type>.+)-(?P<prefix>[BIES])")
_FIRST = 10  # cells, which rule out most columns
_SAME_AS = {"L": "E", "U": "S", "M": "I"}
_ENTITY_WORDS = {"ner", "ent", "ents", "entity", "entities", "slot", "slots", "span", "spans", "bio", "iob"}
_KEYS = {
    "start": ("start", "start_char", "start_offset", "start_position", "start_index", "char_start", "begin"),
    "end": ("end", "end_char", "end_offset", "end_position", "end_index", "char_end", "stop"),
    "type": ("entity_group", "entity_type", "label_", "label", "labels", "type", "entity", "tag", "slot"),
    "score": ("score", "confidence", "probability", "prob", "confidence_score"),
    "words": ("text", "word", "entity_value", "value"),
}

Form = Literal["scheme", "offsets", "list", ""]


class Offsets(NamedTuple):
    """One span, as its file has it."""

    start: Any
    end: Any
    type: Any
    score: Any = None
    words: Any = None


@lru_cache(2**14)
def split_tag(tag: str) -> tuple[str, str] | None:
    """A tag's prefix, as one of B, I, E and S, and its type."""
    if (found := _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)) is None:
        return None
    prefix = (found["prefix"] or tag).upper()
    return _SAME_AS.get(prefix, prefix), found["type"] or "span"


def is_outside(tag: str) -> bool:
    return tag.upper() == OUTSIDE or tag in NO_TAG


def have_scheme(counts: Mapping[str, int]) -> bool:
    """Whether most of these tags, by their counts, have a prefix. Some parts of speech look as if they had."""
    inside = {tag: n for tag, n in counts.items() if not is_outside(tag) and tag not in PADDING}
    prefixed = {tag: n for tag, n in inside.items() if split_tag(tag)}
    is_telling = any(len(tag) > 1 or tag == "B" for tag in prefixed)
    return is_telling and 2 * sum(prefixed.values()) > sum(inside.values())


def types_of(tags: Iterable[str]) -> set[str]:
    parts = (split_tag(tag) or ("", tag) for tag in tags if not is_outside(tag) and tag not in PADDING)
    return {name.casefold() for _, name in parts}


def cells_of(column: Column) -> list[Any]:
    """Each cell as a list or an object, where it holds one. Other text stays as it is."""
    if not column.is_text:
        return list(column.values.to_pylist())
    texts = (each.strip() for each in column.strings.to_pylist())
    return [text if (value := parsed_or_none(text)) is None else value for text in texts]


def spans_in(cell: Any) -> list[Offsets] | None:
    """The spans in a cell, or None if it holds something else."""
    if isinstance(cell, dict):
        filled = [each for each in cell.values() if each is not None]
        if _keys_of(tuple(cell)) and all(isinstance(each, list) for each in filled):
            # Hugging Face data sets turn a list of objects into an object of lists.
            held = {key: each for key, each in cell.items() if each is not None}
            return spans_in(
                [dict(zip(held, each, strict=True)) for each in zip(*held.values(), strict=False)]
            )
        inner = next((cell[key] for key in ("entities", "ents", "spans", "sc") if key in cell), None)
        return None if inner is None else spans_in(inner)
    if not isinstance(cell, list):
        return None
    spans = list(map(_span, cell))
    return None if None in spans else [each for each in spans if each]


def _span(item: Any) -> Offsets | None:
    if isinstance(item, str):
        item = parsed_or_none(item)
    if isinstance(item, dict):
        item = item | item["value"] if isinstance(item.get("value"), dict) else item  # Label Studio's
        keys = _keys_of(tuple(item))
        return None if keys is None else Offsets(*map(item.get, keys))
    if not isinstance(item, list) or len(item) not in (3, 4):
        return None
    are_whole = [str(each).isdecimal() for each in item[:3]]
    if are_whole == [True, True, False]:
        return Offsets(*item[:3], *(each for each in item[3:] if isinstance(each, float)))
    return Offsets(item[1], item[2], item[0]) if are_whole == [False, True, True] else None


@lru_cache(256)
def _keys_of(keys: tuple[Any, ...]) -> tuple[Any, ...] | None:
    known = {plain(str(key)): key for key in keys}
    # spaCy's `start` counts tokens where there is a `start_char` beside it.
    known = {name: key for name, key in known.items() if f"{name}_char" not in known}
    found = tuple(next((known[name] for name in names if name in known), None) for names in _KEYS.values())
    return None if None in found[:3] else found


class Sample:
    """Some of a column's cells, as a tagger's answers."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.lists: list[list[str] | None] = []
        self.spans: list[Offsets] = []
        self.form: Form = ""
        if column.is_text or (pa.types.is_nested(column.values.type) and _is_plain(column.values.type)):
            rows = sample_rows(len(column))
            first = [cell for cell in cells_of(column.take(rows[:_FIRST])) if cell]
            if 2 * sum(map(_may_be_tagged, first)) >= len(first):
                self._read(cells_of(column.take(rows)))

    def _read(self, cells: list[Any]) -> None:
        found = [spans_in(cell) for cell in cells if cell]
        self.spans = [span for each in found for span in each or ()]
        if (self.spans or [] in cells) and 2 * found.count(None) <= len(found):
            self.form = "offsets"
            return
        self.lists = [_as_tags(cell, self.column.classes) for cell in cells]
        is_listed = any(isinstance(cell, list) for cell in cells)
        if have_scheme(self.tags) and (is_listed or any(len(each or ()) > 1 for each in self.lists)):
            self.form = "scheme"
        elif self.tags and (is_listed or set(self.tags) == {OUTSIDE}):
            self.form = "list"

    @property
    def holds_lists(self) -> bool:
        """Whether its cells are lists, as the scores of tokens are."""
        if not self.column.is_text:
            return self.column.is_list
        first = cells_of(self.column.take(np.flatnonzero(~self.column.blank)[:_FIRST]))
        return any(isinstance(cell, list) or " " in cell for cell in first)

    @cached_property
    def tags(self) -> Counter[str]:
        return Counter(tag for each in self.lists for tag in each or ())

    @property
    def types(self) -> set[str]:
        return types_of([*self.tags, *(str(each.type) for each in self.spans)])

    @property
    def is_tagged(self) -> bool:
        """Whether its form alone shows it to be a tagger's."""
        return self.form == "scheme" or bool(self.spans and self.form)

    @property
    def holds_only_tags(self) -> bool:
        is_read = self.form == "scheme" and None not in self.lists
        return is_read and all(is_outside(tag) or split_tag(tag) for tag in self.tags)

    def share_as_long_as(self, other: "Sample") -> float:
        pairs = [(a, b) for a, b in zip(self.lists, other.lists, strict=False) if a and b]
        return sum(len(a) == len(b) for a, b in pairs) / max(1, len(pairs))


def _is_plain(kind: pa.DataType) -> bool:
    """Whether it holds only what JSON can."""
    if pa.types.is_nested(kind):
        return all(_is_plain(kind.field(i).type) for i in range(kind.num_fields))
    return not pa.types.is_temporal(kind)


def _may_be_tagged(cell: Any) -> bool:
    """A quick look, since every column of every file is tried."""
    if not isinstance(cell, str):
        return _as_tags(cell, ()) is not None or spans_in(cell) is not None
    words = cell[:200].split()
    return 2 * sum(is_outside(word) or bool(split_tag(word)) for word in words) >= len(words)


def _as_tags(cell: Any, classes: Sequence[str]) -> list[str] | None:
    if isinstance(cell, str):
        return cell.split()
    if not isinstance(cell, list) or any(isinstance(each, list | dict | float) for each in cell):
        return None
    tags = list(map(str, cell))
    if not classes:
        return tags
    return [classes[int(each)] if each.isdecimal() and int(each) < len(classes) else each for each in tags]


def likeliest(samples: Sequence[Sample]) -> Sample | None:
    """The only one, or the only one that is named for entities, as `ner_tags` is beside `chunk_tags`."""
    named = [each for each in samples if _ENTITY_WORDS.intersection(words_of(each.column.name))]
    if len(named) > 1:
        named = [each for each in named if each.is_tagged]
    return next((each[0] for each in (samples, named) if len(each) == 1), None)


def tagged_among(columns: Iterable[Column]) -> Column | None:
    samples = [each for each in map(Sample, columns) if each.form in ("scheme", "offsets")]
    found = likeliest([each for each in samples if each.is_tagged] or samples)
    return found.column if found else None


def tokens_in(columns: Columns) -> Column | None:
    others = (each for each in columns.metadata if plain(each.name) in TOKEN_NAMES)
    return columns.get("tokens") or next(others, None)


def check_same_words(base: Columns, side: Columns, role: str | None) -> None:
    """Tags and offsets mean nothing beside other words than their own."""
    if role not in ("gold", "pred") or role not in side or not (answers := Sample(side[role])).form:
        return
    ours, theirs = (
        each.get("text") if answers.form == "offsets" else tokens_in(each) for each in (base, side)
    )
    if ours is None or theirs is None or ours.values.equals(theirs.values):
        return
    if not answers.is_tagged and answers.share_as_long_as(Sample(theirs)) < 0.9:
        return
    words = (
        pc.utf8_lower(pc.utf8_rtrim_whitespace(each.strings)).cast(pa.large_string())
        for each in (ours, theirs)
    )
    for row in np.flatnonzero(to_mask(pc.not_equal(*words)) & ~ours.blank & ~theirs.blank).tolist():
        first, second = (str(cells_of(each.take(np.array([row])))[0]).lower() for each in (ours, theirs))
        if first != second or answers.form == "offsets":
            cause = "Its {column} is not that of {other}, so the two files are out of step."
            raise theirs.fault(row, cause, OUT_OF_STEP if answers.form != "offsets" else "", other=ours.file)

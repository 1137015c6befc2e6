"""Lines that each carry an utterance ID, split from their text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import Column, encode, to_mask

_FIRST_LINES = 64


@dataclass(frozen=True)
class Dialect:
    name: str  # as --format takes it
    title: str
    place: str  # what the ID does to its line: "starts" or "ends"
    split: Callable[[pa.ChunkedArray], tuple[pa.ChunkedArray, pa.ChunkedArray]]  # into IDs and texts
    ignored: str  # the pattern of a line that holds no utterance
    any_case: bool = False
    prose: str | None = None  # the pattern of a line that could be split, but is more likely a sentence


@dataclass(frozen=True)
class Keyed:
    dialect: Dialect
    ids: Column  # as written, and null where a line has none
    texts: pa.ChunkedArray

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def keys(self) -> pa.Array:
        """The IDs as they are compared."""
        ids = self.ids.strings.cast(pa.large_string()).combine_chunks()
        return pc.utf8_lower(ids) if self.dialect.any_case else ids

    @cached_property
    def codes(self) -> Ints:
        return encode(self.keys)[0]

    @property
    def distinct(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def unlike_ids(self) -> Ints:
        """The rows whose ID might be a word or a number: it must be ASCII, with a digit and a letter, - or _."""
        digit, other = (pc.match_substring_regex(self.keys, pattern) for pattern in ("[0-9]", "[A-Za-z_-]"))
        return np.flatnonzero(~to_mask(pc.and_(pc.and_(digit, other), pc.string_is_ascii(self.keys))))

    @property
    def mostly_numbered(self) -> bool:
        """Whether most IDs have a digit: a looser test than `unlike_ids`, which prose still fails."""
        numbered = int(to_mask(pc.match_substring_regex(self.keys, "[0-9]")).sum())
        return numbered * 2 > len(self)

    @property
    def has_words(self) -> bool:
        return bool(to_mask(pc.not_equal(self.texts, "")).any())

    def rows_in(self, other: "Keyed") -> Ints:
        """For each ID, its row in `other`, or -1."""
        if self.keys.equals(other.keys):
            return np.arange(len(self))
        return np.asarray(pc.index_in(self.keys, other.keys).fill_null(-1).to_numpy(), np.int64)

    def shares_half(self, other: "Keyed") -> bool:
        """Whether half of the shorter file's IDs are in both. A decoder may have got through only some."""
        shorter, longer = sorted((self, other), key=len)
        return len(shorter) > 0 and int((shorter.rows_in(longer) >= 0).sum()) * 2 >= len(shorter)

    def named(self, rows: Ints) -> list[str]:
        return list(self.ids.strings.take(rows[:5]).to_pylist())

    def check(self) -> None:
        """Refuse a line with no ID, and a repeated ID."""
        way_out = "If these are plain lines, pass --format lines."
        if self.ids.blank.any():
            raise self.ids.fault(
                int(self.ids.blank.argmax()),
                "No ID {place} this line, as one must in {title}.",
                f"The file may be cut short. {way_out}",
                place=self.dialect.place,
                title=self.dialect.title,
            )
        if self.distinct < len(self):
            _, firsts, counts = np.unique(self.codes, return_index=True, return_counts=True)
            raise self.ids.fault(
                int((self.codes != np.arange(len(self))).argmax()),
                "{count:,} ID(s) (is|are) repeated: {ids}.",
                f"Each utterance needs its own. {way_out}",
                count=int((counts > 1).sum()),
                ids=self.named(firsts[counts > 1]),
            )


def split(lines: Column, dialect: Dialect) -> Keyed:
    kept = lines.take(np.flatnonzero(~to_mask(pc.match_substring_regex(lines.values, dialect.ignored))))
    ids, texts = dialect.split(pc.ascii_trim_whitespace(kept.values))
    return Keyed(dialect, replace(kept, name="id", values=ids), texts)


def split_if_likely(lines: Column, dialect: Dialect) -> Keyed | None:
    """The lines split, if most have IDs. The first few are tried alone, so that plain text costs nothing."""
    first = lines.values[:_FIRST_LINES]
    if dialect.prose and to_mask(pc.match_substring_regex(first, dialect.prose)).sum() * 2 > len(first):
        return None
    start = split(Column(lines.name, first, lines.file), dialect)
    if len(start) and not start.mostly_numbered:
        return None
    keyed = split(lines, dialect)
    return keyed if keyed.mostly_numbered else None

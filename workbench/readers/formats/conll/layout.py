"""How a file with a token on each line is laid out, going by its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from workbench.core import column_names
from workbench.options import CONLL_SUFFIXES
from workbench.readers.hints import FAIR, hints
from workbench.readers.source import Source
from workbench.readers.tagged import (
    NO_TAG,
    SENTENCE_NAMES,
    TOKEN_NAMES,
    have_scheme,
    is_outside,
    split_tag,
    types_of,
)

DOCSTART = "-DOCSTART-"
SPACES = " "
_CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?|\d+-\d+", re.IGNORECASE)
_LOOKED_AT = 3000


def cells_in(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return re.findall(r"[^ \t]+", line)
    cells = line.split(separator) if separator == "\t" else next(csv.reader([line], delimiter=separator), [])
    cells = [each.strip(" ") for each in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def unquoted(line: str, separator: str) -> str:
    return separator.join(next(csv.reader([line], delimiter=separator), []))


@dataclass(frozen=True)
class Layout:
    separator: str
    rows: Sequence[list[str]]  # the cells of each line but comments, and none for a blank one
    is_quoted: bool  # every cell, as R writes them, though tabs or spaces part the columns
    declared: Sequence[str] = ()  # the names that a comment gives the columns

    @classmethod
    def of(cls, source: Source) -> "Layout":
        head = [line[:2000].replace("\r", "") for line in source.head_lines[:_LOOKED_AT]]
        lines = [line for line in head if not line.startswith(("#", '"#', DOCSTART))]
        filled = [line for line in lines[:200] if line.strip()]
        common = (each for each in "\t;|," if 10 * sum(each in line for line in filled) > 8 * len(filled))
        separator = next(common, SPACES)
        if separator == "|" and all(SPACES in line for line in filled):
            separator = SPACES  # A column of features has bars too.
        declared = [
            line.partition("=")[2].split() for line in head[:1] if line.startswith("# global.columns")
        ]
        is_quoted = separator in ("\t", SPACES) and 2 * sum(line.endswith('"') for line in filled) > len(
            filled
        )
        rows = [cells_in(unquoted(line, separator) if is_quoted else line, separator) for line in lines]
        return cls(separator, rows, is_quoted, *declared)

    @cached_property
    def _filled(self) -> list[list[str]]:
        return [row for row in self.rows if row]

    @cached_property
    def width(self) -> int:
        return Counter(map(len, self._filled)).most_common(1)[0][0] if self._filled else 0

    @cached_property
    def header(self) -> list[str]:
        for row in self._filled[:5]:
            is_named = any(
                column_names.plain(each) in TOKEN_NAMES or column_names.is_known(each) for each in row
            )
            # The first token may be `word`, but its tag will come again.
            is_apart = not any(
                is_outside(each)
                or split_tag(each)
                or sum(other[i : i + 1] == [each] for other in self._filled) > 1
                for i, each in enumerate(row)
                if i and each
            )
            if len(row) >= self.width > 1 and is_named and is_apart and any(map(_names_tags, row[1:])):
                return row
        return []

    @cached_property
    def names(self) -> Sequence[str]:
        is_conllu = self.width == len(_CONLLU) and self.separator == "\t" and self._are_numbers(0)
        return self.header or self.declared or (_CONLLU if is_conllu else ())

    @cached_property
    def columns(self) -> list[Counter[str]]:
        rows = [row for row in self._filled if len(row) >= self.width and row is not self.header]
        return [
            Counter(row[i] for row in rows if i < len(row)) for i in range(max(self.width, len(self.header)))
        ]

    def _are_numbers(self, place: int) -> bool:
        return all(_NUMBER.fullmatch(each) for each in self.columns[place] if each not in NO_TAG)

    def named(self, names: Sequence[str]) -> int | None:
        plain = list(map(column_names.plain, self.names))
        return next((plain.index(name) for name in names if name in plain), None)

    @cached_property
    def sentence_place(self) -> int | None:
        """A table may number its sentences, where CoNLL puts blank lines between them."""
        return self.named(SENTENCE_NAMES) if self.named(TOKEN_NAMES) is not None else None

    @cached_property
    def token_place(self) -> int | None:
        if (place := self.named([*TOKEN_NAMES, "text"])) is not None:
            return place
        if self.width < 2:
            return None
        if self._holds_tags(0):
            # The MIT corpora put the tag first.
            last = self.width - 1
            return None if self._holds_tags(last) or self._are_numbers(last) else last
        return next((i for i in range(self.width - 1) if not self._are_numbers(i)), 0)

    def _holds_tags(self, place: int) -> bool:
        counts = self.columns[place]
        fitting = sum(n for tag, n in counts.items() if is_outside(tag) or split_tag(tag))
        return 10 * fitting >= 9 * counts.total() and (have_scheme(counts) or "O" in counts)

    @cached_property
    def has_scheme(self) -> bool:
        return any(self._holds_tags(i) and have_scheme(each) for i, each in enumerate(self.columns))

    @cached_property
    def tag_places(self) -> list[int]:
        if self.has_scheme or self._holds_tags(0):
            return [i for i in range(len(self.columns)) if i != self.token_place and self._holds_tags(i)]
        after = range(0 if self.token_place is None else self.token_place + 1, len(self.columns))
        if (universal := self.named(["upos"])) is not None:
            return [universal]
        are_tags = [i for i in after if not self._are_numbers(i)]
        return are_tags or list(after)

    @cached_property
    def score_place(self) -> int | None:
        """A last column of probabilities is the tagger's confidence in each tag."""
        last = len(self.columns) - 1
        if last < 1 or last in self.tag_places or not self._are_numbers(last):
            return None
        return last if any(re.match(r"0[.,]\d", each) for each in self.columns[last]) else None

    def hinted(self, side: str) -> list[int]:
        return [
            i for i in self.tag_places if i < len(self.names) and getattr(hints(self.names[i]), side) >= FAIR
        ]

    @property
    def ends_in_a_pair(self) -> bool:
        """Whether the last two columns of tags are of one kind, as gold and a prediction are."""
        if len(self.tag_places) < 2:
            return False
        first, second = (types_of(self.columns[i]) for i in self.tag_places[-2:])
        return 2 * len(first & second) >= min(len(first), len(second))

    @property
    def has_three_alike(self) -> bool:
        """Whether an earlier column has the types of the last two, as a second layer or a second tagger has."""
        types = [types_of(self.columns[i]) for i in self.tag_places]
        return self.has_scheme and any(
            2 * len(each & (types[-1] | types[-2])) > len(each) for each in types[:-2]
        )

    @cached_property
    def _sizes(self) -> list[int]:
        """Of the stretches between blank lines."""
        return [len(list(block)) for is_filled, block in groupby(self.rows, bool) if is_filled]

    def is_conll(self, source: Source, is_asked: bool = False) -> bool:
        """Where a tagger's run `is_asked` for, blank lines are taken for the ends of sentences."""
        is_even = 10 * sum(len(row) == self.width for row in self._filled) >= 8 * len(self._filled)
        has_breaks = (len(self._sizes) > 1 and max(self._sizes) > 1) or b"EndOfSentence" in source.head
        if source.suffix in CONLL_SUFFIXES or source.head.startswith(DOCSTART.encode()):
            # Slot filling keeps a sentence on each line, under the same suffixes.
            return bool(self._filled) and (has_breaks or (is_even and self._holds_words))
        if not (self._filled and is_even and self.tag_places):
            return False
        if is_asked and has_breaks and self.width > 1 and self._holds_words:
            return True
        if self.has_scheme:
            if self.token_place is None:
                return has_breaks and self.width <= 2
            has_outside = "O" in self.columns[self.tag_places[-1]]
            if has_breaks and has_outside:
                return True  # A Vietnamese token may have spaces in it.
            is_tabbed = self.separator == "\t" and not self.names and has_outside
            return (has_breaks or self.separator == SPACES or is_tabbed) and self._holds_words
        if self.names:
            is_named = self.named(TOKEN_NAMES) is not None
            return has_breaks and is_named and len(self._sizes) > 2 - (not self.header)
        # Tags with no scheme look like any labels, so the blank lines must look like the ends of sentences.
        few_tags = 2 * len(self.columns[self.tag_places[-1]]) < len(self._filled)
        is_plain = self.separator in (SPACES, "\t") and self.width > 1 and self._holds_words
        is_pair = has_breaks and self.width > 2 and self._mostly_agree
        return is_plain and self._has_common_words and (is_pair or (few_tags and len(set(self._sizes)) > 2))

    @property
    def _mostly_agree(self) -> bool:
        """Whether the last two columns are mostly equal, as gold and a prediction are."""
        return 2 * sum(row[-2:-1] == row[-1:] for row in self._filled) > len(self._filled)

    @property
    def _holds_words(self) -> bool:
        words = self.columns[self.token_place or 0]
        return 10 * sum(n for word, n in words.items() if SPACES in word) < words.total()

    @property
    def _has_common_words(self) -> bool:
        """IDs never recur, and a column of labels is the same as the last."""
        words, tags = self.columns[self.token_place or 0], self.columns[self.tag_places[-1]]
        is_varied = len(tags) < len(words) < words.total()
        return (
            is_varied and not self._are_numbers(self.token_place or 0) and 2 * len(words & tags) < len(tags)
        )


def _names_tags(name: str) -> bool:
    return any(hints(name)) or bool(
        re.search(r"(?i)^(ne|ner|u?pos|bio|iob|slot|chunk|entity)(?![a-z])", name)
    )

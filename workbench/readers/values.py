"""What a sample of a column's values looks like, alone and beside another's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column

_SAMPLE = 1000
_STRETCH = 20  # Rows that lie together are far quicker to take.
_LOOKED_AT = 400  # characters of a cell
_NUMBERED = re.compile(r"label_(\d+)|(-?\d+)[.,]0+")
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]+)?[eE]\+0[0-9]")
_BOOLEANS = {"false": "0", "true": "1"}
FEW_VALUES = 20  # A scale with more is a quantity.


def sample_rows(count: int) -> Ints:
    """Rows from all over the file, which may be sorted by its labels."""
    if count <= _SAMPLE:
        return np.arange(count)
    starts = np.linspace(0, count - _STRETCH, _SAMPLE // _STRETCH).astype(np.int64)
    return (starts[:, None] + np.arange(_STRETCH)).ravel()


def without_exponent(label: str) -> str:
    """NumPy saves the class 1 as 1.000000000000000000e+00."""
    is_whole = _EXPONENT.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_whole else label


def label_key(cell: str, labels: Sequence[str] = ()) -> str:
    """A label without the differences that do not make another class."""
    key = unicodedata.normalize("NFC", cell.strip()).casefold()
    key = without_exponent(key)
    key = (match[1] or match[2]) if (match := _NUMBERED.fullmatch(key)) else _BOOLEANS.get(key, key)
    is_position = (
        key.isascii() and key.isdigit() and len(key) < 9 and int(key) < len(labels) and key not in labels
    )
    return label_key(labels[int(key)]) if is_position else key


class Values:
    def __init__(self, column: Column, labels: Sequence[str] = ()) -> None:
        self.column = column.take(sample_rows(len(column))) if len(column) > _SAMPLE else column
        self.name = column.name
        self._labels = labels

    @cached_property
    def cells(self) -> list[str]:
        return [
            each.strip() for each in pc.utf8_slice_codeunits(self.column.strings, 0, _LOOKED_AT).to_pylist()
        ]

    @cached_property
    def keys(self) -> list[str]:
        known = {cell: label_key(cell, self._labels) for cell in set(self.cells)}
        return [known[cell] for cell in self.cells]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.keys))

    @cached_property
    def distinct(self) -> int:
        """How many values there are, without the cost of `counts` for a column of numbers."""
        return (
            len(self.counts)
            if self.numbers is None
            else len(np.unique(self.numbers[~np.isnan(self.numbers)]))
        )

    @cached_property
    def numbers(self) -> Floats | None:
        return None if self.column.is_list else self.column.numbers_if_any()

    @cached_property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((self.numbers % 1 > 0).any() if self._are_finite else True)

    @property
    def _are_finite(self) -> bool:
        return self.numbers is not None and not np.isinf(self.numbers).any()

    @property
    def are_probabilities(self) -> bool:
        return (
            self.numbers is not None and self.has_fractions and not (np.abs(self.numbers - 0.5) > 0.501).any()
        )

    @cached_property
    def are_nested(self) -> bool:
        """Whether they are lists or objects."""
        if self.numbers is not None:
            return False
        nested = sum(
            cell[:1] + cell[-1:] == "{}" or cell.startswith(('{"', "{'", "[{")) for cell in self.cells
        )
        return self.column.is_list or 2 * nested > self.counts.total()

    @property
    def are_one_of_a_kind(self) -> bool:
        """Whether nearly every value would be a class of its own."""
        filled = np.count_nonzero(~self.column.blank)
        return bool(filled >= 8 and self.distinct > 0.85 * filled)

    @property
    def are_numbered(self) -> bool:
        """Whether they are whole numbers that fill the range from 0 or 1, as class numbers do."""
        if self.numbers is None or self.has_fractions:
            return False
        return bool(np.nanmin(self.numbers) in (0, 1) and np.nanmax(self.numbers) < 1.5 * self.distinct)

    @cached_property
    def texts(self) -> list[str]:
        """The cells that are text and not blank, or the texts in their lists."""
        items = self.column
        if items.is_list:
            items = Column(self.name, pc.list_flatten(items.values), items.file)
        return list(filter(None, Values(items).cells)) if items.is_text else []

    @cached_property
    def vocabulary(self) -> list[set[str]]:
        """The words of each cell. Chinese and Japanese put no spaces between words, so characters stand in."""
        return [set(re.findall(r"[\u3040-\u9fff]|\w+", cell.casefold())) for cell in self.cells]


def is_prose(*sides: Values) -> bool:
    """Free text has several words and seldom repeats. Labels may have several words, but they recur."""
    if not all(side.texts for side in sides):
        return False
    texts = [text for side in sides for text in side.texts]
    words = np.mean([word_count(text) for text in texts])
    variety = len(set(texts)) / max(len(side.texts) for side in sides)
    return bool((words >= 3 and variety > 0.75) or (words > 1.5 and variety > 1) or words >= 10)


def word_count(text: str) -> float:
    return len(text.split()) + (0 if text.isascii() else sum(ord(each) >= 0x3000 for each in text[:200]) / 2)


def shared(gold: Values, pred: Values) -> float:
    """The share of the predictions that are one of gold's values."""
    return sum(count for key, count in pred.counts.items() if key in gold.counts) / max(
        1, pred.counts.total()
    )


def agreement(gold: Values, pred: Values) -> float:
    same = sum(a == b for a, b in zip(gold.keys, pred.keys, strict=True) if a)
    return same / max(1, gold.counts.total())


def beats_chance(gold: Values, pred: Values) -> bool:
    """Whether they agree by two standard errors more than they would in a random order."""
    n = max(1, gold.counts.total())
    chance = sum(count * pred.counts[key] for key, count in gold.counts.items()) / (n * len(pred.keys))
    return bool(agreement(gold, pred) > chance + 2 * np.sqrt(chance * (1 - chance) / n))


def miss_ratio(gold: Values, pred: Values) -> float:
    """How far the wrong predictions fall from gold, over how far they would in a random order. Classes give 1."""
    assert gold.numbers is not None and pred.numbers is not None
    both = (np.abs(gold.numbers) < 1e150) & (np.abs(pred.numbers) < 1e150)
    ours, theirs = gold.numbers[both], pred.numbers[both]
    if not (is_wrong := ours != theirs).any():
        return 1.0
    few = [each[:: len(each) // 100 + 1] for each in (ours, theirs)]
    gaps = np.abs(few[0][:, None] - few[1])
    return float(np.abs(ours - theirs)[is_wrong].mean() / gaps[gaps > 0].mean()) if gaps.any() else 1.0


def are_near_misses(gold: Values, pred: Values) -> bool:
    """Whether many different numbers are mostly missed, and by little."""
    is_varied = (
        len(gold.counts) > FEW_VALUES
        or gold.are_one_of_a_kind
        or (len(gold.counts) >= 8 and not gold.are_numbered)
    )
    return is_varied and agreement(gold, pred) < 0.5 and miss_ratio(gold, pred) < 0.5


def word_overlap(gold: Values, pred: Values) -> float:
    """The mean share of a row's words that both cells have."""
    pairs = [(a, b) for a, b in zip(gold.vocabulary, pred.vocabulary, strict=True) if a or b]
    return sum(len(a & b) / len(a | b) for a, b in pairs) / max(1, len(pairs))

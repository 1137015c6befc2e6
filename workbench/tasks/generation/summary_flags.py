"""Faults of a summary that only its source shows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.arrays import Mask
from workbench.core.text.normalizing import STEPS
from workbench.core.text.tokens import split_further
from workbench.tasks.generation.flags import Flag, Flags
from workbench.tasks.generation.metrics import rouge
from workbench.tasks.generation.metrics.ngrams import clipped_matches
from workbench.tasks.generation.numbers import BRACKETS, numbers_in, rows_with_digits

_RUN = 4  # words
_NEARLY_ALL, _HALF = 0.9, 0.5


def _lifted(flags: Flags) -> Mask:
    """Nearly all of the output's runs of words are the source's, and under half of each reference's are."""
    assert flags.source is not None
    texts = replace(flags.texts, references=[flags.source, *flags.texts.references])
    source, *sides = split_further(texts.pieces if texts.by_character else texts.words, rouge.spaced).columns
    shares = [
        clipped_matches(each, [source], _RUN)[:, -1] / np.maximum(each.lengths - _RUN + 1, 1)
        for each in sides
    ]
    is_lifted = flags.against_all(
        shares, lambda output, reference: (output >= _NEARLY_ALL) & (reference < _HALF)
    )
    return (is_lifted & (sides[-1].lengths >= 2 * _RUN)) | flags.mask("copy")


def _invented_number(flags: Flags) -> Mask:
    assert flags.source is not None
    texts, found = flags.texts, np.zeros(len(flags.source), bool)
    rows = rows_with_digits([texts.hypothesis])
    columns = (each.take(rows).to_pylist() for each in (flags.source, *texts.columns))
    for row, *given, output in zip(rows, *columns, strict=True):
        found[row] = _has_other_number(output, given)
    return found


def _has_other_number(output: str, given: Sequence[str]) -> bool:
    if not (new := _values(output).difference(["1"], *map(_values, given))):
        return False
    # "twenty five" is 25, and "2.5 million" is 2500000. Reading them so is slow.
    ours, *theirs = (_values(STEPS["english"](BRACKETS.sub(" ", each))) for each in (output, *given))
    return bool(new.difference(*theirs) and ours.difference(*theirs))


def _values(text: str) -> set[str]:
    """Without signs and idle zeros: 5% may be written "5 percent", and 3:00 as 3."""
    return {re.sub(r"\.0+$", "", each.strip("-%‰")).lstrip("0") for each in numbers_in(text)} - {""}


SOURCE_FLAGS = {
    "lifted": Flag("(is|are) lifted from the source word for word", _lifted, True),
    "number-invented": Flag("(has|have) a number that the source lacks", _invented_number, True),
}

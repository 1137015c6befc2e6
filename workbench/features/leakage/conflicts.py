"""Duplicates inside a run whose gold labels disagree."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.column import Column, encode
from workbench.features.leakage.forms import folded
from workbench.progress import Progress


@dataclass(frozen=True)
class Conflicts:
    rows: Ints  # the rows of each set stand together
    sets: Ints  # for each, the number of its set of duplicates, from 0
    count: int  # of sets
    unavoidable: int  # errors that any model makes if it answers equal texts alike


def conflicts(texts: Column, gold: Ints | Mask, progress: Progress) -> Conflicts:
    """`gold` is a code for each row, negative for none, or else (examples, labels) for several labels."""
    if gold.ndim == 2:
        gold = np.unique(np.packbits(gold.astype(bool), axis=1), axis=0, return_inverse=True)[1].ravel()
    usable = np.flatnonzero(~texts.blank & (gold >= 0))
    codes, distinct = encode(folded(texts, progress))
    span = int(gold.max(initial=0)) + 1
    pairs, sizes = np.unique(codes[usable].astype(np.int64) * span + gold[usable], return_counts=True)
    is_split = np.bincount(pairs // span, minlength=len(distinct)) > 1
    largest = np.zeros(len(distinct), np.int64)
    np.maximum.at(largest, pairs // span, sizes)
    rows = usable[is_split[codes[usable]]]
    rows = rows[np.argsort(codes[rows], kind="stable")]
    sets = (np.cumsum(is_split) - 1)[codes[rows]]
    return Conflicts(rows, sets, int(is_split.sum()), len(rows) - int(largest[is_split].sum()))

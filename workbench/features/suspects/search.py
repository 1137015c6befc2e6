"""Gold labels that are likely wrong, by confident learning.

A row counts as confidently of a class when its probability reaches that class's mean among the rows labelled
with it. Set against the gold labels, those rows tell how many labels are wrong, and which class tends to be
taken for which. Bayes' rule then gives each row a score. The matrix is read a column at a time and never copied.
"""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.progress import Progress

_SMOOTHING = 0.1
_ROUNDING = 1e-9  # the mean of equal numbers may come out just above them


@dataclass(frozen=True)
class Suspects:
    """Likeliest first."""

    rows: Ints
    suggested: Ints  # a class for each
    scores: Floats  # from 0 to 1. They rank, and are no calibrated chance

    def take(self, places: Ints) -> "Suspects":
        return Suspects(self.rows[places], self.suggested[places], self.scores[places])


@dataclass(frozen=True)
class MultilabelSuspects:
    """Likeliest first."""

    rows: Ints
    suggested: Mask  # (suspects, labels): the gold labels, with each doubted one added or dropped
    labels: Ints  # the most doubted label of each
    scores: Floats  # that label's


def find_suspects(gold: Ints, probs: Floats, progress: Progress, at_least: int = 0) -> Suspects:
    """`probs` is (examples, classes). A row with a negative gold code or a missing probability is left out.

    With `at_least`, the next likeliest follow the estimated number of wrong labels.
    """
    usable = (gold >= 0) & np.isfinite(probs.sum(axis=1))
    rows = np.flatnonzero(usable)
    if not len(rows) or probs.shape[1] < 2:
        return Suspects(rows[:0], rows[:0], np.empty(0))
    part = slice(None) if usable.all() else rows
    gold = gold[rows]
    of_gold = probs[rows, gold]
    confident = _confident_classes(gold, of_gold, probs, part, progress)
    scores, suggested, is_outvoted = _doubts(gold, of_gold, confident, probs, part, progress)
    doubted = np.flatnonzero(is_outvoted)
    count = max(at_least, _wrong_count(gold, confident, is_outvoted))
    best = doubted[np.argsort(-scores[doubted], kind="stable")[:count]]
    return Suspects(rows[best], suggested[best], scores[best])


def find_multilabel_suspects(gold: Mask, probs: Floats, progress: Progress) -> MultilabelSuspects:
    """Suspects from gold and probabilities as (examples, labels). Each label is judged apart."""
    suggested = gold.astype(bool)
    scores, labels = np.zeros(len(gold)), np.full(len(gold), -1)
    for label in range(gold.shape[1]):
        progress.step("Weighing labels", label / gold.shape[1])
        pair = np.stack([1 - probs[:, label], probs[:, label]]).T
        found = find_suspects(gold[:, label].astype(np.int64), pair, Progress())
        suggested[found.rows, label] = found.suggested
        leads = found.scores > scores[found.rows]
        scores[found.rows[leads]], labels[found.rows[leads]] = found.scores[leads], label
    rows = np.flatnonzero(labels >= 0)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    return MultilabelSuspects(rows, suggested[rows], labels[rows], scores[rows])


def _confident_classes(
    gold: Ints, of_gold: Floats, probs: Floats, part: slice | Ints, progress: Progress
) -> Ints:
    """The likeliest class of each row among those that reach their threshold, or -1."""
    classes = probs.shape[1]
    thresholds = ratio(np.bincount(gold, of_gold, classes), np.bincount(gold, minlength=classes))
    # A class that no row is labelled with has no mean of its own.
    thresholds = np.nan_to_num(thresholds, nan=of_gold.mean()) - _ROUNDING
    confident, highest = np.full(len(gold), -1), np.zeros(len(gold))
    for code in range(classes):
        progress.step("Weighing labels", code / classes / 2)
        column = probs[part, code]
        leads = np.flatnonzero((column >= thresholds[code]) & (column > highest))
        confident[leads], highest[leads] = code, column[leads]
    return confident


def _doubts(
    gold: Ints, of_gold: Floats, confident: Ints, probs: Floats, part: slice | Ints, progress: Progress
) -> tuple[Floats, Ints, Mask]:
    """Each row's score, its likeliest other class, and whether that is likelier than its gold class."""
    classes = probs.shape[1]
    wrong, kept = np.zeros(len(gold)), np.empty(classes)
    runners_up, highest = np.zeros(len(gold), np.int64), np.zeros(len(gold))
    for code in range(classes):
        progress.step("Weighing labels", 0.5 + code / classes / 2)
        given = np.bincount(gold[confident == code], minlength=classes)
        astray = given.sum() - given[code]
        # The chance of each label for a row of this class. Few mistakes are seen, so half are spread evenly.
        flips = (given + (astray + 1) / (classes - 1)) / (given.sum() + astray + 2)
        flips[code] = 0
        kept[code] = 1 - flips.sum()
        column = probs[part, code]
        wrong += column * flips[gold]
        leads = np.flatnonzero((column > highest) & (gold != code))
        runners_up[leads], highest[leads] = code, column[leads]
    # A model that is torn between two classes says little about a third, however small its probability.
    right = (of_gold + _SMOOTHING * (1 - highest) / classes).clip(0) * kept[gold]
    return np.nan_to_num(ratio(wrong, wrong + right)), runners_up, highest > of_gold


def _wrong_count(gold: Ints, confident: Ints, is_outvoted: Mask) -> int:
    """Midway between two estimates of how many labels are wrong.

    The rows that are confidently of another class are too few, since many rows are confidently of none. Scaled
    up to all rows they are too many, since the unsure rows are where the model itself is wrong.
    """
    is_sure = confident >= 0
    astray = np.bincount(gold, is_sure & (confident != gold) & is_outvoted)
    scaled = np.nansum(astray * ratio(np.bincount(gold), np.bincount(gold, is_sure)))
    return round(float(astray.sum() + scaled) / 2)

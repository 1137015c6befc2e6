"""Why a multi-label model's decisions go wrong. A unit is one label that an example misses or has too many."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.display.numbers import percent
from workbench.core.example import Example
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.statistics import Sums
from workbench.core.task.diagnosis import LABEL_ERROR, WRONG_LABEL, Cause, Diagnosis, Explanation, Known
from workbench.core.task.subset import Subset
from workbench.core.task.surroundings import Surroundings, UnlikeTraining
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks.labels.causes import not_looked_for
from workbench.tasks.labels.misplaced import Misplaced, Move, best_move
from workbench.tasks.labels.overlap import Mixing, Overlap, overlapping
from workbench.tasks.labels.thin_classes import ThinClasses
from workbench.tasks.multilabel.decisions import LabelDecisions
from workbench.tasks.multilabel.label_sets import LabelSets, set_marks

_SURE, _MOST_NEIGHBOURS, _HARDLY = 0.9, 0.7, 0.05


def diagnose(scored: LabelDecisions, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
    task = scored.task
    rows, labels = np.nonzero((scored.gold != scored.pred) & errors[:, None])
    causes: list[Cause] = []
    if (counts := task.training_counts) is not None:
        missed = np.where(scored.gold[rows, labels], labels, -1)
        causes.append(ThinClasses(task, counts, Margins.of(scored.sets.total(None)), missed))
    around = None if known is None else Surroundings(known, errors, progress)
    if known and around and known.is_training:
        causes.append(UnlikeTraining(around, rows))
    has = None if known is None else task.in_training if known.is_training else task.is_gold
    has = None if known and known.is_training and counts is None else has
    causes.append(_overlap(scored, rows, labels, Mixing(known, has, progress) if known and has else None))
    if around and has:
        causes.append(_LabelErrors(scored, rows, labels, around, has))
    if task.probs is not None:
        causes.append(_thresholds(scored, task.probs, rows, labels, progress))
    if_fixed = partial(_if_fixed, rows, labels)
    return Diagnosis("wrong decisions", rows, causes, if_fixed, not_looked_for(task, known), labels)


def _if_fixed(rows: Ints, labels: Ints, subset: Subset[LabelDecisions], family: str, units: Mask) -> Floats:
    scored, pred = subset.scored, subset.scored.pred.copy("F")
    pred[rows[units], labels[units]] ^= True
    sets = LabelSets(scored.gold, pred)
    statistics = sets if family == "cells" else Sums(set_marks(sets.mistakes(), scored.task.width))
    return scored.task.total(statistics, subset.mask)


def _overlap(scored: LabelDecisions, rows: Ints, labels: Ints, mixing: Mixing | None) -> Overlap:
    swaps = scored.sets.swaps(scored.errors)[:, :-1]
    table = np.column_stack([*np.nonzero(swaps), swaps[swaps > 0].astype(np.int64)])
    pairs = overlapping(table, scored.gold.sum(axis=0).astype(float), mixing)
    of_unit = np.full(len(rows), -1)
    for number, (first, second, *_) in reversed(list(enumerate(pairs))):
        gold, pred = (side[rows[:, None], [first, second]] for side in (scored.gold, scored.pred))
        is_swap = (gold != pred).all(axis=1) & (gold[:, 0] != gold[:, 1])
        of_unit[is_swap & np.isin(labels, [first, second])] = number
    return Overlap(scored.task, pairs, of_unit, mixing)


def _thresholds(
    scored: LabelDecisions, probs: Floats, rows: Ints, labels: Ints, progress: Progress
) -> Misplaced:
    hits, gold, predicted = (each.sum() for each in np.split(scored.task.total(scored.sets), 3))
    # To predict a label raises micro F1 where the chance that it is right is over half of that F1.
    even = max(hits / (gold + predicted or 1), 0.1)
    moves, of_unit = list[Move](), np.full(len(rows), -1)
    for label in np.unique(labels).tolist():
        progress.step("Trying thresholds", label / probs.shape[1])
        is_gold, now = scored.gold[:, label], scored.pred[:, label]
        if move := best_move(scored.task, label, probs[:, label], now, is_gold - even, is_gold != now):
            of_unit[(labels == label) & np.isin(rows, move.mended)] = len(moves)
            moves.append(move)
    return Misplaced(scored, moves, of_unit)


class _LabelErrors:
    """A label that gold lacks, though the model and the neighbours are sure of it; and the one in its place.

    A gold label that neither sees is no evidence alone, since that is how every hard example looks.
    """

    kind = LABEL_ERROR

    def __init__(
        self,
        scored: LabelDecisions,
        rows: Ints,
        labels: Ints,
        around: Surroundings,
        has: Callable[[int], Mask],
    ) -> None:
        self._task, self._labels, self._says = scored.task, labels, np.zeros(len(rows))
        for label in np.unique(labels).tolist():
            near = around.of(rows[labels == label])
            self._says[labels == label] = near.share(has(label)[near.rows])
        task, is_extra = scored.task, scored.pred[rows, labels]
        probs = task.probs[rows, labels] if task.probs is not None and task.are_probabilities else is_extra
        is_lacking = is_extra & (probs >= _SURE) & (self._says >= _MOST_NEIGHBOURS)
        is_unseen = ~is_extra & (probs <= _HARDLY) & (self._says <= _HARDLY)
        self.fits = is_lacking | (is_unseen & np.isin(rows, rows[is_lacking]))

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        return WRONG_LABEL._replace(
            reason="Gold lacks a label that the model and the most similar texts are sure of."
        )

    def evidence(self, units: Ints, example: Example) -> str:
        name = example.text.placeholders.redactor.name
        votes = (f"{percent(self._says[at])} for {name(self._task.labels[self._labels[at]])}" for at in units)
        return f"similar texts vote {', '.join(votes)}"

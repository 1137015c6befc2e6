"""Why a classifier's errors happen. The causes are tried in the order in which they are found here."""

from functools import partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.metrics.hard_labels import Margins
from workbench.core.task.diagnosis import Cause, Known
from workbench.core.task.surroundings import Surroundings, UnlikeTraining
from workbench.progress import Progress
from workbench.tasks.classification.classifier import Decisions
from workbench.tasks.classification.label_errors import Doubts, LabelErrors, as_logs
from workbench.tasks.classification.review_band import Referred
from workbench.tasks.labels.misplaced import Misplaced, Move, best_move
from workbench.tasks.labels.overlap import Mixing, Overlap, overlapping
from workbench.tasks.labels.thin_classes import ThinClasses

_MOST_SWEPT = 12  # classes, since a sweep reads every probability
_HARD_LABEL = 3.0  # the log-odds that an answer without scores is taken to have
_LOPSIDED = 2  # as a z-score between a class's misses and its false claims


def find_causes(scored: Decisions, errors: Mask, known: Known | None, progress: Progress) -> list[Cause]:
    task, rows = scored.task, np.flatnonzero(errors)
    band = scored.settings.band
    causes: list[Cause] = [Referred(scored.referred[rows], band)] if band else []
    thin, margins = list[int](), Margins.of(scored.cells.total(None))
    if (counts := task.training_counts) is not None:
        missed = np.where(scored.errors[rows], scored.gold[rows], -1)
        causes.append(found := ThinClasses(task, counts, margins, missed))
        thin = found.labels
    around = None if known is None else Surroundings(known, errors, progress)
    if known and around and known.is_training:
        causes.append(UnlikeTraining(around, rows))
    labels = None if known is None else task.training_labels() if known.is_training else task.gold
    mixing = Mixing(known, partial(np.equal, labels), progress) if known and labels is not None else None
    causes.append(_overlap(scored, rows, mixing))
    if known and around and labels is not None and len(task.labels) > 1:
        explained = mask_at(rows[np.any([each.fits for each in causes], axis=0)], len(errors))
        doubts = Doubts(partial(_log_scores, scored), around.of, labels, task.gold, len(task.labels))
        # Errors that have another cause would pass for wrong labels in the fit.
        sample = around.sample[~explained[around.sample]]
        # The model's word counts only against a class that it mostly recognises. A tiny class has the benefit of doubt.
        is_recognised = 2 * (margins.hits + 2) >= margins.gold + 3
        chances = doubts.chances(sample, rows, scored.pred[rows], progress) * is_recognised[scored.gold[rows]]
        causes.append(
            LabelErrors(doubts, chances, rows, (scored.gold[rows], scored.pred[rows]), known.is_training)
        )
    if task.has_scores and not band:
        causes.append(_thresholds(scored, rows, thin, progress))
    return causes


def _log_scores(scored: Decisions, rows: Ints) -> Floats:
    task = scored.task
    if task.probs is None:
        return np.where(scored.pred[rows, None] == np.arange(len(task.labels)), _HARD_LABEL, 0.0)
    if task.are_probabilities:
        return as_logs(task.probs[rows])
    spread = np.nan_to_num(task.probs[:1000], posinf=0, neginf=0).std() or 1
    return np.asarray(np.nan_to_num(2 * task.probs[rows] / spread).clip(-1e6, 1e6))


def _overlap(scored: Decisions, rows: Ints, mixing: Mixing | None) -> Overlap:
    confusion = scored.cells.confusion(None)
    table, classes = confusion.pairs()[:, :3], confusion.classes
    pairs = overlapping(table[table[:, 1] < classes], Margins.of(confusion.margins).gold[:classes], mixing)
    low, high = np.sort([scored.gold[rows], scored.pred[rows]], axis=0)
    of_unit = np.full(len(rows), -1)
    for number, pair in enumerate(pairs):
        of_unit[(low == min(pair[:2])) & (high == max(pair[:2]))] = number
    return Overlap(scored.task, pairs, of_unit, mixing)


def _lopsided(scored: Decisions, thin: list[int]) -> list[int]:
    """The classes whose misses and false claims are furthest out of balance, as a misplaced threshold leaves them."""
    task, wrong = scored.task, np.flatnonzero(scored.errors)
    if task.probs is None:
        return []
    if task.is_binary:
        return [1 if task.positive is None else task.positive]
    costs, size = scored.settings.costs.of(scored.gold[wrong], scored.pred[wrong]), len(task.columns)
    sides = scored.gold[wrong], scored.pred[wrong]
    misses, claims = (np.bincount(side, costs, size)[:-1] for side in sides)
    spread = np.sqrt(sum(np.bincount(side, costs**2, size)[:-1] for side in sides))
    gaps = np.abs(misses - claims) / np.maximum(spread, 1e-12)
    gaps[thin] = 0
    return [
        int(label) for label in np.argsort(-gaps, kind="stable")[:_MOST_SWEPT] if gaps[label] >= _LOPSIDED
    ]


def _thresholds(scored: Decisions, rows: Ints, thin: list[int], progress: Progress) -> Misplaced:
    task, settings, gold = scored.task, scored.settings, scored.gold
    labels, moves, of_unit = _lopsided(scored, thin), list[Move](), np.full(len(rows), -1)
    for done, label in enumerate(labels):
        progress.step("Trying thresholds", done / len(labels))
        scores, otherwise = task.decider.contest(settings, label, slice(None))
        now = scored.pred == label
        otherwise = np.where(now, otherwise, scored.pred)
        gains = settings.costs.of(gold, otherwise) - settings.costs.of(gold, label)
        if move := best_move(task, label, scores, now, gains, gold == np.where(now, otherwise, label)):
            of_unit[(of_unit < 0) & np.isin(rows, move.mended)] = len(moves)
            moves.append(move)
    floor = None if task.is_binary else settings.threshold
    if floor is not None:
        best, top = (each[rows] for each in task.decider.top)
        of_unit[(top < floor) & (best == gold[rows]) & scored.errors[rows]] = len(moves)
    return Misplaced(scored, moves, of_unit, floor)

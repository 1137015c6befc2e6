"""Deciding: from scores to predicted labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.arrays import ROWS_IN_CACHE, Floats, Ints, Mask
from workbench.tasks.classification.outputs import Outputs
from workbench.tasks.labels.labelled import LabelSettings


def best_of(probs: Floats, classes: Sequence[int]) -> tuple[Ints, Floats]:
    """Each row's top class among these, the first on ties, and its score. Column by column, to copy nothing."""
    best, top = np.full(len(probs), -1, np.int16), np.full(len(probs), -np.inf)
    for start in range(0, len(probs), ROWS_IN_CACHE):
        rows = slice(start, start + ROWS_IN_CACHE)
        best[rows] = classes[0] if classes else -1
        for label in classes:
            # The classes rise, so the last one to take the lead is the highest. A masked copy is far slower.
            np.maximum(best[rows], (probs[rows, label] > top[rows]) * np.int16(label), out=best[rows])
            np.maximum(top[rows], probs[rows, label], out=top[rows])
    best[np.isnan(top)] = -1
    return best, top


class Decider:
    def __init__(self, outputs: Outputs, fallback: int) -> None:
        self._outputs = outputs
        self._fallback = fallback
        self._classes = range(len(outputs.classes.labels))
        self._best_other: tuple[frozenset[int], Ints] | None = None

    @cached_property
    def top(self) -> tuple[Ints, Floats]:
        """The top class and its confidence."""
        outputs = self._outputs
        if outputs.probs is not None:
            return best_of(outputs.probs, self._classes)
        assert outputs.pred is not None and outputs.confidence is not None
        return outputs.pred, outputs.confidence

    @cached_property
    def _unanswered(self) -> Ints:
        pred = self._outputs.pred
        return np.flatnonzero([] if pred is None else pred == len(self._classes))

    def decide(self, settings: LabelSettings) -> Ints:
        pred = self._by_thresholds(settings)
        if len(self._unanswered):
            pred = pred.copy()
            pred[self._unanswered] = len(self._classes)
        return pred

    def of_rows(self, rows: Ints) -> "Decider":
        arrays: dict[str, Any] = {
            name: each[rows] for name, each in vars(self._outputs).items() if isinstance(each, np.ndarray)
        }
        return Decider(replace(self._outputs, **arrays), self._fallback)

    def sides(self, settings: LabelSettings, label: int | None) -> tuple[Floats, Ints, Ints, Mask]:
        """What one more threshold, of `label` or of the run, would do under these settings.

        For each example: the highest that it reaches, its answers below and above, and whether it is under a floor.
        """
        probs, size = self._outputs.probs, len(self._outputs)
        is_under = np.zeros(size, bool)
        if label is None and len(self._classes) > 2:
            scores, below = self.top[1], np.full(size, self._fallback, np.int16)
            above = self._by_thresholds(settings.with_threshold(None, -np.inf)).astype(np.int16)
        else:
            label = self._outputs.positive if label is None else label
            assert probs is not None and label is not None
            scores, below = self._highest_to_win(dict(settings.per_class), label)
            above = np.full(size, label, np.int16)
            if settings.threshold is not None:
                is_under = self.top[1] < settings.threshold
                below[is_under] = above[is_under] = self._fallback
        below[self._unanswered] = above[self._unanswered] = len(self._classes)
        return scores, below, above, is_under

    def _highest_to_win(self, others: dict[int, float], label: int) -> tuple[Floats, Ints]:
        """To the last bit, the highest threshold at which `label` wins each example, and who wins it otherwise."""
        assert self._outputs.probs is not None
        own = self._outputs.probs[:, label]
        rival, highest = self._race(others, frozenset([*others, label]))
        if not others:
            return own, rival
        rows = np.flatnonzero(highest > -np.inf)
        scores, score, ratio, wins_ties = own.copy(), own[rows], highest[rows], label < rival[rows]
        with np.errstate(all="ignore"):
            cut = np.where((score == 0) & (ratio == 0) & wins_ties, np.inf, np.nan_to_num(score / ratio))
            # A quotient is rounded, so it starts a little high and comes down until the race agrees.
            at = np.flatnonzero((cut > 1e-100) & (cut < 2))
            cut[at] *= 1 + 1e-15
            while len(at):
                ours = score[at] / cut[at]
                at = at[(ours < ratio[at]) | ((ours == ratio[at]) & ~wins_ties[at])]
                cut[at] = np.nextafter(cut[at], 0)
        scores[rows] = cut if len(others) + 1 == len(self._classes) else np.minimum(cut, score)
        return scores, rival

    def _by_thresholds(self, settings: LabelSettings) -> Ints:
        outputs = self._outputs
        if not settings.has_thresholds:
            return self.by_scores() if outputs.pred is None else outputs.pred
        if settings.band:
            accepted, not_rejected = map(self._binary, settings.band[::-1])
            return np.where(accepted == not_rejected, accepted, np.int16(len(self._classes)))
        if len(self._classes) == 2 and settings.threshold is not None and not settings.per_class:
            return self._binary(settings.threshold)
        thresholds = dict(settings.per_class)
        pred = self._race(thresholds, frozenset(thresholds))[0] if thresholds else self.top[0]
        if settings.threshold is None:
            return pred
        return np.where(self.top[1] < settings.threshold, np.int16(self._fallback), pred)

    def by_scores(self) -> Ints:
        """What the scores predict when no threshold is set."""
        outputs = self._outputs
        if outputs.positive is None or outputs.probs is None:
            return self.top[0]
        # P(positive) of exactly 0.5 is positive, whichever label comes first.
        return np.where(outputs.probs[:, 0] == outputs.probs[:, 1], np.int16(outputs.positive), self.top[0])

    def _binary(self, threshold: float) -> Ints:
        probs, positive = self._outputs.probs, self._outputs.positive
        assert probs is not None and positive is not None
        reached = probs[:, positive] >= threshold
        return (reached if positive else ~reached).astype(np.int16)

    def contest(self, settings: LabelSettings, label: int, rows: Mask | slice) -> tuple[Floats, Ints]:
        """The highest threshold of its own at which `label` wins each example, and who wins it otherwise."""
        probs = self._outputs.probs
        assert probs is not None
        if len(self._classes) == 2:
            scores, otherwise = probs[:, label].copy(), np.full(len(probs), 1 - label)
        else:
            others = {each: x for each, x in settings.per_class if each != label}
            otherwise, highest = self._race(others, frozenset([*others, label]))
            is_last = len(others) + 1 == len(self._classes)
            scores = probs[:, label] / np.maximum(highest, 1e-300 if is_last else 1)
            # Two ratios that differ only by rounding must not look as if a threshold could part them.
            scores[highest > 1] = np.round(scores[highest > 1], 12)
            if settings.threshold is not None:
                under = self.top[1] < settings.threshold
                scores[under], otherwise[under] = -np.inf, self._fallback
        scores[self._unanswered], otherwise[self._unanswered] = -np.inf, len(self._classes)
        return scores[rows], otherwise[rows]

    def _race(self, thresholds: dict[int, float], thresholded: frozenset[int]) -> tuple[Ints, Floats]:
        """Each winner, and its ratio to its threshold. Only a class without one can win without reaching it."""
        probs = self._outputs.probs
        assert probs is not None
        cached = self._best_other
        if cached is None or cached[0] != thresholded:
            # While one class's threshold is swept, the best of the others does not change.
            best = best_of(probs, [i for i in self._classes if i not in thresholded])[0]
            cached = self._best_other = thresholded, best
        pred, highest = cached[1].copy(), np.full(len(probs), -np.inf)
        no_other = len(thresholded) == len(self._classes)
        for label, threshold in sorted(thresholds.items()):
            rows = np.arange(len(probs)) if no_other else np.flatnonzero(probs[:, label] >= threshold)
            ratios = probs[rows, label] / max(threshold, 1e-300)
            wins = ratios > highest[rows]
            pred[rows[wins]], highest[rows[wins]] = label, ratios[wins]
        return pred, highest

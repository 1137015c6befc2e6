"""A classifier's scores, sorted once, so that each value of a threshold is a search among them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.listing import Part
from workbench.core.metrics import one_class
from workbench.core.task.subset import Subset
from workbench.core.task.tally import Tally
from workbench.progress import Progress
from workbench.tasks.classification.classifier import Classifier, ClassSettings, Decisions
from workbench.tasks.labels.labelled import LabelSettings

_LEAST_RACED = 1e-9  # Under this, a ratio to the threshold may overflow.
_ERRORS_FIRST = 2  # more than any confidence
_BELOW, _IN_BAND, _ABOVE = range(3)


class Kinds(NamedTuple):
    """What the examples of one kind share. `below` and `above` are their answers on each side of the threshold."""

    group: Ints
    gold: Ints
    below: Ints
    above: Ints
    is_under_floor: Ints


@dataclass(frozen=True)
class SortedClasses:
    """The examples are in order of their kind, and within a kind by rising score."""

    task: Classifier
    settings: ClassSettings  # without the threshold
    label: int | None  # whose own threshold it is; None for the run's
    has_band: bool
    kinds: Kinds
    edges: Ints  # where each kind starts, and where the last one ends
    rows: Ints
    scores: Floats
    weights: Floats | None  # before each example, the sum of them
    keys: dict[int, Part]  # for lists, by the side of the threshold that an example is on

    cut_fields: ClassVar[Collection[str]] = ("gold", "pred")
    fixed_fields: ClassVar[Collection[str]] = (
        "gold",
        "score",
        "top_prob",
        "gold_prob",
        "loss",
        "gold_rank",
        "margin",
    )

    def moves(self, family: str) -> bool:
        return family in ("cells", "costs", "answered") or family.startswith(one_class.FAMILY)

    def cut(self, settings: ClassSettings) -> "Cut | None":
        value = settings.of(self.label)
        ends = settings.band if settings.band and self.has_band else (value, value)
        if ends[0] is None or ends[1] is None or _without(self.task, settings, self.label) != self.settings:
            return None
        if self.task.is_binary and any(label != self.label for label, _ in settings.per_class):
            return None
        if self.label is not None and self.settings.per_class and ends[0] < _LEAST_RACED:
            return None
        low = self._first_reaching(ends[0])
        high = low if ends[1] == ends[0] else self._first_reaching(ends[1])
        return Cut(self, settings, np.stack([self.edges[:-1], low, high, self.edges[1:]]))

    def _first_reaching(self, threshold: float) -> Ints:
        """A binary search within every kind at once."""
        low, high = self.edges[:-1], self.edges[1:]
        for _ in range(int((high - low).max()).bit_length()):
            middle = (low + high) // 2
            is_under = (self.scores.take(middle, mode="clip") < threshold) & (middle < high)
            low, high = np.where(is_under, middle + 1, low), np.where(is_under, high, middle)
        return low

    def split_by(self, groups: Ints) -> "SortedClasses":
        sizes = np.diff(self.edges)
        order, edges, (kind, group) = _by_kind([np.repeat(np.arange(len(sizes)), sizes), groups[self.rows]])
        kinds, rows = Kinds(group, *(each[kind] for each in self.kinds[1:])), self.rows[order]
        scores, weights = self.scores[order], _running_weights(self.task, rows)
        return replace(self, kinds=kinds, edges=edges, rows=rows, scores=scores, weights=weights, keys={})


class Cut:
    def __init__(self, source: SortedClasses, settings: ClassSettings, edges: Ints) -> None:
        """`edges` has a column for each kind: where each of its three sides starts, and where the last ends."""
        task, kinds = source.task, source.kinds
        side, kind = np.nonzero(np.diff(edges, axis=0))
        self._source, self._sides = source, side
        self._starts, self._stops = edges[side, kind], edges[side + 1, kind]
        pred = np.choose(side, [kinds.below[kind], len(task.labels), kinds.above[kind]])
        is_floor = source.label is None and not task.is_binary
        scored = Decisions(task, settings)
        scored.gold, scored.pred = kinds.gold[kind], pred
        scored.referred = (pred == len(task.labels)) | (
            side == _BELOW if is_floor else kinds.is_under_floor[kind] > 0
        )
        running = source.weights
        weights = None if running is None else (running[self._stops] - running[self._starts]).astype(float)
        self.tally = Tally(scored, self._stops - self._starts, weights)
        self.groups: Ints = kinds.group[kind]

    def part(self, number: int) -> Part:
        return self._source.keys[self._sides[number]].stretch(self._starts[number], self._stops[number])


def sort_scores(subset: Subset[Decisions], label: int | None, progress: Progress) -> SortedClasses | None:
    """For the threshold of `label`, or else the floor. None if no search could stand for deciding again."""
    task = subset.scored.task
    label = None if task.is_binary and label == task.positive else label
    settings = _without(task, subset.scored.settings, label)
    is_raced = label is not None and bool(settings.per_class)
    if not subset.n or len(task.labels) < 2 or (is_raced and not task.are_probabilities):
        return None
    if task.probs is None and (label is not None or task.is_binary):
        return None
    scores, below, above, is_under = task.decider.sides(settings, label)
    progress.step("Sorting the scores")
    rows = np.argsort(scores) if subset.mask is None else subset.rows[np.argsort(scores[subset.mask])]
    progress.step("Sorting the scores")
    order, edges, shared = _by_kind([task.gold, below, above, is_under], rows)
    rows = rows[order].astype(np.min_scalar_type(-len(scores)))
    progress.step("Sorting the scores")
    has_band, answers = label is None and bool(subset.scored.settings.band), {_BELOW: below, _ABOVE: above}
    if has_band:
        answers[_IN_BAND] = np.full_like(below, len(task.labels))
    keys = {
        side: Part.indexed(rows, _list_keys(task, settings, pred)[rows]) for side, pred in answers.items()
    }
    kinds, weights = Kinds(np.zeros(len(edges) - 1, np.int64), *shared), _running_weights(task, rows)
    return SortedClasses(task, settings, label, has_band, kinds, edges, rows, scores[rows], weights, keys)


def _without(task: Classifier, settings: ClassSettings, label: int | None) -> ClassSettings:
    """Two classes have one boundary between them, whichever way it is set."""
    return settings.deciding_as(LabelSettings()) if task.is_binary else settings.with_threshold(label, None)


def _by_kind(columns: list[Ints | Mask], rows: Ints | slice = slice(None)) -> tuple[Ints, Ints, list[Ints]]:
    """A stable order of `rows` that brings equal values together, the edges between those, and the values."""
    shape = [int(each.max()) + 1 for each in columns]
    # The smaller the codes, the quicker they are sorted.
    codes = np.zeros(len(columns[0]), np.min_scalar_type(np.prod(shape)))
    for column, size in zip(columns, shape, strict=True):
        codes = codes * codes.dtype.type(size) + column.astype(codes.dtype)
    order = np.argsort(codes := codes[rows], kind="stable")
    codes = codes[order]
    starts = np.append(0, np.flatnonzero(codes[1:] != codes[:-1]) + 1)
    return order, np.append(starts, len(codes)), list(np.unravel_index(codes[starts].astype(np.int64), shape))


def _running_weights(task: Classifier, rows: Ints) -> Floats | None:
    """With extra digits, since the weight of a small set is the difference between two large sums."""
    return None if task.weights is None else np.append(0, np.cumsum(task.weights[rows], dtype=np.longdouble))


def _list_keys(task: Classifier, settings: ClassSettings, pred: Ints) -> Floats:
    scored = Decisions(task, settings)
    scored.pred = pred
    return -(scored.severity(np.arange(len(pred))) + _ERRORS_FIRST * scored.errors)

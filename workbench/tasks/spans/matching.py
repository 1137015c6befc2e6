"""Which predicted span answers which gold one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Ints, Mask, mask_at
from workbench.errors import WorkbenchError
from workbench.tasks.spans.spans import Spans, ranges

OUTCOMES = ("correct", "wrong_type", "boundary", "type_and_boundary", "missed", "spurious")
KINDS = tuple(name.replace("_", "-") for name in OUTCOMES)  # as causes and queries spell them
CORRECT, WRONG_TYPE, BOUNDARY, TYPE_AND_BOUNDARY, MISSED, SPURIOUS = range(len(OUTCOMES))
MOST_OVERLAPS = 50_000_000


@dataclass(frozen=True)
class Errors:
    """In the order of the text. `gold` and `pred` are places among the spans, or -1."""

    rows: Ints
    gold: Ints
    pred: Ints
    kinds: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def of_row(self, row: int) -> range:
        return range(*np.searchsorted(self.rows, [row, row + 1]))


class Overlaps:
    """Every pair of a gold and a predicted span that share a token or a character. A threshold only drops some."""

    def __init__(self, gold: Spans, pred: Spans) -> None:
        self._sides = gold, pred
        stride = int(max(gold.ends.max(initial=0), pred.ends.max(initial=0))) + 1
        self._starts = [each.rows * stride + each.starts for each in self._sides]
        gold_ends, pred_ends = (each.rows * stride + each.ends for each in self._sides)
        first = np.searchsorted(np.maximum.accumulate(gold_ends), self._starts[1], "right")
        counts = np.maximum(np.searchsorted(self._starts[0], pred_ends) - first, 0)
        if counts.sum() > MOST_OVERLAPS:
            raise WorkbenchError(
                "Over {most:,} pairs of spans may overlap, which is the limit.", most=MOST_OVERLAPS
            )
        golds, preds = ranges(first, counts), np.repeat(np.arange(len(pred)), counts)
        is_shared = gold_ends[golds] > self._starts[1][preds]
        self.gold, self.pred = golds[is_shared], preds[is_shared]
        self._distance = sum(
            np.abs(ours[self.gold] - theirs[self.pred])
            for ours, theirs in ((gold.starts, pred.starts), (gold.ends, pred.ends))
        )
        self.kinds: Ints = (gold.types[self.gold] != pred.types[self.pred]) + 2 * (self._distance > 0)
        is_exact = self.kinds == CORRECT
        self.is_right: Mask = mask_at(self.pred[is_exact], len(pred))
        self.answers = np.full(len(gold), -1)  # for each gold span, the predicted one that is the same
        self.answers[self.gold[is_exact]] = self.pred[is_exact]

    def _paired(self, pairs: Ints) -> Ints:
        """Of these pairs, in this order, those whose two spans are both still free."""
        gold, pred = self.gold[pairs], self.pred[pairs]
        is_taken = (np.bincount(gold)[gold] == 1) & (np.bincount(pred)[pred] == 1)
        contested = np.flatnonzero(~is_taken)
        golds, preds = set(), set()
        for at, ours, theirs in zip(
            contested.tolist(), gold[contested].tolist(), pred[contested].tolist(), strict=True
        ):
            if ours not in golds and theirs not in preds:
                golds.add(ours)
                preds.add(theirs)
                is_taken[at] = True
        return np.asarray(pairs[is_taken])

    @cached_property
    def _wrong_pairs(self) -> Ints:
        """The same words first, and then from left to right."""
        wrong = np.flatnonzero(self.kinds != CORRECT)
        return wrong[np.argsort(self.kinds[wrong] != WRONG_TYPE, kind="stable")]

    def found(self, is_kept: Mask) -> Mask:
        """The gold spans that one of these predicted ones gets right."""
        return np.asarray(np.append(is_kept, False)[self.answers])

    def errors(self, is_kept: Mask) -> Errors:
        """Each span that is not right is in just one error."""
        gold, pred = self._sides
        is_missed, is_spurious, pairs = ~self.found(is_kept), is_kept & ~self.is_right, self._wrong_pairs
        pairs = self._paired(pairs[is_missed[self.gold[pairs]] & is_spurious[self.pred[pairs]]])
        is_missed[self.gold[pairs]] = is_spurious[self.pred[pairs]] = False
        missed, spurious = np.flatnonzero(is_missed), np.flatnonzero(is_spurious)
        golds = np.concatenate([self.gold[pairs], missed])
        order = np.argsort(np.concatenate([self._starts[0][golds], self._starts[1][spurious]]), kind="stable")
        parts = (
            [gold.rows[golds], pred.rows[spurious]],
            [golds, np.full(len(spurious), -1)],
            [self.pred[pairs], np.full(len(missed), -1), spurious],
            [self.kinds[pairs], np.full(len(missed), MISSED), np.full(len(spurious), SPURIOUS)],
        )
        return Errors(*(np.concatenate(each)[order] for each in parts))

    @cached_property
    def _preferences(self) -> tuple[Ints, Ints]:
        """nervaluate takes the predictions in the file's order. Each picks by its bounds, or else by its type."""
        gold, pred = self._sides
        starts, ends = gold.starts[self.gold], gold.ends[self.gold]
        shared = np.minimum(ends, pred.ends[self.pred]) - np.maximum(starts, pred.starts[self.pred])
        pairs = np.flatnonzero(shared / (ends - starts) * 100.0 >= 1.0)
        golds, preds = gold.ranks[self.gold[pairs]], pred.ranks[self.pred[pairs]]
        distance, is_other_type = np.asarray(self._distance)[pairs], self.kinds[pairs] % 2 == 1
        by_type = [golds, np.where(is_other_type, 0, distance), is_other_type, preds]
        return pairs[np.lexsort([golds, distance > 0, preds])], pairs[np.lexsort(by_type)]

    def partly_right(self, is_kept: Mask) -> tuple[Ints, Ints, Ints]:
        """The predicted spans with the right bounds, those that only overlap, and those with the right type."""
        by_bounds, by_type = (self._paired(each[is_kept[self.pred[each]]]) for each in self._preferences)
        is_exact = self.kinds[by_bounds] < BOUNDARY
        return (
            self.pred[by_bounds[is_exact]],
            self.pred[by_bounds[~is_exact]],
            self.pred[by_type[self.kinds[by_type] % 2 == 0]],
        )

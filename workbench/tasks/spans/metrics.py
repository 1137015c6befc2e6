"""A tagger's metrics, and the counts of spans that they come from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics import hard_labels, marks
from workbench.core.metrics.metric import Card, Metric
from workbench.core.metrics.statistics import Additive, ByUnit, sparse_by_unit
from workbench.tasks.spans.spans import Spans


@dataclass(frozen=True)
class SpanCounts(Additive):
    """Each example's hits, gold spans and predicted spans of each type, laid out as `Margins` reads them."""

    counts: Any  # a sparse array, since an example has few of the types

    @classmethod
    def of(cls, size: int, types: int, gold: Spans, pred: Spans, is_found: Mask, is_kept: Mask) -> Self:
        from scipy import sparse

        parts = [(gold, is_found), (gold, np.ones(len(gold), bool)), (pred, is_kept)]
        rows = np.concatenate([spans.rows[kept] for spans, kept in parts])
        places = np.concatenate(
            [i * (types + 1) + spans.types[kept] for i, (spans, kept) in enumerate(parts)]
        )
        return cls(sparse.csr_array((np.ones(len(rows)), (rows, places)), shape=(size, 3 * (types + 1))))

    def total(self, mask: Mask | None) -> Floats:
        return np.asarray(
            (np.ones(self.counts.shape[0]) if mask is None else mask.astype(float)) @ self.counts
        )

    def by_unit(self, units: Ints) -> ByUnit:
        return sparse_by_unit(units, np.arange(len(units)), 1, len(units)) @ self.counts

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, counts=self.counts[rows])

    def followed_by(self, other: Self) -> Self:
        from scipy import sparse

        return replace(self, counts=sparse.vstack([self.counts, other.counts], format="csr"))

    def differs_from(self, other: Self) -> Mask:
        return np.asarray(np.diff((self.counts != other.counts).indptr) > 0)


_EXACT = "A span counts only with the right type and both ends right."
_TWICE = "A span that is one word off counts against it twice, as a miss and as a false alarm."
_CARDS = {
    "micro_f1": Card(
        f"Finding whole spans, and no others. {_EXACT}", f"{_TWICE} It follows the commonest type."
    ),
    "micro_precision": Card(
        f"Predicting only spans that gold has. {_EXACT}", "A tagger lifts it by tagging little."
    ),
    "micro_recall": Card(f"Finding every gold span. {_EXACT}", "It ignores the spans that are invented."),
    "macro_f1": Card(
        "Doing well on every type.", "A type with three spans counts as much as one with 3,000."
    ),
}
_AVERAGED = tuple(replace(each, card=_CARDS.get(each.name, each.card)) for each in hard_labels.AVERAGED)

# The statistics of partial matches, in this order.
GOLD, PREDICTED, SAME_BOUNDS, OVERLAPPING, SAME_TYPE = range(5)
_CREDITS: dict[str, tuple[str, dict[int, float], Card]] = {
    "partial": (
        "partial",
        {SAME_BOUNDS: 1, OVERLAPPING: 0.5},
        Card("Finding spans, with half a mark for one that only overlaps.", "It ignores the types."),
    ),
    "exact": (
        "bounds-only",
        {SAME_BOUNDS: 1},
        Card("Getting both ends of a span right.", "It ignores the types."),
    ),
    "ent_type": (
        "type-only",
        {SAME_TYPE: 1},
        Card("Giving the right type to a span that overlaps gold's.", "One shared word is enough."),
    ),
}
_SHARES = {
    "f1": ("F1", [GOLD, PREDICTED]),
    "precision": ("precision", [PREDICTED]),
    "recall": ("recall", [GOLD]),
}


def _credited(credit: dict[int, float], of: list[int], totals: Floats) -> Floats:
    return ratio(
        sum(weight * totals[..., at] for at, weight in credit.items()), totals[..., of].mean(axis=-1)
    )


def _one_more(totals: Floats) -> Floats:
    return np.asarray(totals + np.array([[1, 1, 1, 0, 1], [1, 1, 0, 0, 0]]))


_PARTIAL = tuple(
    Metric(
        f"{name}_{share}",
        f"{title} {word}",
        "overlaps",
        partial(_credited, credit, of),
        card,
        unseen=_one_more,
    )
    for name, (title, credit, card) in _CREDITS.items()
    for share, (word, of) in _SHARES.items()
)
_ACCURACY = Metric(
    "accuracy",
    "sentence accuracy",
    "sentences",
    marks.mean,
    Card(
        "Getting a whole sentence right.",
        "It falls with the length of the sentences, and one with no spans is easy.",
    ),
    is_proportion=True,
    is_share_right=True,
)
_TOKEN_ACCURACY = Metric(
    "token_accuracy",
    "token accuracy",
    "tokens",
    marks.mean,
    Card(
        "Giving each token its gold tag.",
        "Most tokens are in no entity, so a tagger that finds none scores well.",
    ),
    unseen=lambda totals: totals + np.array([[1, 1], [0, 1]]),
)
METRICS = {each.name: each for each in (*_AVERAGED, *_PARTIAL, _TOKEN_ACCURACY, _ACCURACY)}

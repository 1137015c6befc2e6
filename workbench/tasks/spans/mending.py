"""What a tagger would score, were some of its errors put right."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.example import Part
from workbench.core.task.subset import Subset
from workbench.tasks.spans.tagger import SpanDecisions


def totals_if_mended(subset: Subset[SpanDecisions], family: str, units: Mask) -> Floats:
    """`units` are among all the run's errors. Each gets gold's span in place of the predicted one."""
    scored, outcomes = subset.scored, subset.scored.outcomes
    units, totals = units & outcomes.errors_in(subset.mask), subset.totals(family)
    if family == "cells":
        width = len(scored.task.labels) + 1
        gold, pred = (
            outcomes.tally(each, units, width) for each in (outcomes.gold_types, outcomes.pred_types)
        )
        gold[-1] = pred[-1] = 0
        return np.asarray(totals + np.concatenate([gold, np.zeros(width), gold - pred]))
    if family == "sentences":
        rows = np.setdiff1d(outcomes.errors.rows[units], outcomes.errors.rows[~units])
    else:
        assert family == "tokens" and scored.task.is_by_token, "No other metric is ever shown as fixed."
        rows = outcomes.errors.rows[units]
    return np.asarray(totals + np.array([subset.summed(np.ones(len(rows)), rows), 0]))


def errors_under(scored: SpanDecisions, row: int, parts: Sequence[Part]) -> Ints:
    """The errors of an example whose gold or predicted span shares a character with one of these parts."""
    corpus, errors = scored.task.corpus, scored.outcomes.errors
    units = np.array(errors.of_row(row), np.int64)
    is_covered = np.zeros(len(units), bool)
    for side, spans in corpus.sides.items():
        places = getattr(errors, side)[units]
        placed = corpus.sentences.in_characters(spans.take(places[places >= 0]))
        for _, start, end in parts:
            is_covered[places >= 0] |= (placed.starts < end) & (start < placed.ends)
    return units[is_covered]


class SpanMending:
    def covered(self, scored: SpanDecisions, row: int, parts: Sequence[Part]) -> int:
        return len(errors_under(scored, row, parts))

    def totals(
        self, subset: Subset[SpanDecisions], family: str, parts: Mapping[int, Sequence[Part]]
    ) -> Floats:
        units = [
            unit for row, each in parts.items() for unit in errors_under(subset.scored, row, each).tolist()
        ]
        return totals_if_mended(subset, family, mask_at(units, len(subset.scored.outcomes.errors)))

"""What became of each span, under one choice of thresholds."""

from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, as_amount
from workbench.tasks.spans.corpus import Corpus
from workbench.tasks.spans.matching import CORRECT, OUTCOMES


class Outcomes:
    def __init__(self, corpus: Corpus, is_kept: Mask, weights: Floats | None) -> None:
        self.corpus, self._weights = corpus, weights
        self.is_kept = is_kept  # for each predicted span
        self.is_found = corpus.overlaps.found(is_kept)  # for each gold one
        self.errors = corpus.overlaps.errors(is_kept)

    @cached_property
    def gold_types(self) -> Ints:
        """For each error. One past the last type stands for none."""
        return np.append(self.corpus.gold.types, len(self.corpus.types))[self.errors.gold]

    @cached_property
    def pred_types(self) -> Ints:
        return np.append(self.corpus.pred.types, len(self.corpus.types))[self.errors.pred]

    def errors_in(self, mask: Mask | None) -> Mask:
        return np.ones(len(self.errors), bool) if mask is None else mask[self.errors.rows]

    def gold_in(self, mask: Mask | None) -> Mask:
        return np.ones(len(self.corpus.gold), bool) if mask is None else mask[self.corpus.gold.rows]

    def pred_in(self, mask: Mask | None) -> Mask:
        return self.is_kept if mask is None else self.is_kept & mask[self.corpus.pred.rows]

    def tally(self, codes: Ints, errors: Mask, size: int) -> Floats:
        """How many of these errors have each code, or what they weigh."""
        weights = None if self._weights is None else self._weights[self.errors.rows[errors]]
        return np.bincount(codes[errors], weights, size).astype(float)

    def counts(self, mask: Mask | None) -> dict[str, float]:
        counts = self.tally(self.errors.kinds, self.errors_in(mask), len(OUTCOMES))
        found = self.corpus.gold.rows[self.is_found & self.gold_in(mask)]
        counts[CORRECT] = len(found) if self._weights is None else self._weights[found].sum()
        return dict(zip(OUTCOMES, map(as_amount, counts), strict=True))

"""What became of each span, under one choice of thresholds."""

from functools import cached_property

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.tasks.spans.corpus import Corpus
from workbench.tasks.spans.matching import CORRECT, OUTCOMES


class Outcomes:
    def __init__(self, corpus: Corpus, is_kept: Mask) -> None:
        self.corpus = corpus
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

    def counts(self, mask: Mask | None) -> dict[str, int]:
        counts = np.bincount(self.errors.kinds[self.errors_in(mask)], minlength=len(OUTCOMES))
        counts[CORRECT] = np.count_nonzero(self.is_found & self.gold_in(mask))
        return dict(zip(OUTCOMES, counts.tolist(), strict=True))

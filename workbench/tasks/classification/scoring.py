"""What a classifier's scores say whatever the threshold. Each part is worked out once."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics import marks
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.tasks.classification import probability
from workbench.tasks.classification.calibration import Reliability
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.outputs import Outputs
from workbench.tasks.labels.ranking import Ranking

Rows = Ints | slice
Score = Callable[[Rows], Floats | Ints]
EVERY = slice(None)


class Scoring:
    def __init__(self, outputs: Outputs, decider: Decider) -> None:
        self._outputs = outputs
        self._decider = decider
        self.statistics = cache(self._statistics)
        self.of_all_rows = cache(lambda name: self.scores[name](EVERY))
        # A file that gives only the predicted label's confidence makes no claim about P(positive).
        self.calibrates_positive = outputs.positive is not None and outputs.confidence is None

    @property
    def families(self) -> list[str]:
        """The families of statistics that the run's scores allow."""
        outputs = self._outputs
        classes, found = len(outputs.classes.labels), []
        if outputs.probs is not None:
            found += [
                "ranking",
                *(f"top{k}_accuracy" for k, fewest in ((3, 4), (5, 11)) if classes >= fewest),
            ]
            if outputs.are_probabilities:
                found += ["losses"] if outputs.gold_probs is None else ["losses", "soft"]
        has_scores = outputs.probs is not None or outputs.confidence is not None
        return [*found, "reliability"] if has_scores and outputs.are_probabilities else found

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Each example's numbers, for some rows or for all."""
        outputs = self._outputs
        probs, gold, soft = outputs.probs, outputs.gold, outputs.gold_probs
        if probs is None:
            return {}
        scores: dict[str, Score] = {}
        if outputs.positive is not None:
            scores["score"] = lambda rows: probs[rows, outputs.positive]
        if outputs.are_probabilities:
            scores["gold_prob"] = lambda rows: probs[
                np.arange(len(gold)) if isinstance(rows, slice) else rows, gold[rows]
            ]
            scores["loss"] = lambda rows: probability.log_losses(probs[rows], gold[rows])
        scores["gold_rank"] = lambda rows: probability.gold_ranks(probs[rows], gold[rows])
        scores["margin"] = lambda rows: probability.margins(probs[rows])
        if soft is not None and outputs.are_probabilities:
            scores["kl"] = lambda rows: probability.soft_losses(probs[rows], soft[rows])[:, 0]
            scores["soft_cross_entropy"] = lambda rows: probability.soft_losses(probs[rows], soft[rows])[:, 1]
        return scores

    @cached_property
    def claims(self) -> tuple[Floats, Mask]:
        """The probability that calibration judges, and whether it came true."""
        outputs = self._outputs
        if self.calibrates_positive and outputs.probs is not None:
            return outputs.probs[:, outputs.positive], outputs.gold == outputs.positive
        if outputs.confidence is not None and outputs.pred is not None:
            return outputs.confidence, outputs.gold == outputs.pred
        best, top = self._decider.top
        return top, outputs.gold == best

    def _statistics(self, family: str, bins: int = 0) -> Statistics:
        outputs = self._outputs
        if family == "reliability":
            return Reliability(*self.claims, bins)
        assert outputs.probs is not None
        if k := probability.top_k_in(family):
            return Sums(marks.with_counts(self.of_all_rows("gold_rank") <= k), few_kinds=True)
        if family == "ranking":
            classes = range(outputs.probs.shape[1]) if outputs.positive is None else [outputs.positive]
            return Ranking(outputs.probs, outputs.gold, classes)
        if family == "soft" and outputs.gold_probs is not None:
            return Sums(probability.soft_losses(outputs.probs, outputs.gold_probs))
        return Sums(probability.losses(outputs.probs, outputs.gold))

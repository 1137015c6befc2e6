"""chrF, with sacrebleu's defaults: character n-grams up to 6, without spaces, and a beta of 2.

It is written out here because that is much faster than sacrebleu: see docs/performance.md.
"""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.ngrams import clipped_matches

ORDERS = 6
_BETA_SQUARED = 4


def statistics(references: Sequence[Tokens], present: Mask, hypothesis: Tokens) -> Ints:
    """(examples, 18): the matched, produced and wanted n-grams of each order, for the best reference."""
    produced = np.maximum(hypothesis.lengths[:, None] - np.arange(ORDERS), 0)
    candidates = []
    for reference in references:
        wanted = np.maximum(reference.lengths[:, None] - np.arange(ORDERS), 0)
        matched = clipped_matches(hypothesis, [reference], ORDERS)
        # An order that the reference is too short for is not held against the output.
        candidates.append(np.hstack([matched, produced * (wanted > 0), wanted]))
    stacked = np.stack(candidates)
    best = np.where(present, chrf(stacked), -1).argmax(axis=0)
    return np.asarray(stacked[best, np.arange(len(hypothesis))])


def chrf(totals: Floats | Ints) -> Floats:
    matched, produced, wanted = np.split(totals, 3, axis=-1)
    counts = (produced > 0) & (wanted > 0)
    precision, recall = (
        ratio(np.where(counts, ratio(matched, each), 0).sum(axis=-1), counts.sum(axis=-1))
        for each in (produced, wanted)
    )
    return np.nan_to_num(ratio((1 + _BETA_SQUARED) * precision * recall, _BETA_SQUARED * precision + recall))


METRICS = (
    Metric(
        "chrf",
        "chrF",
        "chrf",
        chrf,
        Card(
            "Covering the reference's runs of one to six characters, so a nearly right word earns part of the credit.",
            "Like BLEU it is sensitive to order and blind to which words matter, and it is weak for single sentences "
            "and for dialogue. Recall counts twice as much as precision, so it favours long outputs.",
        ),
        shown_as="hundredths",
        bounds=Bounds(remark=", shown as 0 to 100"),
    ),
)

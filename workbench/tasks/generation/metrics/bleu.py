"""BLEU, with sacrebleu's defaults: four orders, exponential smoothing, the closest reference length.

It is written out here because that is much faster than sacrebleu: see docs/performance.md.
"""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.ngrams import clipped_matches

ORDERS = 4
MATCHED, PRODUCED, REFERENCE_LENGTH = slice(0, ORDERS), slice(ORDERS, 2 * ORDERS), 2 * ORDERS


def statistics(references: Sequence[Tokens], present: Mask, hypothesis: Tokens) -> Ints:
    """(examples, 9): the matched and the produced n-grams of each order, then the reference length."""
    lengths = np.stack([reference.lengths for reference in references])
    # Of two references that are equally close in length, the shorter counts.
    gaps = np.abs(lengths - hypothesis.lengths) + (lengths > hypothesis.lengths) / 2
    distance = np.where(present, gaps, np.inf)
    closest = lengths[distance.argmin(axis=0), np.arange(len(hypothesis))]
    produced = np.maximum(hypothesis.lengths[:, None] - np.arange(ORDERS), 0)
    return np.column_stack([clipped_matches(hypothesis, references, ORDERS), produced, closest])


def precisions(totals: Floats | Ints) -> Floats:
    return ratio(totals[..., MATCHED], totals[..., PRODUCED])


def brevity_penalty(totals: Floats | Ints) -> Floats:
    produced, wanted = totals[..., PRODUCED.start], totals[..., REFERENCE_LENGTH]
    return np.where(produced < wanted, np.nan_to_num(np.exp(1 - ratio(wanted, produced))), 1.0)


def bleu(totals: Floats | Ints, effective_order: bool = False) -> Floats:
    """With `effective_order`, as for one sentence, orders longer than the output are left out."""
    matched, produced = totals[..., MATCHED], totals[..., PRODUCED]
    exists = produced > 0
    # The first order with no match counts as half a match, the next as a quarter, and so on.
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
    logs = np.log(np.where(exists, ratio(smoothed, produced), 1))
    mean = logs.sum(axis=-1) / np.maximum(exists.sum(axis=-1), 1)
    scores = (matched[..., 0] > 0) & (effective_order | exists[..., -1])
    return np.where(scores, brevity_penalty(totals) * np.exp(mean), 0.0)


METRICS = (
    Metric(
        "bleu",
        "BLEU",
        "bleu",
        bleu,
        Card(
            "Sharing runs of one to four tokens with a reference, at about the reference's length.",
            "It is sensitive to word order and blind to which words matter, so it is weak for single sentences and "
            "for dialogue. It is 0 for a corpus in which no output has four tokens.",
        ),
        shown_as="hundredths",
        compute_one=lambda totals: bleu(totals, effective_order=True),
        bounds=Bounds(remark=", shown as 0 to 100"),
    ),
)

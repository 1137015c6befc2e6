"""BERTScore's F1, as the bert-score package has it without IDF weights or rescaling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Mask, ratio
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.tasks.generation.metrics.encoder import Encoded, Encoder


@dataclass(frozen=True)
class Comparison:
    cosines: Floats  # (output tokens, reference tokens)
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return float(np.nan_to_num(ratio(2 * self.precision * self.recall, self.precision + self.recall)))


def compare(reference: Encoded, hypothesis: Encoded) -> Comparison:
    """The marks of a text's start and end are not scored, but may be another token's best match."""
    if not (reference.is_text.any() and hypothesis.is_text.any()):
        return Comparison(np.zeros((len(hypothesis.vectors), len(reference.vectors))), 0.0, 0.0)
    cosines = hypothesis.vectors @ reference.vectors.T
    precision = float(cosines.max(axis=1)[hypothesis.is_text].mean())
    recall = float(cosines.max(axis=0)[reference.is_text].mean())
    return Comparison(cosines, precision, recall)


def statistics(
    references: Sequence[Sequence[str]], present: Mask, hypothesis: Sequence[str], encoder: Encoder
) -> Floats:
    """(examples, 2): the F1 against the best reference, and 1."""
    texts = list(dict.fromkeys(text for column in (*references, hypothesis) for text in column))
    encoded = dict(zip(texts, encoder.encode(texts), strict=True))
    scores = [
        [compare(encoded[ref], encoded[hyp]).f1 for ref, hyp in zip(column, hypothesis, strict=True)]
        for column in references
    ]
    return marks.with_counts(np.where(present, scores, -np.inf).max(axis=0))


METRICS = (
    Metric(
        "bertscore",
        "BERTScore",
        "bertscore",
        marks.mean,
        Card(
            "Tokens that a language model finds close in meaning to the reference's, so a paraphrase earns credit.",
            "Scores compare only under one model and layer. Opposites, and two different numbers, look much alike "
            "to a model, and it does not read past its window, usually 512 tokens.",
        ),
        bounds=Bounds(None, 1, "; unrelated texts can score 0.8, depending on the model"),
    ),
)

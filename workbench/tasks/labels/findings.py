"""What the scores of the classes should make a reader doubt."""

from collections.abc import Iterator

import numpy as np

from workbench.arrays import Ints
from workbench.core.metrics import hard_labels
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.query.links import any_of
from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.tasks.labels.labelled import LabelScored, margins_of

_WIDE_GAP = 0.1
_MOST_NAMED = 40


def weak_classes(request: Request[LabelScored]) -> Iterator[Finding]:
    subset, task, margins = request.subset, request.scored.task, margins_of(request.subset)
    in_gold = margins.gold > 0

    def about(
        kind: str, weight: float, classes: Ints, text: str, only: str = "", **values: object
    ) -> Finding:
        labels = [task.labels[i] for i in classes]
        message = Message(text, labels=labels, count=len(labels), **values)
        return Finding(
            kind, weight, message, f"{only} {any_of('gold', labels[:_MOST_NAMED], request.redactor)}".strip()
        )

    macro, weighted = subset.metric("macro_f1") or 0, subset.metric("weighted_f1") or 0
    f1 = hard_labels.f1(margins)
    if weighted - f1[in_gold].mean() >= _WIDE_GAP and len(
        weak := np.flatnonzero(in_gold & (f1 <= f1[in_gold].mean()))
    ):
        text = "Macro F1 is {macro:.2f} but weighted F1 is {weighted:.2f}. Large classes hide weak ones: {labels}."
        yield about(
            "macro-gap", 0.7, weak[np.argsort(f1[weak])], text, "is:error", macro=macro, weighted=weighted
        )
    if len(never := np.flatnonzero(in_gold & (margins.predicted == 0))):
        text = "Never predicted, though gold in {examples:,} example(s): {labels}."
        yield about("never-predicted", 0.75, never, text, examples=int(margins.gold[never].sum()))
    if len(small := np.flatnonzero(in_gold & (margins.gold < FEW_EXAMPLES))):
        text = "{count:,} class(es) (has|have) under {few} examples, too few to judge (its|their) scores: {labels}."
        yield about("small-support", 0.2, small[np.argsort(margins.gold[small])], text, few=FEW_EXAMPLES)

"""What a classifier's accuracy and confidence should make a reader doubt."""

from collections.abc import Iterator

import numpy as np

from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.tasks.classification.classifier import Decisions
from workbench.tasks.labels.labelled import margins_of

_MISCALIBRATED = 0.05


def accuracy_and_confidence(request: Request[Decisions]) -> Iterator[Finding]:
    subset, scored, task = request.subset, request.scored, request.scored.task
    margins = margins_of(subset)
    commonest = task.labels[int(margins.gold.argmax())]
    accuracy, majority = subset.metric("accuracy") or 0, margins.gold.max() / subset.n
    if accuracy <= majority and np.count_nonzero(margins.gold) > 1:
        text = (
            "Always answering {label} scores {verdict}: {majority:.3f} against this model's {accuracy:.3f}."
        )
        verdict = "higher" if majority > accuracy else "the same"
        message = Message(text, label=commonest, verdict=verdict, majority=majority, accuracy=accuracy)
        yield Finding("under-baseline", 0.9, message, "is:error")
    if "ece" not in scored.metric_names:
        return
    best, top = (each[subset.rows] for each in task.decider.top)
    gaps = top - (best == scored.gold[subset.rows])
    gap, stated = float(gaps.mean()), float(top.mean())
    if abs(gap) >= max(_MISCALIBRATED, 2 * gaps.std() / np.sqrt(len(gaps))) and len(gaps) >= FEW_EXAMPLES:
        kind = "overconfident" if gap > 0 else "underconfident"
        text = "The model is {kind}: it is {stated:.0%} sure on average, and right {right:.0%} of the time."
        message = Message(text, kind=kind, stated=stated, right=stated - gap)
        evidence = ("is:error", "-top_prob") if gap > 0 else ("is:correct", "top_prob")
        yield Finding(kind, 0.5 if gap > 0 else 0.25, message, *evidence)

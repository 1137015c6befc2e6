"""What the scores themselves should make a reader doubt."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Ints
from workbench.errors import Message
from workbench.metrics import hard_labels
from workbench.tasks.classification import Decisions
from workbench.tasks.labelled import Labelled
from workbench.tasks.regression import Regression
from workbench.workspace.classes import FEW_EXAMPLES, labelled
from workbench.workspace.links import any_of
from workbench.workspace.selection import Selection

_WIDE_GAP = 0.1
_MISCALIBRATED = 0.05
_MOST_NAMED = 40


@dataclass(frozen=True)
class Finding:
    kind: str
    weight: float  # from 0 to 1: how much of the run's story it changes
    message: Message
    query: str
    sort: str = ""


def advice(selection: Selection) -> list[Finding]:
    if not selection.n:
        return []
    found = [*_of_labels(selection), *_of_classes(selection), *_of_quantities(selection)]
    return sorted(found, key=lambda each: -each.weight)


def _of_labels(selection: Selection) -> Iterator[Finding]:
    if not isinstance(selection.workspace.task, Labelled):
        return
    task, margins = labelled(selection)
    in_gold = margins.gold > 0

    def about(
        kind: str, weight: float, classes: Ints, text: str, only: str = "", **values: object
    ) -> Finding:
        labels = [task.labels[i] for i in classes]
        message = Message(text, labels=labels, count=len(labels), **values)
        return Finding(kind, weight, message, f"{only} {any_of('gold', labels[:_MOST_NAMED])}".strip())

    macro, weighted = selection.metric("macro_f1") or 0, selection.metric("weighted_f1") or 0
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


def _of_classes(selection: Selection) -> Iterator[Finding]:
    if not isinstance(outcome := selection.outcome, Decisions):
        return
    task, margins = outcome.task, labelled(selection)[1]
    commonest = task.labels[int(margins.gold.argmax())]
    accuracy, majority = selection.metric("accuracy") or 0, margins.gold.max() / selection.n
    if accuracy <= majority and np.count_nonzero(margins.gold) > 1:
        text = (
            "Always answering {label} scores {verdict}: {majority:.3f} against this model's {accuracy:.3f}."
        )
        verdict = "higher" if majority > accuracy else "the same"
        message = Message(text, label=commonest, verdict=verdict, majority=majority, accuracy=accuracy)
        yield Finding("under-baseline", 0.9, message, "is:error")
    if "ece" not in task.metric_names:
        return
    best, top = (each[selection.rows] for each in task.decider.top)
    gaps = top - (best == outcome.gold[selection.rows])
    gap, stated = float(gaps.mean()), float(top.mean())
    if abs(gap) >= max(_MISCALIBRATED, 2 * gaps.std() / np.sqrt(len(gaps))) and len(gaps) >= FEW_EXAMPLES:
        kind = "overconfident" if gap > 0 else "underconfident"
        text = "The model is {kind}: it is {stated:.0%} sure on average, and right {right:.0%} of the time."
        message = Message(text, kind=kind, stated=stated, right=stated - gap)
        evidence = ("is:error", "-top_prob") if gap > 0 else ("is:correct", "top_prob")
        yield Finding(kind, 0.5 if gap > 0 else 0.25, message, *evidence)


def _of_quantities(selection: Selection) -> Iterator[Finding]:
    if not isinstance(outcome := selection.outcome, Regression):
        return
    if (r2 := selection.metric("r2")) is not None and r2 <= 0:
        message = Message("Always answering the mean of gold does at least as well: R² is {r2:.2f}.", r2=r2)
        yield Finding("under-baseline", 0.9, message, "is:error")
    residuals = (outcome.pred - outcome.gold)[selection.rows]
    bias = float(residuals.mean())
    if selection.n >= FEW_EXAMPLES and abs(bias) > residuals.std() * max(0.2, 3 / np.sqrt(selection.n)):
        message = Message(
            "The predictions run {way}, by {size:.3g} on average.",
            way="high" if bias > 0 else "low",
            size=abs(bias),
        )
        yield Finding("bias", 0.5, message, "residual>0" if bias > 0 else "residual<0")

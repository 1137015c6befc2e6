"""Each class's scores, and what small or unseen classes do to the averages."""

from collections.abc import Collection
from typing import NotRequired, TypedDict

import numpy as np

from workbench.arrays import defined
from workbench.core.display import palette
from workbench.core.display.numbers import interval
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.metrics import hard_labels
from workbench.core.metrics.intervals import FEW_EXAMPLES, wilson
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.core.task.subset import Subset
from workbench.errors import Message
from workbench.redaction import SafeText
from workbench.tasks.labels.labelled import LabelScored, margins_of


class ClassScores(TypedDict):
    precision: float | None
    recall: float | None
    f1: float | None
    fbeta: float | None
    support: int
    train: NotRequired[int]
    true_positives: int
    false_positives: int
    misses: int
    threshold: float | None
    queries: dict[str, Link]


class PerClass(TypedDict):
    labels: list[SafeText]
    per_class: dict[SafeText, ClassScores]
    beta: float


def per_class(request: Request[LabelScored]) -> PerClass:
    task, settings, redactor = request.scored.task, request.scored.settings, request.redactor
    margins, labels = margins_of(request.subset), list(map(redactor.name, task.labels))
    precision, recall, f1 = (
        each(margins) for each in (hard_labels.precision, hard_labels.recall, hard_labels.f1)
    )
    fbeta = hard_labels.fbeta(margins, settings.beta)
    classes: dict[SafeText, ClassScores] = {}
    for i, label in enumerate(task.labels):
        hits, support, predicted = (int(each[i]) for each in margins)
        gold, pred = any_of("gold", [label], redactor), any_of("pred", [label], redactor)
        classes[labels[i]] = {
            "precision": defined(precision[i]),
            "recall": defined(recall[i]),
            "f1": defined(f1[i]),
            "fbeta": defined(fbeta[i]),
            "support": support,
            "true_positives": hits,
            "false_positives": predicted - hits,
            "misses": support - hits,
            "threshold": task.threshold_of(settings, i) if task.has_scores else None,
            "queries": {
                "support": Link(gold, redactor),
                "predicted": Link(pred, redactor),
                "true_positives": Link(f"{gold} {pred}", redactor),
                "false_positives": Link(f"{pred} not {gold}", redactor),
                "misses": Link(f"{gold} not {pred}", redactor),
            },
        }
        if task.training_counts is not None:
            classes[labels[i]]["train"] = int(task.training_counts[i])
    return {"labels": labels, "per_class": classes, "beta": settings.beta}


def classes_table(result: PerClass) -> Table:
    """Each count opens its own examples."""
    classes, beta = result["per_class"], result["beta"]
    has_thresholds = any(each["threshold"] is not None for each in classes.values())
    has_training = any("train" in each for each in classes.values())
    header = ["class", *(["train"] if has_training else []), "support", "right", "false", "missed"]
    header += [
        "prec",
        "recall",
        "F1",
        *([] if beta == 1 else [f"Fβ={beta:g}"]),
        *(["at"] if has_thresholds else []),
    ]

    def score(value: float | None, query: str | None = None) -> Cell:
        return Cell("n/a" if value is None else f"{value:.3f}", query=query)

    rows = []
    for label, each in classes.items():
        links, support = each["queries"], each["support"]
        cells: list[Cell | str] = (
            [label, Cell(f"{each['train']:,}", palette.QUIET)] if has_training else [label]
        )
        cells += [
            Cell(f"{support:,}", palette.WARNING if support < FEW_EXAMPLES else palette.PLAIN),
            Cell(f"{each['true_positives']:,}", query=links["true_positives"]),
            *(
                Cell(f"{count:,}", palette.BAD if count else palette.PLAIN, links[name])
                for name, count in (("false_positives", each["false_positives"]), ("misses", each["misses"]))
            ),
            score(each["precision"], links["predicted"]),
            *map(score, [each["recall"], each["f1"], *([] if beta == 1 else [each["fbeta"]])]),
        ]
        if has_thresholds:
            cells.append("" if each["threshold"] is None else f"{each['threshold']:.4g}")
        predicted = each["true_positives"] + each["false_positives"]
        shares = ("precision", each["precision"], predicted), ("recall", each["recall"], support)
        ranges = [f"{name} {interval(name, wilson(value or 0, n), 2)}" for name, value, n in shares if n]
        about = f"95%: {', '.join(ranges)}." + (
            " Too few examples to judge." if support < FEW_EXAMPLES else ""
        )
        rows.append(Row(cells, links["support"], about if ranges else "", key=label))
    misses = [each["misses"] for each in classes.values()]
    start = misses.index(max(misses)), header.index("missed")
    return Table(header, rows, by_cell=True, start=start, lists_classes=True)


def class_warnings(subset: Subset[LabelScored], with_intervals: Collection[str]) -> list[Message]:
    task, margins = subset.scored.task, margins_of(subset)
    found = []
    if unseen := [task.labels[i] for i in np.flatnonzero((margins.gold == 0) & (margins.predicted > 0))]:
        found.append(
            Message(
                "Predicted but never gold here, so each counts as 0 in macro averages: {labels}.",
                labels=unseen,
            )
        )
    small = [task.labels[i] for i in np.flatnonzero((margins.gold > 0) & (margins.gold < FEW_EXAMPLES))]
    if small and any(name.startswith(("macro", "balanced")) for name in with_intervals):
        found.append(
            Message(
                "The intervals of macro averages are unreliable, as these classes have under {few} examples: {labels}.",
                few=FEW_EXAMPLES,
                labels=small,
            )
        )
    return found

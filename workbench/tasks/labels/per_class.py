"""Each class's scores, and what weak, small or unseen classes do to the averages."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

import numpy as np

from workbench.arrays import Ints, as_amount, defined
from workbench.core.display import palette
from workbench.core.display.numbers import amount, interval
from workbench.core.display.tables import Cell, Row, Table, worst_of
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Finding, Request
from workbench.core.task.subset import Subset
from workbench.errors import Message
from workbench.redaction import SafeText
from workbench.tasks.labels.labelled import LabelScored, margins_of

_WIDE_GAP = 0.1
_MOST_NAMED = 40


class ClassScores(TypedDict):
    precision: float | None
    recall: float | None
    f1: float | None
    fbeta: float | None
    intervals: dict[str, list[float]]
    support: float  # The counts are sums of weights, in a run that has them.
    examples: NotRequired[int]  # behind such a support
    train: NotRequired[int]
    true_positives: float
    false_positives: float
    misses: float
    threshold: float | None
    queries: dict[str, Link]


class PerClass(TypedDict):
    labels: list[SafeText]
    per_class: dict[SafeText, ClassScores]
    beta: float
    class_scores_apply: bool  # False under a filter that makes them meaningless


def per_class(request: Request[LabelScored]) -> PerClass:
    task, settings, redactor = request.scored.task, request.scored.settings, request.redactor
    margins, labels = margins_of(request.subset), list(map(redactor.name, task.labels))
    precision, recall = hard_labels.precision(margins), hard_labels.recall(margins)
    f1, fbeta = hard_labels.f1(margins), hard_labels.fbeta(margins, settings.beta)
    classes: dict[SafeText, ClassScores] = {}
    width, sizes = len(labels) + 1, Margins.of(request.subset.counts("cells")).gold
    ends = {
        name: request.subset.share_intervals("cells", ((i, part * width + i) for i in range(len(labels))))
        for name, part in (("precision", 2), ("recall", 1))
    }
    for i, label in enumerate(task.labels):
        hits, support, predicted = (as_amount(each[i]) for each in margins)
        gold, pred = any_of("gold", [label], redactor), any_of("pred", [label], redactor)
        classes[labels[i]] = {
            "precision": defined(precision[i]),
            "recall": defined(recall[i]),
            "f1": defined(f1[i]),
            "fbeta": defined(fbeta[i]),
            "intervals": {name: found for name, each in ends.items() if (found := each[i])},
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
        if task.weights is not None:
            classes[labels[i]]["examples"] = int(sizes[i])
        if task.training_counts is not None:
            classes[labels[i]]["train"] = int(task.training_counts[i])
    applies = "macro_f1" not in request.subset.left_out
    return {"labels": labels, "per_class": classes, "beta": settings.beta, "class_scores_apply": applies}


def classes_table(result: PerClass) -> Table:
    """The table of classes, in which each count opens its examples."""
    classes, beta = result["per_class"], result["beta"]
    has_thresholds = any(each["threshold"] is not None for each in classes.values())
    has_training = any("train" in each for each in classes.values())
    header = ["class", *(["train"] if has_training else []), "support", "right", "false", "missed"]
    if has_scores := result["class_scores_apply"]:
        header += ["prec", "recall", "F1"] if beta == 1 else ["prec", "recall", "F1", f"Fβ={beta:g}"]
    if has_thresholds:
        header.append("at")

    def score(value: float | None, query: str | None = None) -> Cell:
        return Cell("n/a" if value is None else f"{value:.3f}", query=query)

    def errors(count: float, query: str) -> Cell:
        return Cell(amount(count), palette.BAD if count else palette.PLAIN, query)

    rows = []
    for label, each in classes.items():
        links, is_small = each["queries"], each.get("examples", each["support"]) < FEW_EXAMPLES
        cells: list[Cell | str] = [label]
        if has_training:
            cells.append(Cell(f"{each['train']:,}", palette.QUIET))
        cells += [
            Cell(amount(each["support"]), palette.WARNING if is_small else palette.PLAIN),
            Cell(amount(each["true_positives"]), query=links["true_positives"]),
            errors(each["false_positives"], links["false_positives"]),
            errors(each["misses"], links["misses"]),
        ]
        if has_scores:
            cells.append(score(each["precision"], links["predicted"]))
            cells += map(score, [each["recall"], each["f1"], *([] if beta == 1 else [each["fbeta"]])])
        if has_thresholds:
            cells.append("" if each["threshold"] is None else f"{each['threshold']:.4g}")
        ranges = [f"{name} {interval(name, ends, 2)}" for name, ends in each["intervals"].items()]
        caveat = " Too few examples to judge." if is_small else ""
        about = f"95%: {', '.join(ranges)}.{caveat}"
        rows.append(Row(cells, links["support"], about if ranges and has_scores else "", key=label))
    misses = [each["misses"] for each in classes.values()]
    start = misses.index(max(misses)), header.index("missed")
    return Table(header, rows, by_cell=True, start=start, lists_classes=True)


def worst_classes(result: PerClass, table: Table, nouns: str = "classes") -> Table:
    """Those with the lowest F1, or with the most misses under a filter that leaves F1 no meaning."""
    classes = list(result["per_class"].values())

    def rank(i: int) -> tuple[float, float]:
        f1 = classes[i]["f1"] if result["class_scores_apply"] else 0
        return np.inf if f1 is None else f1, -classes[i]["misses"]

    return worst_of(table, nouns, rank)


def class_warnings(subset: Subset[LabelScored]) -> list[Message]:
    task, margins = subset.scored.task, margins_of(subset)
    if "macro_f1" in subset.left_out:
        return []
    unseen = [task.labels[i] for i in np.flatnonzero((margins.gold == 0) & (margins.predicted > 0))]
    text = "Predicted but never gold here, so each counts as 0 in macro averages: {labels}."
    return [Message(text, labels=unseen)] if unseen else []


def weak_classes(request: Request[LabelScored]) -> Iterator[Finding]:
    subset, task, margins = request.subset, request.scored.task, margins_of(request.subset)
    in_gold, sizes = margins.gold > 0, Margins.of(subset.counts("cells")).gold

    costs = request.scored.cost_by_class(subset)

    def about(kind: str, weight: float, classes: Ints, text: str, only: str = "", **values: float) -> Finding:
        if costs is not None and costs.any():
            classes = classes[np.argsort(-costs[classes], kind="stable")]
            weight *= 0.4 + 0.6 * costs[classes].sum() / costs.sum()
        labels = [task.labels[i] for i in classes]
        query = f"{only} {any_of('gold', labels[:_MOST_NAMED], request.redactor)}".strip()
        return Finding(kind, weight, Message(text, labels=labels, count=len(labels), **values), query)

    macro, weighted = subset.metric("macro_f1") or 0, subset.metric("weighted_f1") or 0
    f1 = hard_labels.f1(margins)
    mean = f1[in_gold].mean()
    if weighted - mean >= _WIDE_GAP and len(weak := np.flatnonzero(in_gold & (f1 <= mean))):
        text = "Macro F1 is {macro:.2f} but weighted F1 is {weighted:.2f}. Large classes hide weak ones: {labels}."
        worst_first = weak[np.argsort(f1[weak])]
        yield about("macro-gap", 0.7, worst_first, text, "is:error", macro=macro, weighted=weighted)
    if len(never := np.flatnonzero(in_gold & (margins.predicted == 0))):
        text = "Never predicted, though gold in {examples:,} example(s): {labels}."
        yield about("never-predicted", 0.75, never, text, examples=int(sizes[never].sum()))
    if len(small := np.flatnonzero(in_gold & (sizes < FEW_EXAMPLES))):
        text = "{count:,} class(es) (has|have) under {few} examples, too few to judge (its|their) scores: {labels}."
        yield about("small-support", 0.2, small[np.argsort(sizes[small])], text, few=FEW_EXAMPLES)

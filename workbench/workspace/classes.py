"""What a run with labels adds to its report."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import defined
from workbench.errors import Message
from workbench.metrics import hard_labels
from workbench.metrics.hard_labels import Margins
from workbench.privacy import Door
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.workspace.links import Link, Result, any_of
from workbench.workspace.matrix import Matrix
from workbench.workspace.selection import Selection

FEW_EXAMPLES = 30


def labelled(selection: Selection) -> tuple[Labelled, Margins]:
    task = selection.workspace.task
    assert isinstance(task, Labelled)
    return task, Margins.of(selection.totals("cells"))


def per_class(selection: Selection, door: Door) -> Result:
    (task, margins), rule = labelled(selection), selection.state.rule
    scores = {
        "precision": hard_labels.precision(margins),
        "recall": hard_labels.recall(margins),
        "f1": hard_labels.f1(margins),
        "fbeta": hard_labels.fbeta(margins, rule.beta),
    }
    training = selection.workspace.training
    trained = training.class_counts if training else None
    classes: Result = {}
    for i, label in enumerate(task.labels):
        hits, support, predicted = (int(each[i]) for each in margins)
        gold, pred = any_of("gold", [label]), any_of("pred", [label])
        classes[door.name(label)] = {
            **{name: defined(each[i]) for name, each in scores.items()},
            "support": support,
            **({} if trained is None else {"train": int(trained[i])}),
            "true_positives": hits,
            "false_positives": predicted - hits,
            "misses": support - hits,
            "threshold": task.threshold_of(rule, i) if task.has_scores else None,
            "queries": {
                "support": Link(gold, door),
                "predicted": Link(pred, door),
                "true_positives": Link(f"{gold} {pred}", door),
                "false_positives": Link(f"{pred} not {gold}", door),
                "misses": Link(f"{gold} not {pred}", door),
            },
        }
    return classes


def described(selection: Selection, door: Door) -> Result:
    task, rule = labelled(selection)[0], selection.state.rule
    labels = [door.name(label) for label in task.labels]
    body: Result = {"labels": labels, "per_class": per_class(selection, door), "beta": rule.beta}
    if not isinstance(task, Classification):
        return body | {"threshold": task.threshold_of(rule, None)}
    matrix = Matrix(selection)
    abstains = bool(matrix.abstained) or (task.has_floor(rule) and task.fallback == matrix.classes)
    body["confusion"] = matrix.confusion.dense()[:, : matrix.classes + abstains].tolist()
    if abstains:
        body["abstain_label"] = door.name(task.columns[-1])
    if task.is_binary:
        positive = task.outputs.positive
        body |= {
            "positive": None if positive is None else labels[positive],
            "threshold": task.binary_threshold(rule),
        }
    return body


def warnings(selection: Selection, with_intervals: Sequence[str] = ()) -> list[Message]:
    task, margins = labelled(selection)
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

"""A selection's confusion matrix, with each class's scores and the query behind each number."""

from functools import cached_property

import numpy as np

from workbench import query
from workbench.arrays import Floats, Ints, defined, ratio
from workbench.metrics import hard_labels
from workbench.metrics.confusion import confused_together
from workbench.privacy import Cleared, Door
from workbench.privacy.door import pseudonym
from workbench.tasks.classification import Decisions
from workbench.workspace.selection import Selection

ORDERS = ("label order", "confused together", "worst F1 first", "largest first")


class Matrix:
    def __init__(self, selection: Selection) -> None:
        assert isinstance(selection.outcome, Decisions)
        self.task = selection.outcome.task
        self.confusion = selection.outcome.cells.confusion(selection.mask)
        self.costs = selection.state.rule.costs
        self.classes = self.confusion.classes
        self.margins = hard_labels.Margins.of(self.confusion.margins)
        self.predicted: Floats = self.confusion.margins[-(self.classes + 1) :]  # with the column for no class

    @property
    def abstained(self) -> int:
        return int(self.predicted[-1])

    def labels(self, door: Door) -> list[Cleared]:
        """Of the columns: the classes, then the one for no class."""
        return [door.name(label) for label in self.task.columns]

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        scores = {"precision": hard_labels.precision, "recall": hard_labels.recall, "f1": hard_labels.f1}
        return {name: score(self.margins) for name, score in scores.items()}

    @property
    def majority_accuracy(self) -> float | None:
        return defined(ratio(self.margins.gold.max(), self.margins.gold.sum()))

    def largest_change(self, before: "Matrix") -> int:
        """In any one cell."""
        both = self.confusion, before.confusion
        cells = np.concatenate([each.gold * (self.classes + 1) + each.pred for each in both])
        changes = np.bincount(
            np.unique(cells, return_inverse=True)[1], np.append(both[0].counts, -both[1].counts)
        )
        return int(np.abs(changes).max(initial=0))

    def order(self, name: str) -> Ints:
        if name == "confused together":
            return confused_together(self.confusion)
        key = {"worst F1 first": self.per_class["f1"], "largest first": -self.margins.gold}.get(name)
        return np.arange(self.classes) if key is None else np.argsort(key, kind="stable")

    def query(self, gold: int | None, pred: int | None, both_ways: bool = False) -> str:
        """For a cell, or for a whole row or column when the other side is None."""
        if both_ways and pred is not None and pred < self.classes:
            return f"({self.query(gold, pred)}) or ({self.query(pred, gold)})"
        sides = {"gold": gold, "pred": pred}
        return " ".join(
            query.term(side, pseudonym(self.task.columns[i])) for side, i in sides.items() if i is not None
        )

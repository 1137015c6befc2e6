"""A confusion matrix, with each class's scores and the query behind each number."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core import query
from workbench.core.metrics import hard_labels
from workbench.core.metrics.confusion import Confusion, confused_together
from workbench.core.metrics.costs import Costs
from workbench.redaction import Redactor, SafeText
from workbench.redaction.policy import Policy

ORDERS = ("label order", "confused together", "worst F1 first", "largest first")

JOINER = "+"  # between the labels of merged classes


class Matrix:
    def __init__(self, columns: Sequence[str], confusion: Confusion, costs: Costs, policy: Policy) -> None:
        self.columns = columns
        self.confusion = confusion
        self.costs = costs
        self.classes = confusion.classes
        self.margins = hard_labels.Margins.of(confusion.margins)
        self.predicted: Floats = confusion.margins[-(self.classes + 1) :]  # with the column for no class
        self._policy = policy

    @property
    def abstained(self) -> bool:
        return bool((self.confusion.pred == self.classes).any())

    def labels(self, redactor: Redactor) -> list[SafeText]:
        """The columns' names: the classes, then the one for no class."""
        return [redactor.name(label) for label in self.columns]

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        scores = {"precision": hard_labels.precision, "recall": hard_labels.recall, "f1": hard_labels.f1}
        return {name: score(self.margins) for name, score in scores.items()}

    def pairs(self, both_ways: bool = False) -> Ints:
        """As `Confusion.pairs` gives them, but the dearest first where errors have costs or weights."""
        pairs = self.confusion.pairs(both_ways)
        if not self.costs.entries and self.confusion.weights is None:
            return pairs
        return pairs[np.argsort(-self.cost_of(pairs, both_ways), kind="stable")]

    def amounts_of(self, pairs: Ints) -> tuple[Floats | Ints, Floats | Ints]:
        """What the matrix shows for each pair, and for the same pair the other way."""
        gold, pred = pairs.T[:2]
        return self.confusion.amount_at(gold, pred), self.confusion.amount_at(pred, gold)

    def cost_of(self, pairs: Ints, both_ways: bool = False) -> Floats:
        (gold, pred), (there, back) = pairs.T[:2], self.amounts_of(pairs)
        return np.asarray(
            there * self.costs.of(gold, pred) + (back * self.costs.of(pred, gold) if both_ways else 0)
        )

    def largest_change(self, before: "Matrix") -> float:
        """The largest change of count in any one cell."""
        both = self.confusion, before.confusion
        cells = np.concatenate([each.gold * (self.classes + 1) + each.pred for each in both])
        changes = np.bincount(
            np.unique(cells, return_inverse=True)[1], np.append(both[0].amounts, -both[1].amounts)
        )
        return float(np.abs(changes).max(initial=0))

    def order(self, name: str) -> Ints:
        if name == "confused together":
            return confused_together(self.confusion)
        key = {"worst F1 first": self.per_class["f1"], "largest first": -self.margins.gold}.get(name)
        return np.arange(self.classes) if key is None else np.argsort(key, kind="stable")

    def query(self, gold: int | None, pred: int | None, both_ways: bool = False) -> str:
        """The query for a cell, or for a whole row or column when the other side is None."""
        if both_ways and pred is not None and pred < self.classes:
            return f"({self.query(gold, pred)}) or ({self.query(pred, gold)})"
        sides = {"gold": gold, "pred": pred}
        return " ".join(
            query.term(side, self._policy.pseudonym(self.columns[i]))
            for side, i in sides.items()
            if i is not None
        )

"""Classes that are missed because training has few examples of them."""

import numpy as np

from workbench.arrays import Ints, ratio
from workbench.core import query
from workbench.core.display.numbers import counted, percent
from workbench.core.example import Example
from workbench.core.metrics.hard_labels import Margins
from workbench.core.task.diagnosis import Explanation, Item, by_size, titled
from workbench.core.task.surroundings import fails_more
from workbench.redaction import Redactor
from workbench.tasks.labels.labelled import Labelled

THIN = Explanation(
    "Few training examples",
    "Training has few examples of these classes, and they are missed far more often than the rest.",
    "Collect more examples of these classes, or give them more weight in training.",
)
_OF_THE_MEDIAN, _PLENTY = 1 / 3, 200


class ThinClasses:
    kind = "thin-class"

    def __init__(self, task: Labelled, counts: Ints, margins: Margins, missed: Ints) -> None:
        """`counts` are each label's in training. `missed` is the gold label that each unit misses, or -1."""
        self._task, self._counts, self._missed = task, counts, missed
        sizes, hits = margins.gold[: len(counts)], margins.hits[: len(counts)]
        self._recalls = ratio(hits, sizes)
        self._usual = float(np.median(counts[counts > 0])) if counts.any() else 0.0
        is_few = (counts <= min(_OF_THE_MEDIAN * self._usual, _PLENTY)) & counts.any()
        rate = float(np.nan_to_num(1 - ratio(hits[~is_few].sum(), sizes[~is_few].sum())))
        self.labels = [
            int(label)
            for label in np.flatnonzero(is_few)
            if not counts[label] or fails_more(int(sizes[label] - hits[label]), int(sizes[label]), rate)
        ]
        self.fits = np.isin(missed, self.labels)

    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        found = []
        for label, its_units in by_size(self._missed, units):
            name = self._task.labels[label]
            shown, link = redactor.name(name), query.term("gold", redactor.policy.pseudonym(name))
            found.append(Item(shown, link, its_units, [shown], int(self._counts[label])))
        return found

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        items = self.items(units, redactor)
        label = self._missed[items[0].units[0]]
        reason = f"{self._fact(label, redactor)}, and its recall is {percent(self._recalls[label])}."
        those = "it" if len(items) == 1 else f"these {len(items)} classes"
        remedy = f"Collect more examples of {those}, or weigh {'it' if len(items) == 1 else 'them'} more in training."
        return Explanation(
            titled(THIN.title, "{} classes with little training", [each.title for each in items]),
            reason,
            remedy,
        )

    def evidence(self, units: Ints, example: Example) -> str:
        return self._fact(self._missed[units[0]], example.text.placeholders.redactor)

    def _fact(self, label: int, redactor: Redactor) -> str:
        name, count = (
            redactor.name(self._task.labels[label]),
            counted(int(self._counts[label]), "training example"),
        )
        return f"{name} has {count} where {self._usual:,.0f} is usual"

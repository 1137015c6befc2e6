"""A run's units of error, and the causes that fit each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.example import Example
from workbench.core.task.subset import Subset
from workbench.core.text.neighbours import Neighbours
from workbench.core.text.words import SparseMatrix
from workbench.progress import Progress
from workbench.redaction import Redactor

LABEL_ERROR, CLASS_OVERLAP, THRESHOLD = "label-error", "class-overlap", "threshold"
UNLIKE_TRAINING, WEAK_SLICE, UNEXPLAINED = "unlike-training", "weak-slice", "unexplained"
_NAMES = 32  # characters of a title that are worth giving to further names


class Explanation(NamedTuple):
    """What to say of a cause. Any label or text in it is already redacted."""

    title: str
    reason: str  # why these errors are put down to it
    remedy: str


WRONG_LABEL = Explanation(
    "Gold label looks wrong",
    "The model and the most similar examples agree against gold.",
    "Read them, and correct or drop the wrong labels. Until then the score is too harsh.",
)
GENERAL_CAUSES = {
    UNLIKE_TRAINING: Explanation(
        "Unlike anything in training",
        "No training text comes near these.",
        "Add training examples like them, or turn such inputs away.",
    ),
    WEAK_SLICE: Explanation(
        "A weak slice",
        "These examples fail far more often than the rest.",
        "Read them for what they share, then add training examples like them.",
    ),
    UNEXPLAINED: Explanation(
        "Unexplained",
        "None of the known causes fits these errors.",
        "Review a random sample of them, and tag what you see.",
    ),
}


class Cause(Protocol):
    """One kind of cause, as it was found in a run. `units` are positions in `Diagnosis.rows`."""

    kind: str
    fits: Mask  # for each unit

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        """An account of these units, of which there is at least one, and which it fits."""

    def evidence(self, units: Ints, example: Example) -> str:
        """Why it fits these units of one example, redacted as the example is."""


@dataclass(frozen=True)
class Diagnosis:
    unit: str  # in the plural
    rows: Ints  # each unit's example, in file order
    causes: Sequence[Cause]  # a unit gets the first that fits
    if_fixed: Callable[[Subset[Any], str, Mask], Floats]  # a family's totals, were these units right
    notes: Sequence[str] = ()  # what was not looked for, and what would allow it
    labels: Ints | None = None  # each unit's label, where an example has a set of them

    def given(self, kind: str) -> Mask:
        """The units that the rules give this kind."""
        found = np.full(len(self.rows), kind == UNEXPLAINED)
        for cause in reversed(self.causes):
            found[cause.fits] = cause.kind == kind
        return found


class Item(NamedTuple):
    """One of the classes, pairs or slices that make up a cause."""

    title: str
    query: str
    units: Ints
    labels: Sequence[str] = ()
    in_training: int | None = None


@runtime_checkable
class Itemised(Protocol):
    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        """The one with the most of these units first."""


def by_size(codes: Ints, units: Ints) -> list[tuple[int, Ints]]:
    """These units, grouped by the code that each unit has. The largest group comes first."""
    distinct, counts = np.unique(codes[units], return_counts=True)
    return [(int(code), units[codes[units] == code]) for code in distinct[np.argsort(-counts, kind="stable")]]


def titled(one: str, several: str, names: Sequence[str]) -> str:
    """A title with the first few names. `several` has a gap for their count, which a cut must not lose."""
    shown = max(1, sum(len(", ".join(names[:count])) <= _NAMES for count in (1, 2, 3)[: len(names)]))
    listed = ", ".join([*names[:shown], "…"][: len(names)])
    return f"{one if len(names) == 1 else several.format(len(names))}: {listed}"


class Known(Protocol):
    """The texts that errors are set beside: the training set's, or else those of the run itself."""

    @property
    def is_training(self) -> bool: ...

    def near(self, rows: Ints, progress: Progress) -> Neighbours:
        """The known texts nearest to these examples of the run. None is its own neighbour."""

    def near_own(self, rows: Ints, progress: Progress) -> Neighbours:
        """The other known texts nearest to these known ones."""

    def vectors(self, progress: Progress) -> SparseMatrix: ...

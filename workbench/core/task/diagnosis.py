"""A run's units of error, and the causes that fit each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.example import Example
from workbench.core.task.subset import Subset
from workbench.core.text.neighbours import Neighbours
from workbench.progress import Progress
from workbench.redaction import Redactor

LABEL_ERROR, WEAK_SLICE, UNEXPLAINED = "label-error", "weak-slice", "unexplained"


class Explanation(NamedTuple):
    """What to say of a cause. Any label or text in it is already redacted."""

    title: str
    reason: str  # why these errors are put down to it
    remedy: str


GENERAL_CAUSES = {
    WEAK_SLICE: Explanation(
        "A weak slice",
        "These examples fail far more often than the rest.",
        "Read them for what they share, then add training examples like them.",
    ),
    UNEXPLAINED: Explanation(
        "Unexplained",
        "No rule fits these.",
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


class Known(Protocol):
    """The labelled examples that errors are set beside: the training set, or else the run itself."""

    is_training: bool

    @property
    def gold(self) -> Column | None:
        """The training set's own column. None for the run itself, and for training texts without labels."""

    def near(self, rows: Ints, progress: Progress) -> Neighbours:
        """The known examples nearest to these examples of the run. None is its own neighbour."""

    def near_own(self, rows: Ints, progress: Progress) -> Neighbours:
        """The other known examples nearest to these known ones."""

"""How well a reading of some columns fits a task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from workbench.errors import Answer, Message, Notices


class Fit(IntEnum):
    NONE = 0  # It cannot be scored, or the score would mean nothing.
    DOUBTFUL = 1  # It is offered, and never taken unasked.
    FAIR = 2  # The names speak for it, and the values not against it.
    GOOD = 3
    CERTAIN = 4
    STATED = 5  # An option such as --hyp, or a pair of names, has said so.
    UNMISTAKABLE = 6  # The values have a form that only this task reads, whatever their columns are called.


@dataclass(frozen=True)
class Evidence:
    fit: Fit
    sign: Message | None = None  # of a misreading, as a sentence
    remedies: Sequence[Answer] = ()  # further options under which it would fit
    predicted: str = ""  # a column that was taken for gold, and whose values are the prediction
    needs_no_pair: bool = False  # It is scored without gold and a prediction, so none are looked for.


@dataclass(frozen=True)
class Given:
    """What is known of a run besides its values."""

    stated: frozenset[str] = frozenset()  # roles that an option or the format settles, even to no column
    files: Mapping[str, str] = field(
        default_factory=dict
    )  # by role, a side file whose column is still unknown
    tried: frozenset[str] = frozenset()  # roles that were given to a column for its values
    size: int = 0  # the rows of the whole run
    labels: tuple[str, ...] = ()
    notices: Notices = field(default_factory=Notices)

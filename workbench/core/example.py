"""One example, as it is shown and exported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText

Scalar = SafeText | int | float | bool | None
Record = dict[str, Scalar | list[SafeText]]  # its keys are the run's own fields

NO_LABEL = "(none)"  # an empty set of labels, as it is shown and typed


class Evidence(NamedTuple):
    """For one cause of an example's errors."""

    kind: str
    units: int
    text: SafeText


@dataclass(frozen=True)
class Example:
    row: int
    id: SafeText
    is_error: bool
    labels: Mapping[str, SafeText]
    label_sets: Mapping[str, list[SafeText]]  # where an example has several
    scores: Mapping[str, int | float | None]
    metadata: Mapping[SafeText, Scalar]
    tags: tuple[SafeText, ...]
    note: SafeText
    other: Mapping[str, Scalar | list[SafeText]]  # what the run that it is compared with made of it
    judged: Mapping[str, SafeText]  # its verdict and corrected gold label, in a run that has any
    is_stale: bool | None  # None in a run where no annotated example has changed
    text: ExampleText = field(repr=False, compare=False)
    is_whole: bool = True
    conversation: Mapping[str, SafeText] = field(
        default_factory=dict
    )  # under its column's name, in an export
    cause: Mapping[str, SafeText] = field(default_factory=dict)  # under its column's name, in an export
    evidence: Sequence[Evidence] = ()  # in its detail
    listed_for: str = ""  # the cause that its list is of

    @property
    def texts(self) -> Mapping[str, SafeText]:
        return self.text.safe

    def record(self, with_texts: bool = True) -> Record:
        """The example as one row of an export."""
        metadata: dict[str, Scalar] = {str(name): value for name, value in self.metadata.items()}
        texts = self.texts if with_texts else {}
        return {
            "id": self.id,
            **texts,
            **self.labels,
            **self.label_sets,
            **self.scores,
            **self.other,
            **metadata,
            **(self.conversation if with_texts else {}),
            "tags": list(self.tags),
            "note": self.note,
            **self.judged,
            **({} if self.is_stale is None else {"stale": self.is_stale}),
            **self.cause,
        }

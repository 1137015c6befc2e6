"""One example, as it is shown and exported."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText

Scalar = SafeText | int | float | bool | None
Entry = Mapping[str, Scalar]  # one of several things that an example has, such as a span
Record = dict[str, Scalar | list[SafeText] | list[Entry]]  # its keys are the run's own fields

NO_LABEL = "(none)"  # an empty set of labels, as it is shown and typed


class Part(NamedTuple):
    """Characters of one of an example's texts, as its file has it. The end is exclusive."""

    field: str
    start: int
    end: int


class ShownPart(NamedTuple):
    """A tagged part. One whose text has changed has no place and no words."""

    tag: SafeText
    severity: SafeText
    author: SafeText
    place: Part | None
    words: SafeText

    def entry(self, with_texts: bool) -> Entry:
        field, start, end = self.place or (None, None, None)
        place: Entry = {"field": None if field is None else SafeText(field), "start": start, "end": end}
        words = {"text": self.words} if with_texts else {}
        return {"tag": self.tag, "severity": self.severity, **place, **words, "author": self.author}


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
    parts: Sequence[ShownPart] | None = None  # None in a run where no part is tagged
    listed_by: str = ""  # the query of its list
    compared: Any = field(default=None, repr=False, compare=False)  # the `Scored` of a run that has it too

    @property
    def listed_for(self) -> str:
        """The cause that its list is of."""
        return asked[1] if (asked := re.search(r"cause=([\w-]+)", self.listed_by)) else ""

    @property
    def texts(self) -> Mapping[str, SafeText]:
        return self.text.safe

    def record(self, with_texts: bool = True, answers: Record | None = None) -> Record:
        """The example as one row of an export. `answers` are what its task adds."""
        metadata: dict[str, Scalar] = {str(name): value for name, value in self.metadata.items()}
        texts = self.texts if with_texts else {}
        return {
            "id": self.id,
            **texts,
            **self.labels,
            **self.label_sets,
            **(answers or {}),
            **self.scores,
            **self.other,
            **metadata,
            **(self.conversation if with_texts else {}),
            "tags": list(self.tags),
            **(
                {}
                if self.parts is None
                else {"tagged_parts": [each.entry(with_texts) for each in self.parts]}
            ),
            "note": self.note,
            **self.judged,
            **({} if self.is_stale is None else {"stale": self.is_stale}),
            **self.cause,
        }

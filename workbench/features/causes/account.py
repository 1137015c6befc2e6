"""Each unit of error with its one cause: the first that fits, unless the review says otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.annotations import Annotations
from workbench.core.review_names import KEEP
from workbench.core.task.diagnosis import LABEL_ERROR, UNEXPLAINED, Cause, Diagnosis
from workbench.core.task.scored import Scored
from workbench.errors import WorkbenchError, unknown
from workbench.redaction.pseudonyms import review_key


@dataclass(frozen=True)
class Account:
    diagnosis: Diagnosis
    kinds: Sequence[str]
    codes: Ints  # each unit's place in `kinds`
    by_review: Mask  # the units whose cause someone chose

    @cached_property
    def causes(self) -> dict[str, Cause]:
        return {cause.kind: cause for cause in self.diagnosis.causes}

    def of_kind(self, kind: str) -> Mask:
        return np.asarray(self.codes == self.kinds.index(kind))

    def units_of(self, row: int) -> Ints:
        return np.arange(*np.searchsorted(self.diagnosis.rows, [row, row + 1]))

    def by_kind(self, row: int) -> list[tuple[str, Ints]]:
        """An example's units under their causes: the commonest first, and the unexplained last."""
        units = self.units_of(row)
        codes = self.codes[units]
        groups = [(self.kinds[code], units[codes == code]) for code in sorted(set(codes.tolist()))]
        return sorted(groups, key=lambda group: (group[0] == UNEXPLAINED, -len(group[1])))

    def kinds_at(self, row: int) -> str:
        """An example's causes, as an export writes them."""
        return "; ".join(kind for kind, _ in self.by_kind(row))

    def kinds_of(self, rows: Ints) -> list[str]:
        starts, ends = (np.searchsorted(self.diagnosis.rows, rows, side) for side in ("left", "right"))
        found = np.full(len(rows), "", object)
        alone, several = ends - starts == 1, ends - starts > 1
        found[alone] = np.array(self.kinds, object)[self.codes[starts[alone]]]
        found[several] = [self.kinds_at(row) for row in rows[several].tolist()]
        return list(found.tolist())


def settle(diagnosis: Diagnosis, kinds: Sequence[str], scored: Scored, annotations: Annotations) -> Account:
    rows, size = diagnosis.rows, len(scored.errors)
    codes = np.full(len(rows), kinds.index(UNEXPLAINED))
    is_kept = mask_at(annotations.labels_to(KEEP), size)[rows]
    for cause in reversed(diagnosis.causes):
        codes[cause.fits & ~is_kept if cause.kind == LABEL_ERROR else cause.fits] = kinds.index(cause.kind)
    account = Account(diagnosis, kinds, codes, np.zeros(len(rows), bool))
    chosen = dict.fromkeys(_corrected_to_the_answer(scored, annotations), LABEL_ERROR) | {
        **annotations.causes
    }
    for row, text in chosen.items():
        units = account.units_of(row)
        found = codes[units]
        for old, new in overrulings(text):
            # A review that came from another task's run may name kinds that this one lacks.
            if new in kinds and (not old or old in kinds):
                moved = units[found == kinds.index(old)] if old else units
                codes[moved], account.by_review[moved] = kinds.index(new), True
    return account


def _corrected_to_the_answer(scored: Scored, annotations: Annotations) -> list[int]:
    rows = list(annotations.corrections)
    answers = scored.labels_of(np.array(rows, np.int64)).get("pred", ())
    return [
        row
        for row, answer in zip(rows, answers, strict=False)
        if isinstance(answer, str) and review_key(answer) == annotations.corrections[row]
    ]


def overrulings(text: str) -> list[tuple[str, str]]:
    """The old and the new kind of each part. An empty old one stands for every unit of the example."""
    parts = (part.rpartition("=") for part in text.lower().split(",") if part.strip())
    return [(old.strip(), new.strip()) for old, _, new in parts]


def as_stored(typed: str, kinds: Sequence[str]) -> str:
    """An empty text takes the overruling back."""
    pairs = overrulings(typed)
    for old, new in pairs:
        if not new:
            raise WorkbenchError("A cause is written as KIND, or as OLD=NEW.")
        for kind in filter(None, (old, new)):
            if kind not in kinds:
                raise unknown("There is no cause {name}.", kind, kinds)
    return ",".join(f"{old}={new}" if old else new for old, new in pairs)

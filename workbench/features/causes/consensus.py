"""Gold labels that every run contradicts in the same way."""

from dataclasses import replace

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.core.task.capabilities import LABELS
from workbench.core.task.diagnosis import LABEL_ERROR, UNEXPLAINED, WRONG_LABEL, Cause, Diagnosis, Explanation
from workbench.core.workspace import Workspace
from workbench.features.compare.pairing import agreement_of
from workbench.redaction import Redactor

_FEWEST_RUNS = 3
_SURE = (
    0.9  # Of two classes there is only one wrong answer, so each run must also be sure of it, if it can say.
)
# Past so many, and this share of the examples that any run gets wrong, the runs are too alike to check each other.
_FEW, _MOSTLY = 20, 1 / 3
_TOO_ALIKE = (
    "The runs share too many mistakes to vouch for each other, so that does not count against gold. "
    "See is:same-mistake."
)


def has_consensus(workspace: Workspace) -> bool:
    columns = workspace.run.columns
    return len(workspace.run.options.against) + 1 >= _FEWEST_RUNS and (
        "gold" in columns or "reference" in columns
    )


class Consensus:
    kind = LABEL_ERROR

    def __init__(self, agreed: Mask, runs: int, own: Cause | None) -> None:
        """`own` is what the task itself has found of this kind."""
        self._agreed, self._runs, self._own = agreed, runs, own
        self.fits = agreed if own is None else agreed | own.fits

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        found = units[self._own.fits[units]] if self._own else units[:0]
        if self._own and len(found):
            said, rest = self._own.explain(found, redactor), len(units) - len(found)
            more = (
                f" In {rest:,} of these, it is that all {self._runs} runs give the same other answer."
                if rest
                else ""
            )
            return said._replace(reason=said.reason + more)
        reason = (
            f"All {self._runs} runs give the same answer, and it is not gold's. Runs can share a mistake too."
        )
        return WRONG_LABEL._replace(title="Every run agrees against gold", reason=reason)

    def evidence(self, units: Ints, example: Example) -> str:
        if self._own and len(found := units[self._own.fits[units]]):
            return self._own.evidence(found, example)
        return f"all {self._runs} runs give this answer"


def with_consensus(whole: Selection, diagnosis: Diagnosis) -> Diagnosis:
    """It takes only errors that have no more telling cause."""
    agreement = agreement_of(whole)
    agreed = agreement.same_mistake()
    if agreed.sum() > max(_FEW, _MOSTLY * np.count_nonzero(agreement.runs_wrong > 0)):
        return replace(diagnosis, notes=[*diagnosis.notes, _TOO_ALIKE])
    if (labelling := whole.task.get(LABELS)) and len(labelling.labels) == 2:
        for run in (each for each in (whole, *agreement.others) if "confidence" in each.scored.fields):
            agreed &= run.scored.fields["confidence"]().sort_key() >= _SURE
    is_open = np.logical_or.reduce(
        [diagnosis.given(kind) for kind in (UNEXPLAINED, *whole.task.vague_causes)]
    )
    own = next((each for each in diagnosis.causes if each.kind == LABEL_ERROR), None)
    merged = Consensus(agreed[diagnosis.rows] & is_open, agreement.size, own)
    causes = (
        [merged if each is own else each for each in diagnosis.causes] if own else [merged, *diagnosis.causes]
    )
    return replace(diagnosis, causes=causes)

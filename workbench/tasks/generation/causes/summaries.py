"""The causes of a poor summary. Each is a flag of the whole output."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.arrays import Ints, Mask
from workbench.core.example import Example
from workbench.core.task.diagnosis import GENERAL_CAUSES, UNEXPLAINED, WEAK_SLICE, Cause, Explanation
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks.generation.scored import Generated

# By flag. A summary gets the first that fits.
_FLAGGED = {
    "empty": Explanation(
        "Empty summaries", "The output is blank.", "Check the stop rule, and the inputs' length."
    ),
    "looping": Explanation(
        "Looping",
        "The output repeats the same words over and over.",
        "Block repeated n-grams, or penalise them.",
    ),
    "lifted": Explanation(
        "Copies the source",
        "The output is lifted from the source, where the reference rewords it.",
        "Ask for other words, or train on summaries that reword.",
    ),
    "number-invented": Explanation(
        "A number that the source lacks",
        "The output has a figure that is in neither the source nor the reference.",
        "Check these figures: they are made up, or worked out from others.",
    ),
    "too-short": Explanation(
        "Too short",
        "The output is under half the reference's length.",
        "Raise the least length, and check for early stopping.",
    ),
    "too-long": Explanation(
        "Too long",
        "The output is over twice the reference's length.",
        "Ask for the references' length, or set a length penalty.",
    ),
}
CAUSES = {
    **_FLAGGED,
    WEAK_SLICE: GENERAL_CAUSES[WEAK_SLICE],
    UNEXPLAINED: GENERAL_CAUSES[UNEXPLAINED]._replace(
        reason="It shares little with the reference: other content, or only other words."
    ),
}
_NO_SOURCE = "Pass --src FILE to find the summaries that copy their source, or have a number that it lacks."


@dataclass(eq=False, repr=False)
class _Flagged:
    kind: str
    fits: Mask

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        return _FLAGGED[self.kind]

    def evidence(self, units: Ints, example: Example) -> str:
        return _FLAGGED[self.kind].reason


def causes_of(scored: Generated, errors: Mask, progress: Progress) -> tuple[Sequence[Cause], Sequence[str]]:
    flags, found = scored.task.flags(scored.settings.normalize), []
    for done, kind in enumerate(_FLAGGED):
        progress.step("Checking the summaries", done / len(_FLAGGED))
        if kind in flags.known:
            found.append(_Flagged(kind, flags.mask(kind)[errors]))
    return found, [_NO_SOURCE] if flags.source is None else []

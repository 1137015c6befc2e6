"""The causes that the tasks with labels look for, and what to say of those that a run does not allow."""

from workbench.core.task.diagnosis import (
    CLASS_OVERLAP,
    GENERAL_CAUSES,
    LABEL_ERROR,
    THRESHOLD,
    WRONG_LABEL,
    Known,
)
from workbench.tasks.labels.labelled import Labelled
from workbench.tasks.labels.misplaced import MISPLACED
from workbench.tasks.labels.overlap import OVERLAP
from workbench.tasks.labels.thin_classes import THIN, ThinClasses

LABEL_CAUSES = {
    LABEL_ERROR: WRONG_LABEL,
    CLASS_OVERLAP: OVERLAP,
    ThinClasses.kind: THIN,
    THRESHOLD: MISPLACED,
    **GENERAL_CAUSES,
}


def not_looked_for(task: Labelled, known: Known | None) -> list[str]:
    notes = []
    if "text" not in task.texts:
        notes.append(
            "Without texts, wrong labels and unusual inputs are not told from the model's own errors."
        )
    if task.run.train is None:
        more = (
            ", unusual inputs and wrong labels"
            if known is None
            else " and unusual inputs, and check labels better"
        )
        notes.append(f"--train FILE would find thin classes{more if 'text' in task.texts else ''}.")
    elif task.training_counts is None:
        notes.append("The training data has no labels, so wrong labels and thin classes were not looked for.")
    elif known is None or not known.is_training:
        notes.append("The training data has no texts to compare, so unusual inputs were not looked for.")
    if task.probs is None:
        notes.append("A score for each class would show thresholds that are in the wrong place.")
    return notes

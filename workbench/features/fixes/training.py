"""The training rows that `fixes` names: those with a wrong label, and those that leak or conflict."""

import numpy as np

from workbench.arrays import Ints
from workbench.core.identity import shown_ids
from workbench.core.selection import Selection
from workbench.core.task.capabilities import LABELS, TRAINING_CHECK
from workbench.core.text.words import SplitTexts
from workbench.errors import Message, WorkbenchError
from workbench.features.causes.search import Causes
from workbench.features.fixes.sheets import Sheet
from workbench.features.leakage.leaks import leaked_pairs
from workbench.features.leakage.overlaps import conflicts
from workbench.features.leakage.training import Training
from workbench.progress import Progress
from workbench.redaction import Redactor


def _named(training: Training, rows: Ints, redactor: Redactor) -> list[tuple[str, str]]:
    """Each row's ID and label."""
    ids = shown_ids(training.columns["id"].strings.take(rows), redactor)
    return [(name, redactor.name(training.label_of(row) or "")) for name, row in zip(ids, rows, strict=True)]


def training_labels(
    selection: Selection, training: Training, redactor: Redactor, warnings: list[Message], progress: Progress
) -> Sheet:
    task, known, rows = selection.task, selection.workspace.extension(Causes).known, []
    if (check := task.get(TRAINING_CHECK)) and known and known.is_training:
        try:
            found, labels = check(known, progress), task.need(LABELS).labels
        except WorkbenchError as error:
            warnings.append(error.message)
        else:
            for named, new in zip(_named(training, found.rows, redactor), found.suggested, strict=True):
                rows.append([*named, "correct", redactor.name(labels[new]), "suspected"])
    else:
        warnings.append(Message("Training labels are checked only where each training text has one class."))
    header = ["train_id", "gold", "action", "new_gold", "status"]
    return Sheet("train_labels.csv", "training labels that look wrong, the likeliest first", header, rows)


def training_rows(selection: Selection, training: Training, redactor: Redactor, progress: Progress) -> Sheet:
    labelling, rows = selection.task.get(LABELS), []
    for each in leaked_pairs(selection, redactor, progress):
        differs = bool(each["gold"] and each["train_gold"] and each["gold"] != each["train_gold"])
        action = "check" if each["kind"] == "paraphrase" else "remove"
        problem = [action, "leaked-with-another-label" if differs else "leaked"]
        gold = each["train_gold"] if labelling else None  # Any other task's gold may be text.
        rows.append([each["train_id"], gold, *problem, each["kind"], each["id"], each["gold"]])
    leaks, differing = len(rows), sum(row[3] != "leaked" for row in rows)
    rows.sort(key=lambda row: row[3] == "leaked")
    if labelling and training.texts is not None and (codes := labelling.training_labels()) is not None:
        named = _named(training, np.asarray(conflicts(SplitTexts(training.texts), codes, progress)), redactor)
        rows += [[*each, "relabel", "repeated-with-another-label", None, None, None] for each in named]
    holds = f"training rows: {leaks:,} leaks, {differing:,} of them with another label; "
    holds += f"{len(rows) - leaks:,} repeats that conflict"
    header = ["train_id", "train_gold", "action", "problem", "leak", "id", "gold"]
    return Sheet("train_rows.csv", holds, header, rows)

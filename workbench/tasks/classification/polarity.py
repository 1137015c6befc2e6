"""Which of two classes is the positive one."""

from workbench.arrays import Floats, Ints
from workbench.core.column import Column
from workbench.core.run import Run
from workbench.errors import NeedsInput
from workbench.tasks.labels.classes import Classes

_NEGATIVE_OF = {
    "1": "0",
    "true": "false",
    "yes": "no",
    "positive": "negative",
    "pos": "neg",
    "label_1": "label_0",
}
_POSITIVE_OF = {negative: positive for positive, negative in _NEGATIVE_OF.items()}


def positive_needed(classes: Classes, file: str | None = None) -> NeedsInput:
    return NeedsInput(
        "It is not evident which label is the positive one: {labels}.",
        "Pass --positive LABEL.",
        file=file,
        labels=classes.labels,
    ).answered_by(option="positive", choices=classes.labels)


def evident_positive(classes: Classes) -> int | None:
    found = [i for i, label in enumerate(classes.labels) if label.casefold() in _NEGATIVE_OF]
    # Of the classes 1 and 2, neither is evidently the positive one.
    if len(found) != 1 or (classes.labels[1 - found[0]].isdigit() and classes.labels[1 - found[0]] != "0"):
        return None
    return found[0]


def with_missing_class(classes: Classes, positive: str | None) -> Classes:
    """Both classes of a binary run in which only one appears."""
    only = classes.labels[0]
    if positive is not None and classes.find(positive) is None:
        return classes.plus(positive, first=False)
    if only.casefold() in _NEGATIVE_OF:
        return classes.plus(_cased_like(only, _NEGATIVE_OF[only.casefold()]), first=True)
    if positive is not None:
        return classes.plus(f"not {only}", first=True)
    if only.casefold() in _POSITIVE_OF:
        return classes.plus(_cased_like(only, _POSITIVE_OF[only.casefold()]), first=False)
    raise positive_needed(classes)


def _cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.title() if model.istitle() else word


def positive_of_score(
    classes: Classes, declared: int | None, score: Floats, pred: Ints | None, run: Run, column: Column
) -> int:
    """The declared label, else an evident one, else the one that is predicted when the score is high."""
    if declared is not None:
        return declared
    positive = evident_positive(classes)
    if positive is not None and pred is not None and (pred == 0).any() and (pred == 1).any():
        # A score that is always lower where the evident label is predicted is the other one's.
        is_reversed = len(pred) > 3 and score[pred == positive].max() < score[pred == 1 - positive].min()
        positive = 1 - positive if is_reversed else positive
    if positive is None and pred is not None:
        means = [score[pred == i].mean() if (pred == i).any() else 0.5 for i in (0, 1)]
        positive = None if means[0] == means[1] else int(means[1] > means[0])
    if positive is None:
        raise positive_needed(classes, column.file)
    run.notices.guess(
        "{name} was read as the score of {label} (--positive if not).",
        name=column.name,
        label=classes.labels[positive],
    )
    return positive

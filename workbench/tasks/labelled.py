"""What the two tasks with labels share: names for them, and a threshold for each."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.arrays import Floats, Mask
from workbench.errors import WorkbenchError, nearest
from workbench.metrics.calibration import BINS, MOST_BINS
from workbench.privacy.door import pseudonym
from workbench.privacy.pseudonyms import review_key
from workbench.runs.column import Column
from workbench.runs.labels import Classes
from workbench.runs.run import Run
from workbench.tasks.protocol import Rule

DEFAULT_THRESHOLD = 0.5


class Labelled:
    is_binary = False

    def __init__(self, run: Run, classes: Classes, probs: Floats | None, are_probabilities: bool) -> None:
        self.classes = classes
        self.labels = classes.labels
        self.columns: Sequence[str] = self.labels  # what can be predicted
        self.probs = probs
        self.are_probabilities = are_probabilities
        self.has_scores = probs is not None
        self.texts: Mapping[str, Column] = {"text": run.columns["text"]} if "text" in run.columns else {}

    def is_gold(self, label: int) -> Mask:
        raise NotImplementedError

    def gold_of(self, row: int) -> list[int]:
        raise NotImplementedError

    def find(self, label: str) -> int | None:
        """The column of the matrix that a typed label means."""
        found = self.classes.find(label)
        if found is None:
            found = next((i for i, name in enumerate(self.columns) if label in (name, pseudonym(name))), None)
        return found

    def label_named(self, name: str) -> int:
        if (label := self.find(name)) is None or label == len(self.labels):
            raise WorkbenchError(
                "There is no label {name}.", "{hint}", name=name, hint=nearest(name, self.labels)
            )
        return label

    def rule_of(self, run: Run) -> Rule:
        options = run.options
        rule = Rule(
            beta=options.beta or 1.0, bins=checked_bins(BINS if options.bins is None else options.bins)
        )
        return self.with_thresholds(rule, options.threshold)

    def with_thresholds(self, rule: Rule, thresholds: Iterable[tuple[str, float]]) -> Rule:
        """`rule` with these thresholds set. Each has a label, or an empty one."""
        for name, value in thresholds:
            rule = self.with_threshold(rule, self.label_named(name) if name else None, value)
        return rule

    def with_threshold(self, rule: Rule, label: int | None, value: float) -> Rule:
        self.need_scores(by_class=label is not None)
        if self.are_probabilities and not 0 <= value <= 1:
            raise WorkbenchError("A threshold lies between 0 and 1, and {value:g} does not.", value=value)
        return rule.with_threshold(label, value)

    def need_scores(self, by_class: bool) -> None:
        if not self.has_scores or (by_class and self.probs is None):
            raise WorkbenchError(
                "This threshold needs a probability for each class, which the run lacks.",
                "Add prob_<label> columns, or a score column for two classes, or name one with --col.",
            )

    def threshold_of(self, rule: Rule, label: int | None) -> float | None:
        """The threshold in force for one class, or the run's own."""
        return rule.of(label)

    def signature(self, rule: Rule) -> Mapping[str, str]:
        return {
            "thresholds": ",".join(f"{self.labels[i]}={value!r}" for i, value in rule.per_class),
            "beta": f"{rule.beta!r}" * (rule.beta != 1),
        }


def checked_bins(bins: int) -> int:
    if not 1 <= bins <= MOST_BINS:
        raise WorkbenchError("There can be 1 to {most:,} bins, not {bins:,}.", most=MOST_BINS, bins=bins)
    return bins


def corrected_labels(classes: Classes, names: Iterable[str]) -> list[int]:
    """The review file holds a label as it holds an ID: under its pseudonym, if it is sensitive."""
    known = {review_key(label): i for i, label in enumerate(classes.labels)}
    for name in (names := list(names)):
        if name not in known:
            raise WorkbenchError(
                "A correction names {name}, which is not a label of this run.", "Correct it again.", name=name
            )
    return [known[name] for name in names]

"""What the tasks that label whole examples offer alike: corrections, and the scores of each class."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np
import pyarrow as pa
from rich.cells import cell_len
from rich.text import Text

from workbench.arrays import Floats, defined, ratio
from workbench.core.display import palette
from workbench.core.display.detail import Nearby, plain_detail
from workbench.core.display.figure import Figure
from workbench.core.display.lines import bar, padded, shortened
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.analysis import Output, Request
from workbench.core.task.capabilities import CORRECTIONS, PROBABILITIES, RULES, Thresholds
from workbench.core.task.subset import Subset
from workbench.core.task.task import STARTER_TAGS
from workbench.errors import Message
from workbench.progress import Progress
from workbench.readers.probabilities import read_scores
from workbench.redaction import SafeText
from workbench.tasks.labels.causes import LABEL_CAUSES
from workbench.tasks.labels.curves import Curves
from workbench.tasks.labels.labelled import Labelled, LabelScored, LabelSettings
from workbench.tasks.labels.per_class import class_warnings, classes_table, per_class, worst_classes
from workbench.tasks.labels.picking import Picker
from workbench.tasks.labels.thresholds import ClassThresholds
from workbench.tasks.labels.tunable import Tunable

LABEL_TAGS: dict[str, str] = {
    "wrong-gold": STARTER_TAGS["wrong-gold"],
    "ambiguous": "A careful reader could give either answer.",
    "needs-context": "The input alone does not hold the answer.",
    "misleading-cue": STARTER_TAGS["misleading-cue"],
    "negation": "A negation or contrast turns the meaning round.",
    "rare-wording": "Slang, typos, another language or an unusual phrasing.",
    "bad-input": STARTER_TAGS["bad-input"],
}
_TOP_CLASSES = 5


class LabelTask(Tunable):
    curves: ClassVar[type[Curves]] = Curves
    starter_tags = LABEL_TAGS
    causes = LABEL_CAUSES
    baseline_meanings = {
        "majority": "always gives the commonest answer",
        "random": "guesses each class as often as it is the gold label",
    }

    @classmethod
    def arranged(cls, columns: Columns) -> Columns:
        return with_gold_of_soft_labels(super().arranged(columns))

    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        has_scores = any(role in columns for role in SCORE_ROLES)
        return [role for role in super().missing_roles(columns) if role != "pred" or not has_scores]

    @abstractmethod
    def stored_correction(self, typed: str) -> str: ...

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.offer(RULES, Picker(self))
        self.offer(CORRECTIONS, self.stored_correction)
        if self.probs is not None and self.are_probabilities:
            self.offer(PROBABILITIES, self.probs)

    def threshold_control(self) -> Thresholds:
        return ClassThresholds(self, self.curves)

    def fixable(self, settings: LabelSettings) -> Sequence[str]:
        scored = cast(LabelScored, self.scored(settings))
        return [*(["cost"] if scored.has_costs else []), *scored.leading[:2]]

    def class_report(self, request: Request[Any]) -> Output:
        found = per_class(request)
        return Output(
            found,
            lambda: [classes_table(found)],
            class_warnings(request.subset),
            heading="Classes",
            in_brief=lambda: [worst_classes(found, classes_table(found))],
        )

    def metric_warnings(self, subset: Subset[Any]) -> list[Message]:
        return class_warnings(subset)

    def detail(self, scored: Any, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return plain_detail(example, nearby, partial(_top_score_lines, self, example))

    def explained(self, scored: Any, example: Example) -> Mapping[str, object]:
        top = [{"label": label, "score": score} for label, score in _top_scores(self, example)]
        return {"top": top} if top else {}


def by_chance(shares: Floats) -> Floats:
    """The totals of the ranking metrics, for scores that say nothing."""
    mixed = shares[(shares > 0) & (shares < 1)]
    return ratio([0.5 * len(mixed), mixed.sum()], len(mixed))


def with_gold_of_soft_labels(columns: Columns) -> Columns:
    """Without a gold label, the one with the largest share stands in, the first on ties."""
    if "gold" in columns or "gold_probs" not in columns:
        return columns
    table = read_scores(columns.roles["gold_probs"])
    if table.values.shape[1] < 2:
        return columns
    labels = pa.array(table.labels or map(str, range(table.values.shape[1])))
    best = pa.array(np.nan_to_num(table.values).argmax(axis=1), mask=np.isnan(table.values).all(axis=1))
    top = replace(table.column, name="top of gold_probs", values=pa.chunked_array([labels.take(best)]))
    return columns.with_role("gold", top)


def _top_scores(task: Labelled, example: Example) -> list[tuple[SafeText, float | None]]:
    """The likeliest classes, and the gold one wherever it ranks."""
    if task.probs is None:
        return []
    scores = task.probs[example.row]
    ranked = dict.fromkeys(
        [*np.argsort(-scores, kind="stable")[:_TOP_CLASSES].tolist(), *task.gold_of(example.row)]
    )
    return [(example.text.placeholders.redactor.name(task.labels[i]), defined(scores[i])) for i in ranked]


def _top_score_lines(task: Labelled, example: Example, width: int) -> list[Text]:
    top = [
        (shortened(label, max(8, width - 32)), label, score) for label, score in _top_scores(task, example)
    ]
    room = max((cell_len(short) for short, _, _ in top), default=0)
    held = {side: example.label_sets.get(side, [each]) for side, each in example.labels.items()}
    lines = []
    for short, label, score in top:
        sides = [side for side, labels in held.items() if label in labels]
        style = palette.GOOD if "gold" in sides else palette.BAD if sides else palette.QUIET
        length = bar(score or 0, 12) + " " if task.are_probabilities else ""
        value = metric_value("score", score)
        name = padded(short, room + 1)
        lines.append(Text.assemble(f"{value:>5} ", (length, style), name, (", ".join(sides), style)))
    return lines

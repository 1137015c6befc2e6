"""Which class each column of scores stands for, and whether the predictions follow from them."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.core.column import Column
from workbench.core.column_names import label_in, natural_key
from workbench.core.run import Columns
from workbench.core.task.evidence import Given
from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.probabilities import ScoreTable, read_scores
from workbench.readers.values import Values, label_key, sample_rows

_FOLLOWING = 0.98  # The predictions that follow their scores. Rounding makes ties.


class Seen:
    """The run's labels, and a sample of its predictions."""

    def __init__(self, columns: Columns, given: Given) -> None:
        self.rows = sample_rows(len(columns))
        self.pred = Values(columns["pred"], given.labels) if "pred" in columns else None
        self.names = given.labels or columns["gold"].classes
        sides = (columns[role] for role in ("pred", "gold") if role in columns)
        spelt = (each for side in sides for each in pc.unique(side.strings)[: limits.CLASSES + 1].to_pylist())
        self.labels = {
            label_key(each, self.names): each.strip() for each in (*spelt, *self.names) if each.strip()
        }
        self._loose = {_loose(key): label for key, label in self.labels.items()}

    def label(self, written: str) -> str | None:
        key = label_key(written, self.names)
        return self.labels.get(key) or self._loose.get(_loose(key))

    def table(self, columns: Sequence[Column]) -> ScoreTable | None:
        try:
            return read_scores([each.take(self.rows) for each in columns])
        except WorkbenchError:
            return None


def _loose(label: str) -> str:
    return re.sub(r"(?<=.)[\W_]+", "_", label)


def with_classes(columns: Sequence[Column], seen: Seen) -> Sequence[Column] | None:
    """Columns that a name or an option gave as scores, with their classes. None, if they fit no class."""
    if len(columns) > 1 and any(
        seen.label(label := label_in(each.name)) and not label.isdigit() for each in columns
    ):
        return columns
    if (table := seen.table(columns)) is None:
        return columns  # The task says what is wrong with them.
    # A lone column may be of the class that no example has.
    if table.values.shape[1] == 1 and (table.labels is None or len(seen.labels) == 1):
        return columns
    return columns if names_classes(table, seen) else matched(columns, table, seen)


def names_classes(table: ScoreTable, seen: Seen) -> bool:
    written = table.labels or [str(i) for i in range(table.values.shape[1])]
    known = {seen.label(each) for each in written} - {None}
    if len(written) > 1 and all(each.isdigit() for each in written):
        return bool(seen.names) or {*seen.labels.values()} - {"-1"} <= known
    return bool(known)


def matched(columns: Sequence[Column], table: ScoreTable, seen: Seen) -> Sequence[Column] | None:
    """The columns, each with the class in its name, or else with the one that is predicted when it leads."""
    names = [next(iter(each.sources), each.name) for each in columns]
    labels = (_in_names(names, seen) if len(names) > 1 else None) or _by_prediction(table.values, seen)
    if labels is None or (len(columns) == 1 and table.labels):
        return None
    if len(columns) == 1:
        return [replace(columns[0], classes=tuple(labels))]
    return [replace(each, classes=(label,)) for each, label in zip(columns, labels, strict=True)]


def _in_names(names: list[str], seen: Seen) -> list[str] | None:
    """The labels in names such as `p0`, `.pred_No` or `confidence(yes)`, which differ in nothing else."""
    lead = len(os.path.commonprefix(names))  # noqa: RUF071 (text, not paths)
    trail = len(os.path.commonprefix([each[::-1] for each in names]))  # noqa: RUF071
    for start, end in ((start, end) for start in range(lead + 1) for end in range(trail + 1)):
        parts = [name[start : len(name) - end] for name in names]
        if not any(map(seen.label, parts[:50])):
            continue
        labels = [seen.label(each) or each for each in parts]
        # A stray spelling among the labels has no column. Numbers must all fit, or they count something else.
        wanted = {*seen.labels.values()} - {"-1"}
        is_covered = wanted <= {*labels} or (all(map(seen.label, parts)) and not any(map(str.isdigit, parts)))
        if len(set(labels)) == len(labels) and is_covered:
            return labels
    return None


def _by_prediction(values: Floats, seen: Seen) -> list[str] | None:
    if seen.pred is None or values.shape[1] < 2 or values.shape[1] != len(seen.labels):
        return None
    keys = sorted(seen.labels, key=natural_key)
    counts = np.zeros((len(keys), len(keys)))
    places = {key: i for i, key in enumerate(keys)}
    for top, key in zip(np.nan_to_num(values).argmax(axis=1), seen.pred.keys, strict=True):
        if key in places:
            counts[top, places[key]] += 1
    order = np.where(counts.any(axis=1), counts.argmax(axis=1), -1)
    unseen, left = np.flatnonzero(order < 0), np.setdiff1d(np.arange(len(keys)), order)
    # Classes that are never predicted have no evidence, unless there is one, or all the others are in sorted order.
    if len(unseen) != len(left) or (len(left) > 1 and (order != np.arange(len(keys)))[order >= 0].any()):
        return None
    order[unseen] = left
    is_followed = counts[np.arange(len(keys)), order].sum() >= _FOLLOWING * counts.sum() > 0
    return [seen.labels[keys[i]] for i in order] if is_followed else None


def are_behind(table: ScoreTable, seen: Seen) -> bool:
    """Whether the predictions follow from these scores, by the highest or by some threshold."""
    assert seen.pred is not None
    values, width = table.values, table.values.shape[1]
    if width <= 2 and len(seen.labels) <= 2:
        return (
            high_label(values[:, -1], seen) is not None
            or len(seen.pred.counts) == 1
            or (width == 1 and float(np.nanmin(values)) >= 0.5)
        )
    if width == 1:
        return True
    labels = [
        label_key(seen.label(each) or each, seen.names) for each in table.labels or map(str, range(width))
    ]
    tops = np.nan_to_num(values).argmax(axis=1)
    return bool(
        np.mean(
            [labels[top] == key or key not in labels for top, key in zip(tops, seen.pred.keys, strict=True)]
        )
        >= _FOLLOWING
    )


def high_label(score: Floats, seen: Seen) -> str | None:
    """The one of two labels that is predicted whenever the score is over some threshold."""
    assert seen.pred is not None
    keys, score = np.array(seen.pred.keys)[np.isfinite(score)], score[np.isfinite(score)]
    if len(seen.pred.counts) == 2 and len(score):
        for high, low in ((a, b) for a in seen.pred.counts for b in seen.pred.counts if a != b):
            if (
                score[keys == high].min(initial=1e300) >= score[keys == low].max(initial=-1e300)
                and np.ptp(score) > 0
            ):
                return seen.labels.get(high)
    return None

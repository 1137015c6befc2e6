"""Finding a classifier's scores by their values, and the class that each column of them stands for."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.core.column import Column
from workbench.core.column_names import is_probability, label_in, natural_key
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.evidence import Given
from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.answers import decoded_scores, has_scores
from workbench.readers.cells import decoded_sample
from workbench.readers.hints import STRONG, hints, is_derived, names_score, subject, words_of
from workbench.readers.probabilities import ScoreTable, read_scores
from workbench.readers.values import Values, label_key, sample_rows
from workbench.tasks.labels.single import SUM_ROUNDING

_LOOSE_ENDS = 30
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


def with_scores_found(columns: Columns, given: Given) -> Columns:
    if "gold" not in columns or columns["gold"].is_list or ("pred" in columns and columns["pred"].is_list):
        return columns
    seen = Seen(columns, given)
    columns = _with_lone_score(columns, seen)
    for role in (role for role in ("probs", "logits") if role in columns):
        if named := _with_classes(columns.roles[role], seen):
            columns = columns.with_role(role, *named)
        elif role not in given.stated and (seen.pred or not _are_numbered(columns.roles[role], seen)):
            columns = columns.demoted(role)
    if "probs" in columns or "logits" in columns or given.stated & {*SCORE_ROLES, "confidence"}:
        return columns
    # Where the predictions have a file of their own, the scores in another are some other model's.
    free = [each for each in columns.metadata if "pred" not in columns or each.file == columns["pred"].file]
    for family in _families(free):
        if named := _found_with_classes(family, seen):
            return (
                columns.demoted("score", "confidence").assigned("probs", *family).with_role("probs", *named)
            )
    if has_scores(columns):
        return columns
    found = [(role, each, named) for each in free for role, named in _as_one_score(each, columns, seen)]
    # Of several, the one that is named after the prediction is its own.
    own = [
        each for each in found if "pred" in columns and subject(each[1].name) == subject(columns["pred"].name)
    ]
    if len(found := own or found) == 1:
        role, column, named_one = found[0]
        return columns.assigned(role, column).with_role(role, named_one)
    _warn_of_unused(free, seen, given)
    return columns


def _with_lone_score(columns: Columns, seen: Seen) -> Columns:
    """For two classes, a lone `prob_forest` that names neither of them is a plain score."""
    for role in (role for role in ("score", "probs") if len(columns.roles.get(role, ())) == 1):
        name = columns[role].name
        is_misnamed = (
            is_probability(name) and seen.label(label_in(name)) is None and not columns[role].classes
        )
        is_only_one = role == "score" or not (seen.pred or "score" in columns or columns[role].is_list)
        if len(seen.labels) == 2 and is_misnamed and is_only_one:
            return columns.assigned("score", columns[role]).with_role(
                "score", replace(columns[role], classes=("",))
            )
    return columns


def _are_numbered(columns: Sequence[Column], seen: Seen) -> bool:
    table = seen.table(columns)
    return table is None or all(label.isdigit() for label in table.labels or ())


def _with_classes(columns: Sequence[Column], seen: Seen) -> Sequence[Column] | None:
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
    return columns if _names_classes(table, seen) else _matched(columns, table, seen)


def _found_with_classes(family: Sequence[Column], seen: Seen) -> Sequence[Column] | None:
    """Columns that only their values show to be scores, with their classes, if the predictions follow from them."""
    columns = [*map(decoded_scores, family)]
    if (table := seen.table(columns)) is None or table.values.shape[1] < 2 or np.isnan(table.values).all():
        return None
    named = columns if len(columns) == 1 and _names_classes(table, seen) else _matched(columns, table, seen)
    if named is None or seen.pred is None:
        return named
    return named if (table := seen.table(named)) and are_behind(table, seen) else None


def _names_classes(table: ScoreTable, seen: Seen) -> bool:
    written = table.labels or [str(i) for i in range(table.values.shape[1])]
    known = {seen.label(each) for each in written} - {None}
    if len(written) > 1 and all(each.isdigit() for each in written):
        return bool(seen.names) or {*seen.labels.values()} - {"-1"} <= known
    return bool(known)


def _matched(columns: Sequence[Column], table: ScoreTable, seen: Seen) -> Sequence[Column] | None:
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


def _families(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """Columns of lists or maps with a likely name, and neighbouring columns that add up to 1 in each row."""
    samples = [decoded_sample(each) for each in columns]
    for column, sample in zip(columns, samples, strict=True):
        if sample.are_nested and (names_score(column.name) or hints(column.name).pred):
            yield [column]

    def is_share(place: int) -> bool:
        numbers = samples[place].numbers
        return numbers is not None and not columns[place].index and not (np.abs(numbers - 0.5) > 0.501).any()

    for places in (list(run) for are_shares, run in groupby(range(len(columns)), is_share) if are_shares):
        shares = np.stack([samples[place].column.numbers() for place in places])
        sums = np.cumsum(np.pad(np.nan_to_num(shares), ((1, 0), (0, 0))), axis=0)
        for start, end in _stretches(len(places)):
            gaps = np.abs(sums[end] - sums[start] - 1)
            # A row or two may lack a score, which the task then says.
            is_whole = np.count_nonzero(gaps > SUM_ROUNDING) <= len(gaps) // 20
            if is_whole and any(samples[place].has_fractions for place in places[start:end]):
                yield [columns[place] for place in places[start:end]]


def _stretches(count: int) -> list[tuple[int, int]]:
    """The longest first. Of a long run, only a few columns at either end can be something else."""
    ends = sorted({*range(min(count, _LOOSE_ENDS)), *range(max(0, count - _LOOSE_ENDS), count + 1)})
    return sorted(((a, b) for a, b in combinations(ends, 2) if b - a > 1), key=lambda each: each[0] - each[1])


def are_behind(table: ScoreTable, seen: Seen) -> bool:
    """Whether the predictions follow from these scores, by the highest or by some threshold."""
    assert seen.pred is not None
    values, width = table.values, table.values.shape[1]
    if width <= 2 and len(seen.labels) <= 2:
        return (
            _high_label(values[:, -1], seen) is not None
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


def _high_label(score: Floats, seen: Seen) -> str | None:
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


def _as_one_score(column: Column, columns: Columns, seen: Seen) -> Iterator[tuple[str, Column]]:
    is_predicted = hints(column.name).pred == STRONG
    if (
        not (names_score(column.name) or is_predicted)
        or hints(column.name).gold > 1
        or is_derived(column.name)
    ):
        return
    values = decoded_sample(column)
    if values.numbers is None or not values.are_probabilities:
        return
    about = subject(column.name)
    label = next((each for each in seen.labels.values() if about and about == {*words_of(each)}), None)
    is_own = about <= {*words_of((columns.get("pred") or columns["gold"]).name)}
    score = decoded_scores(column)
    if len(seen.labels) == 2 and seen.pred and (high := _high_label(values.numbers, seen)):
        yield "score", replace(score, classes=(high,))
    elif len(seen.labels) == 2 and label and (not seen.pred or len(seen.pred.counts) == 1):
        yield "score", replace(score, classes=(label,))
    elif seen.pred and is_own and np.nanmin(values.numbers) >= 1 / len(seen.labels) - 0.01:
        yield "confidence", score
    elif len(seen.labels) == 2 and not seen.pred and (is_own or is_predicted):
        yield "score", score


def _warn_of_unused(columns: Sequence[Column], seen: Seen, given: Given) -> None:
    def is_named(name: str) -> bool:
        return (
            (names_score(name) and "score" not in words_of(name))
            or seen.label(name) is not None
            or hints(name).pred == STRONG
        )

    named = (each for each in columns if is_named(each.name) and not is_derived(each.name))
    if unused := [
        c.name for c in named if Values(c).are_probabilities or (names_score(c.name) and Values(c).are_nested)
    ]:
        advice = "Name each class's column prob_LABEL, or give --labels for a list of them."
        if (
            len(seen.labels) == 2
            and Values(next(each for each in columns if each.name == unused[0])).are_probabilities
        ):
            advice = "To use one, pass --col score={first}."
        given.notices.warn_unused(
            "These look like probabilities, but are not used, as they match no class or prediction: {names}. "
            + advice,
            names=unused,
            first=unused[0],
        )

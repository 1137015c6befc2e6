"""Finding a classifier's scores by their values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby

import numpy as np

from workbench.core.column import Column
from workbench.core.column_names import is_probability, label_in
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.evidence import Given
from workbench.readers.answers import decoded_scores, has_scores
from workbench.readers.cells import decoded_sample
from workbench.readers.hints import STRONG, hints, is_derived, names_score, subject, words_of
from workbench.readers.values import Values
from workbench.tasks.classification.score_classes import (
    Seen,
    are_behind,
    high_label,
    matched,
    names_classes,
    with_classes,
)
from workbench.tasks.labels.single import SUM_ROUNDING

_LOOSE_ENDS = 30


def with_scores_found(columns: Columns, given: Given) -> Columns:
    if "gold" not in columns or columns["gold"].is_list or ("pred" in columns and columns["pred"].is_list):
        return columns
    seen = Seen(columns, given)
    columns = _with_lone_score(columns, seen)
    for role in (role for role in ("probs", "logits") if role in columns):
        if named := with_classes(columns.roles[role], seen):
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


def _found_with_classes(family: Sequence[Column], seen: Seen) -> Sequence[Column] | None:
    """Columns that only their values show to be scores, with their classes, if the predictions follow from them."""
    columns = [*map(decoded_scores, family)]
    if (table := seen.table(columns)) is None or table.values.shape[1] < 2 or np.isnan(table.values).all():
        return None
    named = columns if len(columns) == 1 and names_classes(table, seen) else matched(columns, table, seen)
    if named is None or seen.pred is None:
        return named
    return named if (table := seen.table(named)) and are_behind(table, seen) else None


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
    if len(seen.labels) == 2 and seen.pred and (high := high_label(values.numbers, seen)):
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

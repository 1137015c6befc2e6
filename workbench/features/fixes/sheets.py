"""The lists that `fixes` writes. They hold IDs and labels, and no example's text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.identity import shown_ids
from workbench.core.review_names import DROP
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import LABELS
from workbench.core.task.diagnosis import CLASS_OVERLAP, LABEL_ERROR, UNLIKE_TRAINING, Item, Itemised
from workbench.core.task.matrix import JOINER
from workbench.features.causes.account import Account
from workbench.features.causes.result import units_in
from workbench.features.causes.search import Causes
from workbench.features.examples.records import examples
from workbench.features.tags.correcting import shown_correction
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText


class Sheet(NamedTuple):
    file: str
    holds: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def _mended_set(selection: Selection, account: Account, row: int, redactor: Redactor) -> list[SafeText]:
    """Gold with the accused labels turned over. The example's other wrong decisions are the model's."""
    assert account.diagnosis.labels is not None
    labelling, units = selection.task.need(LABELS), account.units_of(row)
    is_gold = labelling.gold[row].copy()
    is_gold[account.diagnosis.labels[units[account.codes[units] == account.kinds.index(LABEL_ERROR)]]] ^= True
    return [redactor.name(labelling.labels[label]) for label in np.flatnonzero(is_gold)]


def labels(selection: Selection, account: Account, redactor: Redactor, progress: Progress) -> Sheet:
    """What the review has settled, and then the suspects that nobody has ruled on."""
    annotations, is_selected = (
        selection.workspace.annotations,
        selection.among(np.ones(len(selection.errors), bool)),
    )
    dropped = set(annotations.labels_to(DROP))
    settled = sorted(row for row in {*annotations.corrections, *dropped} if is_selected[row])
    suspected: list[int] = []
    if LABEL_ERROR in selection.task.causes:
        rows = account.diagnosis.rows[units_in(selection, account, LABEL_ERROR)]
        suspected = sorted(set(rows.tolist()) - set(settled))
    found: list[list[object]] = []
    as_filed = selection
    if selection.workspace.corrections:
        workspace = selection.workspace.varied(progress, corrected=False, against=(), seeds=())
        as_filed = Selection(workspace, State(selection.state.settings))
    for each in examples(as_filed, np.array(settled + suspected, np.int64), redactor, every_score=False):
        gold, new = (
            each.label_sets.get(side, each.labels.get(side, each.scores.get(side)))
            for side in ("gold", "pred")
        )
        if account.diagnosis.labels is not None:
            new = _mended_set(selection, account, each.row, redactor)
        action: list[object] = ["drop", None] if each.row in dropped else ["correct", new]
        if each.row in annotations.corrections:
            action = ["correct", shown_correction(selection.workspace, each.row, redactor)]
        found.append([each.id, gold, *action, "reviewed" if len(found) < len(settled) else "suspected"])
    holds = f"labels to correct or drop: {len(settled):,} reviewed, {len(suspected):,} suspected"
    return Sheet("labels.csv", holds, ["id", "gold", "action", "new_gold", "status"], found)


def _items(selection: Selection, account: Account, kind: str, redactor: Redactor) -> list[Item]:
    cause, units = (
        account.causes[kind],
        np.flatnonzero(units_in(selection, account, kind) & ~account.by_review),
    )
    if isinstance(cause, Itemised):
        return cause.items(units, redactor)
    if kind != UNLIKE_TRAINING or not len(units):
        return []
    return [
        Item(selection.task.causes[kind].title, f"{selection.workspace.extension(Causes).name}={kind}", units)
    ]


def _ids(selection: Selection, account: Account, item: Item, redactor: Redactor) -> list[str]:
    column = selection.workspace.run.columns["id"]
    return [*shown_ids(column.strings.take(np.unique(account.diagnosis.rows[item.units])), redactor)]


def merges(selection: Selection, account: Account, redactor: Redactor) -> Sheet:
    items = _items(selection, account, CLASS_OVERLAP, redactor) if CLASS_OVERLAP in account.causes else []
    rows = []
    for each in items:
        option = (
            JOINER.join(each.labels) if account.diagnosis.labels is None else None
        )  # Sets cannot be merged.
        rows.append([*each.labels, len(each.units), option, _ids(selection, account, each, redactor)])
    header = ["first", "second", "errors", "merge", "ids"]
    return Sheet("merges.csv", "pairs of classes to merge, or to tell apart by a written rule", header, rows)


def more_data(selection: Selection, account: Account, redactor: Redactor) -> Sheet:
    items = [
        (kind, item)
        for kind in account.causes
        if kind != CLASS_OVERLAP
        for item in _items(selection, account, kind, redactor)
    ]
    rows = [
        [
            kind,
            each.title,
            each.query,
            len(each.units),
            each.in_training,
            _ids(selection, account, each, redactor),
        ]
        for kind, each in sorted(items, key=lambda pair: -len(pair[1].units))
    ]
    header = ["cause", "where", "query", "errors", "in_training", "ids"]
    return Sheet("more_data.csv", "classes and kinds of input that need more data", header, rows)

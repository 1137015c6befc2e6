"""Sets of labels, from lists, rows of 0 and 1, or text with a separator."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column, encode
from workbench.core.run import SCORE_ROLES, Run
from workbench.errors import NeedsInput, WorkbenchError
from workbench.readers import limits
from workbench.readers.values import Values
from workbench.tasks.labels.classes import Classes, find_classes, numbered_labels
from workbench.tasks.labels.labelled import corrected_labels
from workbench.tasks.labels.scaling import as_probabilities, score_table
from workbench.tasks.labels.separators import USUAL, joined_labels


@dataclass(frozen=True)
class Sets:
    """The matrices are (examples, labels), column-major."""

    classes: Classes
    gold: Mask
    pred: Mask | None
    probs: Floats | None
    are_probabilities: bool


@dataclass(frozen=True)
class _Entries:
    """Example `rows[i]` has the label `spellings[codes[i]]`."""

    rows: Ints
    codes: Ints
    spellings: list[str]


def read_sets(run: Run) -> Sets:
    table = score_table(run, SCORE_ROLES)
    if table is not None and "pred" in run.columns and table.values.shape[1] == 1 and not table.labels:
        run.notices.warn_unused(
            "{name} is not used: it is one score for several labels.", name=table.column.name
        )
        table = None
    scored = [] if table is None else table.labels or numbered_labels(table, run, ["0"])
    sides = [run.columns["gold"], *run.columns.roles.get("pred", ())]
    joined = joined_labels(*map(Values, sides))
    entries = [
        _entries(_as_lists(column, joined.pattern if joined else USUAL), list(run.labels) or scored, run)
        for column in sides
    ]
    classes = find_classes(entries[0].spellings, entries[-1].spellings, scored, run.labels, run.notices)
    shape = len(run), len(classes.labels)
    if not shape[1]:
        raise WorkbenchError("No example has a label.", file=run.columns["gold"].file)
    limits.check_memory(shape[0] * shape[1] * (12 if table else 4), run.columns["gold"].file)

    def matrix(each: _Entries) -> Mask:
        labels = np.array([classes.index.get(name, -1) for name in each.spellings], np.int64)[each.codes]
        held = np.zeros(shape, bool, order="F")
        held[each.rows[labels >= 0], labels[labels >= 0]] = True
        return held

    gold, pred = matrix(entries[0]), matrix(entries[1]) if len(entries) > 1 else None
    for row, labels in run.corrections.items():
        gold[row] = np.isin(np.arange(shape[1]), corrected_labels(classes, json.loads(labels)))
    if table is None:
        return Sets(classes, gold, pred, None, True)
    positions = [classes.index[label] for label in scored]
    if unscored := [classes.labels[i] for i in np.flatnonzero(gold.any(axis=0)) if i not in positions]:
        if table.labels is None or not gold[:, positions].any():
            if pred is not None and run.stated.isdisjoint(SCORE_ROLES):
                text = "{name} is not used: its scores are not known to be of these labels. Name them with --labels."
                run.notices.warn_unused(text, name=table.column.name)
                return read_sets(replace(run, columns=run.columns.demoted(*SCORE_ROLES)))
            raise NeedsInput(
                "The scores are for the labels {scored}, but gold has {unscored}.",
                "Name the labels in the order of the scores, with --labels.",
                file=table.column.file,
                scored=scored,
                unscored=unscored,
            ).answered_by(option="labels")
        run.notices.warn("These gold labels have no scores: {labels}.", labels=unscored)
    values, are_probabilities = as_probabilities(table, run, each_alone=True)
    probs = np.full(shape, 0.0 if are_probabilities else -np.inf, order="F")
    probs[:, positions] = values
    return Sets(classes, gold, pred, probs, are_probabilities)


def _as_lists(column: Column, separator: str) -> Column:
    return column if column.is_list else column.holding(pc.split_pattern_regex(column.strings, separator))


def _entries(column: Column, known: list[str], run: Run) -> _Entries:
    lists = column.values.combine_chunks()
    sizes = pc.list_value_length(lists).fill_null(0).to_numpy()
    rows = np.repeat(np.arange(len(sizes)), sizes)
    codes, distinct = encode(replace(column, values=pa.chunked_array([lists.flatten()])).strings)
    spellings: list[str] = distinct.to_pylist()
    width = int(sizes.max())
    is_flag = [re.fullmatch(r"(?i)[01](\.0)?|true|false", each.strip()) for each in spellings]
    if width < 2 or not all(is_flag) or (sizes[~column.blank] != width).any():
        if fractions := [each for each in spellings if re.fullmatch(r"0\.\d*[1-9]\d*", each)]:
            raise NeedsInput(
                "Column {name} holds scores, such as {first}, and not labels.",
                "Pass --col probs={name} for a model's scores, or --col gold_probs={name} for soft labels.",
                file=column.file,
                name=column.name,
                first=fractions[0],
            ).answered_by(roles=["probs"])
        # PyTorch pads lists of labels with -100.
        return _Entries(rows, codes, ["" if each == "-100" else each for each in spellings])
    if known and len(known) != width:
        raise column.fault(
            0,
            "Column {column} has {width} flags an example, for {count} labels.",
            width=width,
            count=len(known),
        )
    run.notices.guess("{name} was read as a 0 or a 1 for each label.", name=column.name)
    is_set = np.array([each.strip()[0] in "1tT" for each in spellings])[codes]
    places = np.arange(len(codes)) % width
    return _Entries(rows[is_set], places[is_set], known or list(map(str, range(width))))

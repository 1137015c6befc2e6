"""Reading columns as sets of labels, and the signs that they are something else."""

import pyarrow as pa

from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import Message
from workbench.readers.answers import as_scores, with_decoded_answers
from workbench.readers.cells import items_of, list_sizes
from workbench.readers.hints import names_text
from workbench.readers.values import Values, is_prose, shared
from workbench.tasks.labels.separators import joined_labels
from workbench.tasks.labels.single import as_single_labels
from workbench.tasks.labels.wide import with_label_sets


def interpreted(columns: Columns, given: Given) -> Columns:
    columns = with_label_sets(with_decoded_answers(columns, given), given)
    if "pred" in columns and columns["pred"].is_list and Values(items_of(columns["pred"])).has_fractions:
        return as_scores(columns, "probs", given)
    return columns


def evidence(columns: Columns, given: Given) -> Evidence:
    sides = [Values(columns[role], given.labels) for role in ("gold", "pred") if role in columns]
    gold, pred = sides[0], sides[-1]
    if given.tried == {"pred"} and "pred" in columns and "probs" in columns:
        return Evidence(Fit.DOUBTFUL if gold.column.is_list else Fit.NONE)
    for side in sides:
        if side.are_nested and (
            not side.column.is_list or pa.types.is_nested(side.column.values.type.value_type)
        ):
            return Evidence(
                Fit.NONE, Message("{name} holds objects or lists of lists, and not labels.", name=side.name)
            )
    if not gold.column.is_list:
        if joined := joined_labels(*sides):
            return Evidence(Fit.CERTAIN if joined.is_plain else Fit.DOUBTFUL)
        return Evidence(Fit.DOUBTFUL if pred.column.is_list else Fit.NONE)
    items = [Values(items_of(side.column), given.labels) if side.column.is_list else side for side in sides]
    if items[0].has_fractions:
        return Evidence(
            Fit.NONE, Message("{name} holds lists of quantities, and not labels.", name=gold.name)
        )
    if _are_sequences(gold):
        sign = "{name} repeats labels within an example, so it holds sequences, such as tags of words, and not sets."
        return Evidence(Fit.NONE, Message(sign, name=gold.name))
    if len(sides) == 2 and "probs" not in columns:
        # Several right answers to a question, beside the one that was given, are references.
        if not pred.column.is_list and (is_prose(gold, pred) or names_text(gold.name)):
            return Evidence(Fit.DOUBTFUL)
        if items[0].are_one_of_a_kind and not pred.column.is_list:
            return Evidence(
                Fit.DOUBTFUL,
                Message("Nearly every value of {name} would be a label of its own.", name=gold.name),
            )
        if (
            pred.column.is_list
            and len(items[0].counts) > 1
            and items[1].counts
            and len(gold.keys) >= 4
            and not shared(*items)
            and not _are_flags(sides)
        ):
            sign = "{gold} and {pred} share no label, so every example would be wrong. Class numbers need --labels."
            return Evidence(Fit.DOUBTFUL, Message(sign, gold=gold.name, pred=pred.name))
    return Evidence(Fit.DOUBTFUL if as_single_labels(columns) else Fit.CERTAIN)


def _are_flags(sides: list[Values]) -> bool:
    return any(Values(items_of(each.column)).counts.keys() <= {"0", "1"} for each in sides)


def _are_sequences(lists: Values) -> bool:
    sizes = list_sizes(lists.column)
    if _are_flags([lists]) and len(set(sizes[sizes > 0])) == 1:
        return False
    rows = [[item for item in each if item != -100] for each in lists.column.values.to_pylist() if each]
    return 3 * sum(len(set(each)) < len(each) for each in rows) > len(rows)

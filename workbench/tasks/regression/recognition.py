"""Reading columns as quantities, and the signs that they are classes."""

import re

from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import Answer, Message
from workbench.readers import values
from workbench.readers.cells import decoded, first_items, has_single_items, items_of, list_sizes
from workbench.readers.values import FEW_VALUES, Values

_FRACTION = re.compile(r"-?\d+[.,]\d+")


def interpreted(columns: Columns, given: Given) -> Columns:
    for role in (role for role in ("gold", "pred") if role in columns):
        column = decoded(columns[role])
        columns = columns.with_role(role, first_items(column) if has_single_items(column) else column)
    return columns


def evidence(columns: Columns, given: Given) -> Evidence:
    gold, pred = Values(columns["gold"]), Values(columns["pred"])
    if all(side.column.is_list and Values(items_of(side.column)).has_fractions for side in (gold, pred)):
        return Evidence(
            Fit.NONE,
            remedies=[_one_output(gold, pred, i) for i in range(min(3, list_sizes(gold.column).max()))],
        )
    for side in (gold, pred):
        if (
            side.numbers is None
            and sum(map(bool, map(_FRACTION.fullmatch, side.cells))) > len(side.cells) / 2
        ):
            side.column.numbers()  # which names the line of the cell that is not one
    if gold.numbers is None or pred.numbers is None or given.labels:
        return Evidence(Fit.NONE)
    is_ordinal = not gold.has_fractions and len(gold.counts) <= FEW_VALUES
    if is_ordinal and pred.has_fractions and (len(gold.counts) == 2 or pred.are_probabilities):
        return Evidence(Fit.DOUBTFUL)  # These may be a classifier's scores.
    share = values.shared(gold, pred)
    if gold.has_fractions or pred.has_fractions:
        is_fine = share < 0.5 or gold.are_one_of_a_kind or len({*gold.counts, *pred.counts}) > FEW_VALUES
        return Evidence(Fit.GOOD if is_fine else Fit.DOUBTFUL)
    is_near = values.are_near_misses(gold, pred) or (
        not share and len(gold.counts) > 2 and values.miss_ratio(gold, pred) < 0.5
    )
    return Evidence(Fit.GOOD if is_near and not gold.are_numbered else Fit.DOUBTFUL)


def _one_output(gold: Values, pred: Values, place: int) -> Answer:
    options = ("col", f"gold={gold.name}.{place}"), ("col", f"pred={pred.name}.{place}")
    return Answer(Message("number {place} of each list, as a quantity", place=place + 1), options)

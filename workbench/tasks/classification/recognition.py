"""Reading columns as one label an example, and the signs that they are something else."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Mask
from workbench.core import column_names
from workbench.core.column import Column, to_mask
from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import Answer, Message
from workbench.readers import limits, values
from workbench.readers.answers import as_scores, has_scores, with_decoded_answers
from workbench.readers.cells import first_items, has_single_items, items_of
from workbench.readers.hints import FAIR, STRONG, hints, is_derived, names_text, words_of
from workbench.readers.values import FEW_VALUES, Values
from workbench.tasks.classification.score_classes import Seen, are_behind
from workbench.tasks.classification.score_columns import with_scores_found
from workbench.tasks.labels.separators import joined_labels
from workbench.tasks.labels.single import as_single_labels
from workbench.tasks.labels.task import with_gold_of_soft_labels
from workbench.tasks.labels.wide import with_label_sets

_IGNORED = ["-100", "-100.0"]  # PyTorch's mark for an example with no label
_TEXT_NAMES = (*column_names.USUAL["reference"], *column_names.USUAL["hypothesis"])


def interpreted(columns: Columns, given: Given) -> Columns:
    columns = with_label_sets(with_decoded_answers(columns, given), given)
    if "gold" in columns and columns["gold"].is_list and "gold_probs" not in columns and _are_shares(columns):
        columns = with_gold_of_soft_labels(columns.renamed("gold", "gold_probs"))
    if "gold" not in columns:
        return columns
    if "pred" in columns and has_single_items(columns["pred"]) and not columns["gold"].is_list:
        columns = columns.with_role("pred", first_items(columns["pred"]))
    if "pred" in columns and columns["pred"].is_list and Values(items_of(columns["pred"])).has_fractions:
        columns = as_scores(columns, "probs", given)
    columns = _without_ignored(as_single_labels(columns) or columns)
    if "pred" in columns and _are_scores(Values(columns["gold"]), Values(columns["pred"])):
        columns = as_scores(columns, "score", given)
    return with_scores_found(columns, given)


def _are_shares(columns: Columns) -> bool:
    lists = Values(columns["gold"]).column
    if not Values(items_of(lists)).are_probabilities or not items_of(lists).is_numeric:
        return False
    return all(
        len(each) > 1 and abs(sum(filter(None, each)) - 1) < 0.02 for each in lists.values.to_pylist() if each
    )


def _are_scores(gold: Values, pred: Values) -> bool:
    is_binary = len(gold.counts) <= 2 and not gold.has_fractions and not gold.are_nested
    return is_binary and pred.are_probabilities and values.shared(gold, pred) < 1


def _without_ignored(columns: Columns) -> Columns:
    def marked(column: Column) -> Mask:
        return to_mask(pc.is_in(column.strings, pa.array(_IGNORED, column.strings.type)))

    gold = columns["gold"]
    if gold.is_list or not (is_ignored := marked(gold)).any():
        return columns
    if "pred" in columns and marked(columns["pred"])[~is_ignored].any():
        return columns  # A model that predicts it for other examples has it as a class.
    return columns.with_role("gold", gold.holding(pc.if_else(pa.array(is_ignored), None, gold.values)))


def evidence(columns: Columns, given: Given) -> Evidence:
    gold = Values(columns["gold"], given.labels)
    pred = Values(columns["pred"], given.labels) if "pred" in columns else None
    if gold.column.is_list:
        return Evidence(Fit.NONE)
    if pred and pred.column.is_list:
        sign = Message("{pred} holds lists, and {gold} one label an example.", pred=pred.name, gold=gold.name)
        first = Answer(
            Message("the first of each list in {name}", name=pred.name), (("col", f"pred={pred.name}.0"),)
        )
        return Evidence(Fit.NONE, sign, [first])
    for side in (each for each in (gold, pred) if each and each.are_nested):
        sign = Message(
            "{name} holds objects, and not labels. --col takes a path, such as {name}.KEY.", name=side.name
        )
        return Evidence(Fit.NONE, sign)
    if (joined := joined_labels(gold, pred or gold)) and not _has_score_for_each(gold, columns, given):
        sign = Message(
            "{gold} may hold several labels with {mark} between them.",
            gold=gold.name,
            mark=repr(joined.separator),
        )
        return Evidence(Fit.DOUBTFUL, sign)
    if pred is None:
        return _of_scores(gold, columns, given)
    if "pred" in given.tried and has_scores(columns) and not _follows_scores(columns, given):
        return Evidence(Fit.DOUBTFUL)
    if ("probs" in columns or "logits" in columns) and values.shared(gold, pred) > 0:
        return Evidence(Fit.CERTAIN)
    return next(_doubts(gold, pred, given), Evidence(Fit.GOOD))


def _doubts(gold: Values, pred: Values, given: Given) -> Iterator[Evidence]:
    names = {"gold": gold.name, "pred": pred.name}
    are_numbers = gold.numbers is not None and pred.numbers is not None
    share = values.shared(gold, pred)
    if (
        are_numbers
        and (pred.has_fractions or gold.has_fractions)
        and (share < 0.5 or gold.are_one_of_a_kind or len({*gold.counts, *pred.counts}) > FEW_VALUES)
    ):
        as_score = Answer(
            Message("{pred} as a score that ranks the two classes", **names),
            (("col", f"logits={pred.name}"),),
        )
        sign = Message("{gold} and {pred} do not hold the same labels, and one holds quantities.", **names)
        yield Evidence(Fit.NONE, sign, [as_score] if len(gold.counts) == 2 and not gold.has_fractions else [])
    if values.is_prose(gold, pred):
        yield Evidence(Fit.DOUBTFUL)
    # With a row or two, or with one class in gold, they may share no value by chance.
    is_mixed = (gold.numbers is None) != (pred.numbers is None)
    if not share and pred.counts and len(gold.counts) > 1 and (is_mixed or len(gold.keys) >= 4):
        sign = Message("{gold} and {pred} share no value, so every example would be wrong.", **names)
        yield Evidence(Fit.DOUBTFUL, sign, list(_namings(gold, pred)))
    if are_numbers and not given.labels and values.are_near_misses(gold, pred):
        sign = Message("{pred} misses {gold} by small amounts, as quantities do and classes do not.", **names)
        yield Evidence(Fit.DOUBTFUL, sign)
    # A sample of a tenth of the rows holds only a tenth of their repeats.
    repeats = (1 - len(gold.counts) / max(1, gold.counts.total())) * max(1, given.size / len(gold.keys))
    if gold.are_one_of_a_kind and repeats < 0.15 and not given.labels:
        sign = Message("Nearly every value of {gold} would be a class of its own.", **names)
        if given.size * (1 - repeats) > limits.CLASSES:
            yield Evidence(Fit.NONE, sign)
        # A small sample of very many classes looks the same, but is mostly right and says that it has classes.
        says_classes = gold.are_numbered or {"label", "class"} & {*words_of(gold.name)}
        if not says_classes or names_text(gold.name, pred.name) or values.agreement(gold, pred) < 0.5:
            yield Evidence(Fit.DOUBTFUL, sign)
    do_recur = share >= 0.5 and 2 * len(gold.counts) <= gold.counts.total()
    if not do_recur and any(column_names.plain(each.name) in _TEXT_NAMES for each in (gold, pred)):
        yield Evidence(Fit.DOUBTFUL)


def _namings(gold: Values, pred: Values) -> Iterator[Answer]:
    """Where one side has class numbers and the other names: the order that agrees best, and the sorted one."""
    from scipy.optimize import linear_sum_assignment

    numbered, named = (gold, pred) if gold.numbers is not None else (pred, gold)
    names = sorted({cell for cell in named.cells if cell})
    places = {str(i): i for i in range(len(names))}
    if (
        named.numbers is not None
        or not 1 < len(names) <= FEW_VALUES
        or not numbered.counts.keys() <= places.keys()
    ):
        return
    if any(mark in name for name in names for mark in ",/\n"):
        return
    counts = np.zeros((len(names), len(names)))
    for key, cell in zip(numbered.keys, named.cells, strict=True):
        if key and cell:
            counts[places[key], names.index(cell)] += 1
    best = [names[i] for i in linear_sum_assignment(counts, maximize=True)[1]]
    for order in dict.fromkeys([",".join(best), ",".join(names)]):
        how = "sorted order" if order == ",".join(names) else "the order that agrees best"
        yield Answer(Message("the class numbers named in {how}", how=Message(how)), (("labels", order),))


def _has_score_for_each(gold: Values, columns: Columns, given: Given) -> bool:
    scores = columns.roles.get("probs") or columns.roles.get("logits")
    if not scores or (table := (seen := Seen(columns, given)).table(scores)) is None:
        return False
    return {*gold.cells} - {""} <= {seen.label(each) for each in table.labels or given.labels}


def _follows_scores(columns: Columns, given: Given) -> bool:
    seen = Seen(columns, given)
    role = next(role for role in ("probs", "logits", "score", "confidence") if role in columns)
    return (
        (table := seen.table(columns.roles[role])) is None or role == "confidence" or are_behind(table, seen)
    )


def _of_scores(gold: Values, columns: Columns, given: Given) -> Evidence:
    """For scores with no predicted label beside them."""
    seen = Seen(columns, given)
    role = next(role for role in ("probs", "logits", "score") if role in columns)
    if (table := seen.table(columns.roles[role])) is None:
        return Evidence(Fit.GOOD)  # The task says what is wrong with them.
    width = table.values.shape[1]
    may_be_pred = "gold" not in given.stated and hints(gold.name).gold < STRONG
    if len(gold.counts) > max(2, width) and (width == 1 or gold.has_fractions or gold.are_one_of_a_kind):
        text = "There are no predictions, and {score} cannot choose among the {count:,} values of {gold}."
        sign = Message(text, score=table.column.name, count=len(gold.counts), gold=gold.name)
        # A pipeline writes its prediction as `label`, with one confidence beside it.
        is_pipeline = (
            may_be_pred
            and hints(gold.name).pred
            and not gold.has_fractions
            and Values(table.column).are_probabilities
        )
        has_other = any(hints(each.name).pred >= FAIR for each in columns.metadata)
        return Evidence(Fit.NONE, sign, predicted=gold.name if is_pipeline and not has_other else "")
    # Scores that are named after gold's own labels leave no doubt of the task.
    is_named = any(seen.label(each) and not each.isdigit() for each in table.labels or ())
    fit = Fit.CERTAIN if is_named else Fit.GOOD
    if "gold" in given.tried and not hints(gold.name).gold:
        return Evidence(fit if is_named else Fit.DOUBTFUL)
    seen.pred = gold
    if not may_be_pred or not are_behind(table, seen):
        return Evidence(fit)
    text = "{gold} follows from {score}, so it may be the prediction and not the right answer."
    names = {"gold": gold.name, "score": table.column.name}
    if not any(_is_rival(Values(each, given.labels), gold) for each in columns.metadata):
        is_likely = hints(gold.name).pred and len(gold.counts) > 1 and len(gold.keys) > 2
        return Evidence(fit, Message(text + " If so, pass --gold FILE.", **names) if is_likely else None)
    # A score that never falls under 0.5 is a confidence, which stands only beside a prediction.
    is_confidence = width == 1 and np.nanmin(table.values) >= 0.5
    return Evidence(Fit.NONE if is_confidence else Fit.DOUBTFUL, Message(text, **names), predicted=gold.name)


def _is_rival(other: Values, gold: Values) -> bool:
    """Whether another column looks like the truth."""
    said = hints(other.name)
    if is_derived(other.name) or said.pred > said.gold or other.keys == gold.keys:
        return False
    is_alike = min(values.shared(gold, other), values.shared(other, gold)) >= 0.5
    return is_alike and (said.gold >= FAIR or values.beats_chance(gold, other))

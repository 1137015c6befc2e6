"""What a classifier said, read from a run's columns: classes, predictions and scores."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core import column_names
from workbench.core.column import Column, encode
from workbench.core.run import Run
from workbench.errors import NeedsInput, WorkbenchError
from workbench.readers.probabilities import ScoreTable, read_scores
from workbench.tasks.classification import polarity
from workbench.tasks.classification.probability import SUM_TOLERANCE, totals_of
from workbench.tasks.labels.classes import Classes, find_classes, label_hint, numbered_labels
from workbench.tasks.labels.scaling import as_probabilities, complement, score_table

_UNMATCHED = 0.1  # of the examples, on both sides, before labels that only one side has earn a warning


@dataclass(frozen=True)
class Outputs:
    classes: Classes
    gold: Ints
    pred: Ints | None  # as in the file; a blank one is coded one past the last class
    probs: Floats | None = None  # (examples, classes), column-major
    confidence: Floats | None = None  # P(predicted label), when that is all that the file gave
    positive: int | None = None  # of two classes, once it is known
    are_probabilities: bool = True  # False for raw scores, which only rank
    gold_probs: Floats | None = None  # soft labels, (examples, classes)
    merges: tuple[tuple[str, ...], ...] = ()  # the labels of the file that each merged class is made of

    def __len__(self) -> int:
        return len(self.gold)


def read_outputs(run: Run, declared_positive: str | None) -> Outputs:
    table = score_table(run, ("probs", "logits", "score", "confidence"))
    scored = (table.labels or []) if table else []
    gold_codes, gold_spellings = _spellings(run.columns["gold"])
    pred_codes, pred_spellings = _spellings(run.columns["pred"]) if "pred" in run.columns else (None, [])
    if table and table.labels is None and table.values.shape[1] > 1:
        scored = numbered_labels(table, run, gold_spellings)
    is_single = table is not None and table.values.shape[1] == 1
    classes = find_classes(gold_spellings, pred_spellings, scored, run.labels, run.notices)
    named_positive = declared_positive or (scored[0] if is_single and scored else None)
    if len(classes.labels) == 1 and (is_single or named_positive):
        classes = polarity.with_missing_class(classes, named_positive)

    def coded(codes: Ints, spellings: list[str]) -> Ints:
        return np.array([classes.index.get(each, len(classes.labels)) for each in spellings], np.int16)[codes]

    pred = None if pred_codes is None else coded(pred_codes, pred_spellings)
    outputs = Outputs(classes, coded(gold_codes, gold_spellings), pred)
    if named_positive is not None and (len(classes.labels) == 2 or declared_positive):
        outputs = replace(outputs, positive=_declared_positive(classes, named_positive, run))
    _check_overlap(outputs, run)
    if table is not None and is_single:
        outputs = _with_one_score(outputs, table, run)
    elif table is not None:
        outputs = _with_table(outputs, table, scored, run)
    if len(classes.labels) == 2 and outputs.positive is None:
        outputs = replace(outputs, positive=polarity.evident_positive(classes))
    return outputs


def _spellings(column: Column) -> tuple[Ints, list[str]]:
    codes, distinct = encode(column.strings)
    return codes, distinct.to_pylist()


def _declared_positive(classes: Classes, label: str, run: Run) -> int:
    if (positive := classes.find(label)) is None:
        hint = label_hint(label, classes.labels, run)
        raise WorkbenchError(
            "--positive names {label}, which is not a label.", "{hint}", label=label, hint=hint
        )
    if len(classes.labels) != 2:
        raise WorkbenchError(
            "--positive is for two classes, and this run has {count}: {labels}.",
            "For one class's own threshold, use --threshold LABEL=X.",
            count=len(classes.labels),
            labels=classes.labels,
        )
    return positive


def _check_overlap(outputs: Outputs, run: Run) -> None:
    if outputs.pred is None:
        return
    labels = outputs.classes.labels
    in_gold = np.bincount(outputs.gold, minlength=len(labels) + 1)
    in_pred = np.bincount(outputs.pred, minlength=len(labels) + 1)
    if in_pred[-1]:
        run.notices.warn(
            "{count:,} example(s) (has|have) no prediction, and (counts|count) as wrong.",
            count=int(in_pred[-1]),
        )
    if len(outputs) > 1 and in_pred[:-1].any() and not (in_gold * in_pred).any():
        only = np.count_nonzero(in_gold) == 1
        run.notices.warn(
            "Every gold label is {gold} and matches no predicted label, so the file may be unlabelled."
            if only
            else "No gold label ({gold}) matches any predicted label ({pred}). If one side has numbers, pass --labels.",
            gold=[labels[i] for i in np.flatnonzero(in_gold)],
            pred=[labels[i] for i in np.flatnonzero(in_pred[:-1])],
        )
    elif len(outputs) >= 8 and min(
        in_gold[in_pred == 0].sum(), in_pred[:-1][in_gold[:-1] == 0].sum()
    ) >= _UNMATCHED * len(outputs):
        run.notices.warn(
            "The gold label {gold} is never predicted, and {pred} is predicted but is never gold. "
            "The two sides may spell or number their classes differently.",
            gold=labels[int(np.where(in_pred == 0, in_gold, 0).argmax())],
            pred=labels[int(np.where(in_gold == 0, in_pred, 0)[:-1].argmax())],
        )


def _with_table(outputs: Outputs, table: ScoreTable, scored: list[str], run: Run) -> Outputs:
    classes = outputs.classes
    positions = [classes.index.get(label, -1) for label in scored]
    if len(set(positions) - {-1}) < len(positions):
        raise WorkbenchError(
            "Two columns of scores stand for one label, or one for none.", file=table.column.file
        )
    in_gold = np.flatnonzero(np.bincount(outputs.gold))
    unscored = [classes.labels[i] for i in np.setdiff1d(in_gold, positions)]
    is_numbered = all(label.isdigit() for label in scored)
    # Data sets mark the examples whose label is withheld with -1.
    if unscored and unscored != ["-1"] and (is_numbered or not np.isin(outputs.gold, positions).any()):
        raise NeedsInput(
            "The scores are for the classes {scored}, but gold has {unscored}.",
            "Name the classes in the order of the scores, with --labels.",
            file=table.column.file,
            scored=scored,
            unscored=unscored,
        ).answered_by(option="labels")
    if unscored:
        run.notices.warn("These gold labels have no scores: {labels}.", labels=unscored)
    values, are_probabilities = as_probabilities(table, run)
    if positions != list(range(len(classes.labels))):
        probs = np.full((len(outputs), len(classes.labels)), 0.0 if are_probabilities else -np.inf, order="F")
        probs[:, positions] = values
        values = probs
    if are_probabilities and (unfit := int((np.abs(values.sum(axis=1) - 1) > SUM_TOLERANCE).sum())):
        run.notices.warn_unused(
            "In {count:,} row(s), the probabilities do not add up to 1, so log loss and Brier are undefined for "
            "any selection that holds one.",
            count=unfit,
        )
    return replace(outputs, probs=values, are_probabilities=are_probabilities)


def _with_one_score(outputs: Outputs, table: ScoreTable, run: Run) -> Outputs:
    column = table.column
    values, are_probabilities = as_probabilities(table, run)
    score = values[:, 0]
    is_binary = len(outputs.classes.labels) == 2
    pred, unused = outputs.pred, partial(_without_scores, outputs, run, column)
    if table.labels and not is_binary:
        return unused("it is the probability of one class among several")
    if _is_confidence(outputs, table, score, run):
        if pred is None and is_binary:
            return unused("it has no predicted label beside it")
        if pred is None:
            return unused("one score cannot choose among more than two classes")
        if not are_probabilities:
            return unused("it is not a probability")
        if "confidence" not in run.columns:
            run.notices.guess("{name} was read as the confidence of the predicted label.", name=column.name)
        if not is_binary:
            return replace(outputs, confidence=score)
        probs = np.stack([np.where(pred == i, score, complement(score)) for i in (0, 1)]).T
        return replace(outputs, probs=probs, confidence=score)
    _refuse_pipeline_output(run, column, score)
    positive = polarity.positive_of_score(outputs.classes, outputs.positive, score, pred, run, column)
    pair = [complement(score) if are_probabilities else -score, score]
    probs = np.stack(pair if positive else pair[::-1]).T
    return replace(outputs, probs=probs, positive=positive, are_probabilities=are_probabilities)


def _is_confidence(outputs: Outputs, table: ScoreTable, score: Floats, run: Run) -> bool:
    if len(outputs.classes.labels) != 2 or table.column is run.columns.get("confidence"):
        return True
    if outputs.pred is None or table.labels or "score" not in run.columns or "score" in dict(run.options.col):
        return False
    return _is_upper_half(score) and bool((outputs.pred == 0).any() and (outputs.pred == 1).any())


def _is_upper_half(score: Floats) -> bool:
    """Whether the scores could be the confidence of the likelier of two classes."""
    return bool(score.min() >= 0.5 and score.max() <= 1.001)


def _without_scores(outputs: Outputs, run: Run, column: Column, why: str) -> Outputs:
    if outputs.pred is None:
        raise NeedsInput(
            "There are no predictions, and {name} cannot give them: {why}.",
            "Name them with --col pred=COLUMN.",
            file=column.file,
            name=column.name,
            why=why,
        ).answered_by(roles=["pred"])
    run.notices.warn_unused("{name} is not used as a score: {why}.", name=column.name, why=why)
    return outputs


def _refuse_pipeline_output(run: Run, column: Column, score: Floats) -> None:
    """A pipeline writes its prediction as `label` and its confidence as `score`."""
    beside = (each for each in run.columns.all if each.file == column.file)
    labels = [each for each in beside if column_names.plain(each.name) == "label"]
    declared = dict(run.options.col)
    is_gold = bool(labels) and labels[0] is run.columns["gold"]
    if not labels or "pred" in run.columns or "score" in declared or (is_gold and "gold" in declared):
        return
    if column_names.plain(column.name) == "score" and _is_upper_half(score):
        advice = "If so, pass --col pred={label}. If not, pass --col score={score}."
        if is_gold:
            advice = "If so, pass --col pred={label} and --gold FILE. If not, pass --col gold={label}."
        raise NeedsInput(
            "{score} never falls under 0.5, so {label} may be the model's prediction and {score} its confidence.",
            advice,
            file=column.file,
            score=column.name,
            label=labels[0].name,
        ).answered_by(roles=["gold" if is_gold else "pred"])


def with_soft_labels(outputs: Outputs, run: Run) -> Outputs:
    """The outputs with gold as a distribution over the classes, if the run has one."""
    if "gold_probs" not in run.columns:
        return outputs
    try:
        table, classes = read_scores(run.columns.roles["gold_probs"]), outputs.classes
    except WorkbenchError as fault:
        if "gold_probs" in run.stated:
            raise
        run.notices.warn_unused("The soft labels are not used. {why}", why=fault.message)
        return outputs
    values = table.values
    if table.labels is not None:
        positions = [classes.find(label) for label in table.labels]
    elif values.shape[1] == 1 and outputs.positive is not None:
        positions = [outputs.positive]
    else:
        positions = list(range(values.shape[1])) if values.shape[1] == len(classes.labels) else [None]
    if None in positions or len(set(positions)) < len(positions):
        run.notices.warn_unused(
            "{name} is not used: its entries are not this run's classes.", name=table.column.name
        )
        return outputs
    soft = np.zeros((len(outputs), len(classes.labels)), order="F")
    soft[:, np.array(positions)] = values
    if len(positions) == 1 and len(classes.labels) == 2:
        soft[:, 1 - (positions[0] or 0)] = 1 - values[:, 0]
    if unfit := int((np.isnan(totals_of(soft)) | (soft.min(axis=1) < -1e-3)).sum()):
        soft[soft.min(axis=1) < -1e-3] = np.nan
        run.notices.warn(
            "In {count:,} row(s), {name} is not a distribution, so KL is undefined for any selection that holds one.",
            count=unfit,
            name=table.column.name,
        )
    return replace(outputs, gold_probs=soft)

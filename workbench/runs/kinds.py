"""Telling the task from the columns, and refusing a run that lacks what its task needs."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import Listed, Unsettled, WorkbenchError
from workbench.runs import names
from workbench.runs.column import Column
from workbench.runs.probabilities import read_scores
from workbench.runs.run import ROW_NUMBER, Columns

KINDS = ("classification", "multilabel", "regression", "generation")
_SCORE_ROLES = ("score", "probs", "logits")
_SAMPLE = 2000


def settle_task(columns: Columns, wanted: str | None, file: str) -> tuple[str, Columns]:
    if wanted is not None and wanted not in KINDS:
        raise WorkbenchError("There is no task {name}.", "--task takes: {known}.", name=wanted, known=KINDS)
    task = wanted or _detect(columns)
    if task == "generation":
        columns = _as_generation(columns)
        is_scored = "grade" in columns or "logprobs" in columns
        needed = [role for role in ("reference", "hypothesis") if role not in columns and not is_scored]
    else:
        columns = _with_gold_of_soft_labels(_as_labelled(columns))
        needed = [] if "gold" in columns else ["gold"]
        if not any(role in columns for role in ("pred", *(() if task == "regression" else _SCORE_ROLES))):
            needed.append("pred")
    if needed:
        raise Unsettled(
            "No column was recognised as {roles}. The columns are: {found}.",
            "Name it with {options}.",
            file=file,
            roles=" or as ".join(needed),
            found=Listed([column.name for column in columns.all if column.name != ROW_NUMBER]),
            options=" ".join(f"--col {role}=COLUMN" for role in needed),
        ).settled_by(roles=needed)
    return task, columns


def _detect(columns: Columns) -> str:
    gold, pred = columns.get("gold"), columns.get("pred")
    has_output = pred is not None or any(role in columns for role in _SCORE_ROLES)
    if ("logprobs" in columns or "grade" in columns) and not (gold and has_output):
        return "generation"
    if "reference" in columns or "hypothesis" in columns or "logprobs" in columns:
        has_reference = "reference" in columns or (gold and (_is_named(gold, "target") or _is_prose(gold)))
        has_hypothesis = "hypothesis" in columns or (
            pred and (_is_named(pred, "prediction") or _is_prose(pred))
        )
        # A classifier's table may well have a `ref` number, or the raw `output` beside the parsed label.
        if (has_reference and has_hypothesis) or not (gold and has_output):
            return "generation"
    if gold is None:
        return "classification"
    if pred and _is_prose(gold, pred) and not any(role in columns for role in ("probs", "logits")):
        return "generation"
    if gold.is_list or _holds_list_literals(gold):
        return "multilabel"
    return "regression" if pred and _is_continuous(gold, pred) else "classification"


def _is_named(column: Column, name: str) -> bool:
    return names.plain(column.name) == name


def _sample(column: Column) -> list[str]:
    values = column.values[:_SAMPLE]
    if column.is_list:
        values = pc.list_flatten(values)
    is_text = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
    return [text for text in values.to_pylist() if text and text.strip()] if is_text else []


def _is_prose(*columns: Column) -> bool:
    """Free text has several words and seldom repeats. Labels may have several words, but they recur."""
    samples = [_sample(column) for column in columns]
    texts = [text for sample in samples for text in sample]
    if not all(samples) or _holds_list_literals(columns[0]):
        return False
    # Chinese and Japanese put no spaces between words.
    words = np.mean([len(text.split()) + sum(ord(c) >= 0x3000 for c in text[:200]) / 2 for text in texts])
    variety = len(set(texts)) / max(map(len, samples))
    return bool((words >= 3 and variety > 0.75) or (words > 1.5 and variety > 1) or words >= 10)


def _holds_list_literals(column: Column) -> bool:
    sample = _sample(column) if column.is_text else []
    lists = [text.strip() for text in sample if text.strip().startswith("[") and text.strip().endswith("]")]
    # `[ok]` is a label in brackets; a list has quotes, commas, numbers or nothing inside.
    evident = any(text == "[]" or text[1] in "'\"0123456789" for text in lists)
    return evident and len(lists) == len(sample)


def _is_continuous(gold: Column, pred: Column) -> bool:
    both = [numbers for column in (gold, pred) if (numbers := column.numbers_if_any()) is not None]
    if len(both) < 2:
        return False
    if np.isin(both[0], (0, 1)).all() and (np.nan_to_num(np.abs(both[1] - 0.5)) <= 0.5).all():
        return False  # a binary classifier's scores, under the name of its predictions
    values = np.concatenate(both)
    values = values[np.isfinite(values)]
    return bool((values != np.floor(values)).any() and len(np.unique(values)) > 20)


def _as_generation(columns: Columns) -> Columns:
    for role, counterpart in (("gold", "reference"), ("pred", "hypothesis")):
        if counterpart not in columns:
            columns = columns.renamed(role, counterpart)
    return columns.demoted("gold", "pred", "confidence", "gold_probs", *_SCORE_ROLES)


def _as_labelled(columns: Columns) -> Columns:
    for role, counterpart in (("reference", "gold"), ("hypothesis", "pred")):
        has_scores = counterpart == "pred" and any(each in columns for each in _SCORE_ROLES)
        if counterpart not in columns and not has_scores:
            columns = columns.renamed(role, counterpart)
    return columns.demoted("reference", "hypothesis", "logprobs", "tokens")


def _with_gold_of_soft_labels(columns: Columns) -> Columns:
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

"""Scores by the length of a span, and by whether training has it. These part spans, and not whole examples."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined
from workbench.core.display import palette
from workbench.core.display.numbers import interval, metric_value
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.intervals import FEW_EXAMPLES, weighted_share_interval
from workbench.core.query.links import Link
from workbench.core.task.analysis import Request, Values
from workbench.tasks.spans.corpus import SEEN
from workbench.tasks.spans.tagger import SpanDecisions

_LONGEST = 5
_SEEN_TITLES = ("seen in training", "seen as another type", "never seen")
_SCORES = {
    "micro_f1": hard_labels.f1,
    "micro_precision": hard_labels.precision,
    "micro_recall": hard_labels.recall,
}


class SpanSlice(TypedDict):
    """The scores are of its own spans. `n` counts the examples that hold one."""

    title: str
    query: Link
    n: int
    errors: int
    support: int
    predicted: int
    metrics: Values
    intervals: dict[str, list[float]]
    left_out: list[str]
    too_small: bool


def by_length(request: Request[SpanDecisions]) -> list[SpanSlice]:
    corpus = request.scored.task.corpus
    unit = "word" if corpus.sentences.tokens is None and corpus.has_words else "token"
    parts = [(f"{n} {unit}{'s' if n > 1 else ''}", f"span_length={n}") for n in range(1, _LONGEST)]
    parts.append((f"{_LONGEST} or more", f"span_length>={_LONGEST}"))
    return list(
        _slices(
            request, {side: np.minimum(each, _LONGEST) - 1 for side, each in corpus.lengths.items()}, parts
        )
    )


def by_seen(request: Request[SpanDecisions]) -> list[SpanSlice]:
    parts = [(title, f"seen={name}") for title, name in zip(_SEEN_TITLES, SEEN, strict=True)]
    return list(_slices(request, request.scored.task.corpus.seen or {}, parts))


def _slices(
    request: Request[SpanDecisions], codes: dict[str, Ints], parts: Sequence[tuple[str, str]]
) -> Iterator[SpanSlice]:
    subset, outcomes, corpus = request.subset, request.scored.outcomes, request.scored.task.corpus
    left_out = [name for name in _SCORES if name in subset.left_out]

    weights = np.ones(corpus.size) if subset.weights is None else subset.weights

    def by_example(rows: Ints, chosen: Mask) -> Floats:
        return np.bincount(rows[chosen], minlength=corpus.size).astype(float)

    for code, (title, text) in enumerate(parts):
        gold = (codes["gold"] == code) & outcomes.gold_in(subset.mask)
        pred = (codes["pred"] == code) & outcomes.pred_in(subset.mask)
        if not len(rows := np.union1d(corpus.gold.rows[gold], corpus.pred.rows[pred])):
            continue
        counts = [
            by_example(corpus.gold.rows, gold & outcomes.is_found),
            by_example(corpus.gold.rows, gold),
            by_example(corpus.pred.rows, pred),
        ]
        margins = Margins(*(np.array(each @ weights) for each in counts))
        ends = {
            "micro_recall": weighted_share_interval(counts[0], counts[1], weights, subset.groups),
            "micro_precision": weighted_share_interval(counts[0], counts[2], weights, subset.groups),
        }
        yield {
            "title": title,
            "query": request.link(text),
            "n": len(rows),
            "errors": int(request.scored.errors[rows].sum()),
            "support": int(gold.sum()),
            "predicted": int(pred.sum()),
            "metrics": {name: defined(score(margins)) for name, score in _SCORES.items()},
            "intervals": {name: list(each) for name, each in ends.items() if each},
            "left_out": left_out,
            "too_small": bool(gold.sum() < FEW_EXAMPLES),
        }


def slices_table(found: Sequence[SpanSlice]) -> Table:
    rows = []
    for each in found:
        support = (
            Cell(f"few {each['support']:,}", palette.WARNING) if each["too_small"] else f"{each['support']:,}"
        )
        scores = [
            "n/a" if each["left_out"] or x is None else metric_value("", x) for x in each["metrics"].values()
        ]
        ends = interval("", None if each["left_out"] else each["intervals"].get("micro_recall"), 2)
        rows.append(
            Row(
                [each["title"], support, f"{each['predicted']:,}", *scores, Cell(ends, palette.QUIET)],
                each["query"],
                key=each["title"],
            )
        )
    said = note("Each row scores its own spans, and not the rest of their sentences.", palette.QUIET)
    return Table(["spans", "gold", "pred", "F1", "prec", "recall", "its 95% interval"], rows, [said])

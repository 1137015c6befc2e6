"""Which words two runs get wrong differently."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict

import numpy as np

from workbench.core.display import palette
from workbench.core.display.tables import Cell, Compared, Row, Table, pair_row
from workbench.core.query.links import Link
from workbench.core.task.analysis import Analysis, Request
from workbench.core.text.phrases import HIDDEN
from workbench.redaction import SafeText
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_errors import results
from workbench.tasks.generation.word_errors.results import Band, Fifth, by_frequency, by_position
from workbench.tasks.generation.word_errors.tables import FIFTHS

_WORDS = {
    ("missed", True): "b drops",
    ("missed", False): "b gets right",
    ("extra", True): "b over-produces",
    ("extra", False): "a over-produces",
}


class WordGap(TypedDict):
    ngram: SafeText
    kind: str
    a: int
    b: int
    query: Link


class RateGap(Compared, total=False):
    frequency: str
    fifth: int


def _of_other(request: Request[Generated]) -> Request[Generated]:
    assert request.other is not None
    return replace(request, subset=request.other)


def word_gaps(field: str, request: Request[Generated]) -> list[WordGap]:
    """The n-grams that are `missed`, or `extra`, in one run and not the other, by how far beyond chance the gap is."""
    import pandas as pd

    sides, redactor = (request.scored, _of_other(request).scored), request.redactor
    held, frames = [getattr(side.words, field) for side in sides], []
    for each, suffix in zip(held, ("_a", "_b"), strict=True):
        codes = np.flatnonzero(totals := each.totals(request.subset.mask))
        frame = pd.DataFrame({"count": totals[codes], "code": codes}, each.names.take(codes).to_pylist())
        frames.append(frame.add_suffix(suffix))
    both = frames[0].join(frames[1], how="outer").fillna({"count_a": 0, "count_b": 0})
    both["surprise"] = (both.count_b - both.count_a).abs() / np.sqrt(both.count_a + both.count_b + 1)
    found: list[WordGap] = []
    largest = both[both.surprise > 0].nlargest(request.top or 0, "surprise")
    for name, a, code_a, b, code_b, _ in largest.itertuples():
        (holders,) = held[int(b > a)].holders(np.array([code_b if b > a else code_a], np.int64))
        (shown,) = results.safe_phrases(sides[int(b > a)], redactor, [name], [holders])
        ours = results.link_to(field, name, shown is not None, redactor).raw
        theirs = results.link_to(f"b.{field}", name, shown is not None, redactor).raw
        link = Link(f"{theirs} not {ours}" if b > a else f"{ours} not {theirs}", redactor)
        found.append({"ngram": shown or HIDDEN, "kind": field, "a": int(a), "b": int(b), "query": link})
    return found


def _gap(request: Request[Generated], ours: Band | Fifth, a: float | None, b: float | None) -> RateGap:
    return {"n": ours["n"], "a": a, "b": b, "query": request.link(f"{ours['query']} or b.{ours['query']}")}


def recall_gaps(request: Request[Generated]) -> list[RateGap]:
    theirs = {each["frequency"]: each["recall"] for each in by_frequency(_of_other(request))}
    return [
        {"frequency": each["frequency"], **_gap(request, each, each["recall"], theirs.get(each["frequency"]))}
        for each in by_frequency(request)
    ]


def position_gaps(request: Request[Generated]) -> list[RateGap]:
    fifths = zip(by_position(request), by_position(_of_other(request)), strict=True)
    return [{"fifth": a["fifth"], **_gap(request, a, a["rate"], b["rate"])} for a, b in fifths]


def words_table(words: Sequence[WordGap]) -> Table:
    rows = []
    for each in words:
        is_worse = each["b"] > each["a"]
        verdict = Cell(_WORDS[each["kind"], is_worse], palette.BAD if is_worse else palette.GOOD)
        rows.append(Row([each["ngram"], verdict, f"{each['a']:,}", f"{each['b']:,}"], each["query"]))
    kind = words[0]["kind"] if words else ""
    header = ["words", "", f"{kind} in a", f"{kind} in b"]
    return Table(header, rows, empty="The runs miss and add the same words.", left=(0, 1))


def _recall_table(bands: Sequence[RateGap]) -> Table:
    rows = [pair_row(each["frequency"], each, "accuracy") for each in bands]
    return Table(["times in references", "tokens", "a's recall", "b's", "b − a"], rows)


def _position_table(fifths: Sequence[RateGap]) -> Table:
    rows = [pair_row(name, each, "wer") for name, each in zip(FIFTHS, fifths, strict=True)]
    return Table(["in the sentence", "words", "a's edit rate", "b's", "b − a"], rows)


_compared = partial(Analysis[Any], view="compare", compares=True, top=100)
WORD_DIFFERENCES = (
    _compared("missed", partial(word_gaps, "missed"), words_table, key="missed"),
    _compared("extra", partial(word_gaps, "extra"), words_table, key="extra"),
    _compared("frequency", recall_gaps, _recall_table, key="by_frequency"),
    _compared("position", position_gaps, _position_table, key="by_position"),
)

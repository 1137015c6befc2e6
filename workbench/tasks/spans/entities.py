"""The entities that are most often missed or invented, and which of them can be shown."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core import query
from workbench.core.column import encode
from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.query.links import Link
from workbench.core.task.analysis import Request
from workbench.core.text.phrases import HIDDEN, shown_phrases
from workbench.redaction import Redactor, SafeText
from workbench.redaction.pseudonyms import masked
from workbench.tasks.spans.matching import MISSED, SPURIOUS
from workbench.tasks.spans.tagger import SpanDecisions, Tagger

_SIDES = {"missed": ("gold", MISSED), "spurious": ("pred", SPURIOUS)}
_MOST = 200


class Common(NamedTuple):
    words: str  # not redacted
    shown: SafeText | None
    places: Ints


class EntityErrors(TypedDict):
    entity: SafeText
    type: SafeText
    kind: str
    count: int
    right: int  # how often the same words are a span that is tagged right
    query: Link


def commonest(task: Tagger, side: str, places: Ints, redactor: Redactor, top: int) -> list[Common]:
    """These spans of one side, grouped by their words."""
    corpus = task.corpus
    if not corpus.has_words:
        return []
    codes, distinct = encode(corpus.words[side].take(places))
    chosen = np.argsort(-np.bincount(codes), kind="stable")[:top]
    groups = [
        (words, places[codes == code])
        for words, code in zip(distinct.take(chosen).to_pylist(), chosen, strict=True)
    ]
    holders = ((words, corpus.sides[side].rows[each]) for words, each in groups)
    shown = shown_phrases(task.texts, redactor, holders)
    is_masked = redactor.masks("text")
    return [
        Common(words, None if is_masked else safe, each)
        for (words, each), safe in zip(groups, shown, strict=True)
    ]


def entities(request: Request[SpanDecisions]) -> list[EntityErrors]:
    task, outcomes, redactor = request.scored.task, request.scored.outcomes, request.redactor
    errors, top, found = outcomes.errors, request.top or _MOST, list[EntityErrors]()
    right = task.corpus.words["gold"].filter(outcomes.is_found & outcomes.gold_in(request.subset.mask))
    codes, distinct = encode(right)
    counts = np.append(np.bincount(codes), 0)
    for name, (side, kind) in _SIDES.items():
        places = getattr(errors, side)[(errors.kinds == kind) & outcomes.errors_in(request.subset.mask)]
        for each in commonest(task, side, places, redactor, top):
            types = np.bincount(task.corpus.sides[side].types[each.places])
            asked = each.words if each.shown == each.words else masked(each.words)
            found.append(
                {
                    "entity": HIDDEN if each.shown is None else each.shown,
                    "type": redactor.name(task.labels[int(types.argmax())]),
                    "kind": name,
                    "count": len(each.places),
                    "right": int(counts[pc.index(distinct, each.words).as_py()]),
                    "query": request.link(query.term(f"{name}_entity", asked)),
                }
            )
    return sorted(found, key=lambda each: -each["count"])[:top]


def entities_table(found: Sequence[EntityErrors]) -> Table:
    rows = []
    for each in found:
        what = Cell(each["kind"], palette.BAD if each["kind"] == "missed" else palette.WARNING)
        cells: list[Cell | str] = [
            f"{each['count']:,}",
            what,
            each["type"],
            each["entity"],
            f"{each['right']:,}",
        ]
        rows.append(Row(cells, each["query"], key=each["query"]))
    header = ["times", "", "type", "entity", "right elsewhere"]
    return Table(header, rows, empty="No entity is missed or spurious.", left=(1, 2, 3))

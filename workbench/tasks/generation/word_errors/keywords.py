"""Which keywords are missed most."""

from collections.abc import Sequence
from typing import TypedDict

from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.query.links import Link
from workbench.core.task.analysis import Analysis, Request
from workbench.core.text.phrases import HIDDEN
from workbench.redaction import SafeText
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_errors.results import largest, link_to, safe_phrases


class MissedKeyword(TypedDict):
    keyword: SafeText
    missed: int
    n: int
    recall: float
    query: Link


def missed_keywords(request: Request[Generated]) -> list[MissedKeyword]:
    counts, redactor = request.scored.parallel.keyword_counts, request.redactor
    wanted, missed = (each.totals(request.subset.mask) for each in counts)
    codes = largest(missed, request.top)
    names = counts.missed.names.take(codes).to_pylist()
    shown = safe_phrases(request.scored, redactor, names, counts.missed.holders(codes))
    return [
        {
            "keyword": HIDDEN if text is None else text,
            "missed": int(missed[code]),
            "n": int(wanted[code]),
            "recall": float(1 - missed[code] / wanted[code]),
            "query": link_to("missed_keyword", name, text is not None, redactor),
        }
        for code, name, text in zip(codes, names, shown, strict=True)
    ]


def _table(keywords: Sequence[MissedKeyword]) -> Table:
    rows = []
    for each in keywords:
        counts = Cell(f"{each['missed']:,}", palette.WORST), f"{each['n']:,}", f"{each['recall']:.3f}"
        link, keyword = each["query"], each["keyword"]
        rows.append(Row([*counts, keyword], link, key=link, phrases=(keyword, None)))
    return Table(["missed", "of", "recall", "keyword"], rows, empty="No keyword is missed.", left=(3,))


MISSED_KEYWORDS = Analysis(
    "keywords",
    missed_keywords,
    _table,
    "words",
    key="missed_keywords",
    top=100,
    metric="keyword_recall",
    quotes_texts=True,
)

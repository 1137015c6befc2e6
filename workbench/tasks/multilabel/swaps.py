"""Which labels come in place of the ones that are missed."""

from collections.abc import Sequence

import numpy as np

from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.tables import Cell, Row, Table, count_cell
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText
from workbench.tasks.labels.confused import NOTHING, Confused, pairs_table
from workbench.tasks.multilabel.decisions import LabelDecisions


def swaps(request: Request[LabelDecisions]) -> list[Confused]:
    """A `pred` of None stands for nothing."""
    scored, redactor = request.scored, request.redactor
    counts = scored.sets.swaps(request.subset.among(scored.errors))
    labels, cells = scored.task.labels, np.argwhere(counts)

    def link(missed: int, extra: int) -> Link:
        came = any_of("extra", [labels[extra]], redactor) if extra < len(labels) else query.term("extra", "")
        return request.link(f"{any_of('missed', [labels[missed]], redactor)} {came}")

    return [
        {
            "gold": redactor.name(labels[missed]),
            "pred": redactor.name(labels[extra]) if extra < len(labels) else None,
            "count": int(counts[missed, extra]),
            "query": link(missed, extra),
        }
        for missed, extra in cells[np.argsort(-counts[counts > 0], kind="stable")][: request.top].tolist()
    ]


def swaps_table(swaps: Sequence[Confused]) -> Table:
    return pairs_table(swaps, ("missed", "predicted in its place"))


def swaps_matrix(swaps: Sequence[Confused], most: int = 60) -> Table:
    """The labels that are missed and predicted most come first."""
    cells = {(each["gold"], each["pred"] or NOTHING): each for each in swaps}
    missed: list[SafeText] = list(dict.fromkeys(gold for gold, _ in cells))[:most]
    extra: list[SafeText] = list(dict.fromkeys(pred for _, pred in cells))[:most]
    largest = max((each["count"] for each in swaps if each["pred"]), default=0)
    rows = [
        Row(
            [
                gold,
                *(
                    count_cell(each["count"], largest, each["query"])
                    if (each := cells.get((gold, pred)))
                    else Cell("·", palette.QUIET)
                    for pred in extra
                ),
            ],
            key=gold,
        )
        for gold in missed
    ]
    header = ["missed ↓ for →", *(shortened(label, 9) for label in extra)]
    return Table(header, rows, empty="No label is missed.", by_cell=True, start=(0, 1), tight=True)

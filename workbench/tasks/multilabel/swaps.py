"""Which labels come in place of the ones that are missed."""

from collections.abc import Sequence

import numpy as np

from workbench.core import query
from workbench.core.display.lines import shortened
from workbench.core.display.tables import Table, count_cell
from workbench.core.query.links import any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText
from workbench.tasks.labels.confused import NOTHING, Confused, matrix_rows, pairs_table
from workbench.tasks.multilabel.decisions import LabelDecisions

_MOST_LABELS = 60


def swaps(request: Request[LabelDecisions]) -> list[Confused]:
    """Each missed label with what came in its place, the commonest first. A `pred` of None stands for nothing."""
    scored, redactor = request.scored, request.redactor
    counts = scored.sets.swaps(request.subset.among(scored.errors), scored.task.weights)
    labels, found = scored.task.labels, list[Confused]()
    cells = np.argwhere(counts)[np.argsort(-counts[counts > 0], kind="stable")]
    for missed, extra in cells[: request.top].tolist():
        gold, pred, came = redactor.name(labels[missed]), None, query.term("extra", "")
        if extra < len(labels):
            pred, came = redactor.name(labels[extra]), any_of("extra", [labels[extra]], redactor)
        link = request.link(f"{any_of('missed', [labels[missed]], redactor)} {came}")
        found.append({"gold": gold, "pred": pred, "count": counts[missed, extra].item(), "query": link})
    return found


def swaps_table(swaps: Sequence[Confused]) -> Table:
    return pairs_table(swaps, ("missed", "predicted in its place"))


def swaps_matrix(swaps: Sequence[Confused]) -> Table:
    """The labels that are missed and predicted most come first."""
    cells = {(each["gold"], each["pred"] or NOTHING): each for each in swaps}
    missed: list[SafeText] = list(dict.fromkeys(gold for gold, _ in cells))[:_MOST_LABELS]
    extra: list[SafeText] = list(dict.fromkeys(pred for _, pred in cells))[:_MOST_LABELS]
    largest = max((each["count"] for each in swaps if each["pred"]), default=0)
    drawn = {at: count_cell(each["count"], largest, each["query"]) for at, each in cells.items()}
    rows = matrix_rows(drawn, missed, extra)
    header = ["missed ↓ for →", *(shortened(label, 9) for label in extra)]
    return Table(header, rows, empty="No label is missed.", by_cell=True, start=(0, 1), tight=True)

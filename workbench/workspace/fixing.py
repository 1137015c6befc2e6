"""What a metric would be if some errors were put right."""

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Mask, defined
from workbench.metrics.confusion import Cells
from workbench.metrics.label_sets import LabelSets, set_marks
from workbench.metrics.regression import Moments
from workbench.metrics.statistics import Sums
from workbench.tasks.classification import Decisions
from workbench.tasks.generation import Generated
from workbench.tasks.generation.parallel import Parallel
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.regression import Regression
from workbench.workspace.selection import Selection


def fixable(selection: Selection) -> list[str]:
    """The leading metrics that a fix would change."""
    return [name for name in selection.workspace.task.headline[:2] if name != "perplexity"]


def if_fixed(selection: Selection, name: str, fixed: Mask) -> float | None:
    """`fixed` lies within the selection."""
    metric = selection.definition(name)
    if not fixed.any():
        return selection.metric(name)
    return defined(metric.compute(_totals(selection, metric.statistics, fixed)))


def _totals(selection: Selection, family: str, fixed: Mask) -> Floats:
    outcome, mask = selection.outcome, selection.mask
    if isinstance(outcome, Decisions):
        return Cells(outcome.cells.classes, outcome.gold, np.where(fixed, outcome.gold, outcome.pred)).total(
            mask
        )
    if isinstance(outcome, LabelDecisions):
        sets = LabelSets(outcome.gold, np.where(fixed[:, None], outcome.gold, outcome.pred))
        return (sets if family == "cells" else Sums(set_marks(sets.mistakes(), sets.gold.shape[1]))).total(
            mask
        )
    if isinstance(outcome, Regression):
        return Moments(outcome.gold, np.where(fixed, outcome.gold, outcome.pred)).total(mask)
    assert isinstance(outcome, Generated)
    others, rows = selection.totals(family) - outcome.statistics(family).total(fixed), np.flatnonzero(fixed)
    if family == "grade":
        return others + len(rows)
    texts = outcome.parallel.take(rows)
    closest = [
        texts.references[which][i].as_py() for i, which in enumerate(outcome.parallel.closest[1][rows])
    ]
    perfect = pa.chunked_array([closest], pa.large_string())
    return np.asarray(
        others
        + Parallel(texts.references, perfect, texts.present, texts.tokenizer, texts.encoder)
        .scored(family)
        .sum(axis=0)
    )

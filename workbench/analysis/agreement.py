"""Whether two numbers put the examples in the same order."""

import numpy as np

from workbench.arrays import Floats, defined
from workbench.metrics.regression import Ranks, pearson


def spearman(first: Floats, second: Floats) -> tuple[float | None, int]:
    """Over the examples that have both, and how many those are."""
    both = ~(np.isnan(first) | np.isnan(second))
    return defined(pearson(Ranks(first, second).total(both))), int(both.sum())


def rank_gaps(first: Floats, second: Floats) -> Floats:
    """How far apart each example's two ranks are, from 0 to 1. A number that runs the other way is reversed."""
    import pandas as pd

    missing = np.isnan(first) | np.isnan(second)
    sign = -1 if (spearman(first, second)[0] or 0) < 0 else 1
    ranks = [
        pd.Series(np.where(missing, np.nan, each)).rank(pct=True).to_numpy()
        for each in (first, sign * second)
    ]
    return np.asarray(np.abs(ranks[0] - ranks[1]))

"""Whether two numbers put the examples in the same order."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Floats, defined, ratio
from workbench.core.query.fields import Field, Numbers
from workbench.core.scope import Extension, Scope

if TYPE_CHECKING:
    import pandas as pd

VERSUS = ".vs."


def _ranks(first: Floats, second: Floats) -> "pd.DataFrame":
    """Each number's ranks, among the examples that have both."""
    import pandas as pd

    missing = np.isnan(first) | np.isnan(second)
    return pd.DataFrame(np.where(missing, np.nan, [first, second]).T).rank()


def spearman(first: Floats, second: Floats) -> tuple[float | None, int]:
    """The rank correlation over the examples that have both numbers, and how many those are."""
    ranks = _ranks(first, second).dropna()
    a, b = (ranks - ranks.mean()).to_numpy().T
    return defined(ratio(a @ b, np.sqrt((a @ a) * (b @ b)))), len(ranks)


def rank_gaps(first: Floats, second: Floats) -> Floats:
    """How far apart each example's two ranks are, from 0 to 1. A number that runs the other way is reversed."""
    ranks = _ranks(first, -second if (spearman(first, second)[0] or 0) < 0 else second)
    return np.asarray(np.abs(ranks[0] - ranks[1]) / ranks[0].count())


class RankGaps(Extension):
    """The field `a.vs.b`, for any two numbers."""

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        if name.count(VERSUS) != 1:
            return None
        first, second = map(scope.numbers, name.split(VERSUS))
        return None if first is None or second is None else Numbers(rank_gaps(first, second))

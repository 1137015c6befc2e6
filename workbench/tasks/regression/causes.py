"""Gold values that the model and the most similar texts agree against."""

import numpy as np

from workbench.arrays import Floats, Ints, ratio
from workbench.core.example import Example
from workbench.core.task.diagnosis import LABEL_ERROR, WRONG_LABEL, Explanation
from workbench.core.task.surroundings import Surroundings
from workbench.redaction import Redactor

_NEAREST = 10
_FAR = 6  # times the median gap, which is four standard deviations of a normal one
_CLOSER = 3  # how many times nearer the neighbours lie to the prediction, and to each other, than to gold

WRONG_VALUE = WRONG_LABEL._replace(
    title="Gold value looks wrong",
    reason="The model and the most similar texts agree on a value far from gold.",
)


class WrongValues:
    kind = LABEL_ERROR

    def __init__(self, gold: Floats, pred: Floats, around: Surroundings, values: Floats) -> None:
        """`values` are the gold values of the known examples, NaN where there is none."""
        rows, sample = np.flatnonzero(around.errors), around.sample
        self._expected, spread = _of_neighbours(around, rows, values)
        gaps = np.abs(gold[rows] - self._expected)
        usual = np.abs(gold[sample] - _of_neighbours(around, sample, values)[0])
        usual = usual[np.isfinite(usual)]
        self.fits = (
            (gaps > _FAR * (np.median(usual) if len(usual) else np.inf))
            & (np.abs(gold - pred)[rows] > _FAR * np.median(np.abs(gold - pred)[sample]))
            & (_CLOSER * np.maximum(np.abs(pred[rows] - self._expected), spread) < gaps)
        )

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        return WRONG_VALUE

    def evidence(self, units: Ints, example: Example) -> str:
        return f"similar texts have about {self._expected[units[0]]:.3g}, near the prediction"


def _of_neighbours(around: Surroundings, rows: Ints, values: Floats) -> tuple[Floats, Floats]:
    """The weighted mean of their values, and their mean distance from it. NaN for a text with few neighbours."""
    near = around.of(rows)
    theirs = np.append(values, np.nan)[near.rows[:, :_NEAREST]]
    weights = near.weights[:, :_NEAREST] * np.isfinite(theirs)
    weights *= np.count_nonzero(weights, axis=1, keepdims=True) >= 3
    theirs = np.nan_to_num(theirs, posinf=0, neginf=0)
    mean = ratio((weights * theirs).sum(axis=1), weights.sum(axis=1))
    return mean, ratio((weights * np.abs(theirs - mean[:, None])).sum(axis=1), weights.sum(axis=1))

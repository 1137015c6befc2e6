"""The known texts around a run's errors, and the errors that have none nearby."""

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.display.numbers import percent
from workbench.core.example import Example
from workbench.core.task.diagnosis import GENERAL_CAUSES, UNLIKE_TRAINING, Explanation, Known
from workbench.core.text.neighbours import Neighbours
from workbench.progress import Progress
from workbench.redaction import Redactor

_SAMPLED = 3000
_LEVEL = 0.02
# A text is unlike training if it is further from it than nearly every right answer, and far further than most.
_OF_RIGHT_ANSWERS, _OF_THE_MEDIAN = 0.06, 0.55


def fails_more(wrong: int, size: int, rate: float) -> bool:
    """Whether some examples fail beyond chance, and at twice the odds of this rate. A high rate cannot double."""
    from scipy.special import bdtrc

    is_twice = wrong * (1 - rate) >= 2 * rate * (size - wrong)
    return bool(wrong and is_twice and bdtrc(wrong - 1, size, rate) <= _LEVEL)


class Surroundings:
    """The neighbours of every error, and of a random sample of the run, which shows what is usual."""

    def __init__(self, known: Known, errors: Mask, progress: Progress) -> None:
        self.errors = errors
        self.sample: Ints = np.random.default_rng(0).permutation(len(errors))[:_SAMPLED]
        self._rows = np.union1d(self.sample, np.flatnonzero(errors))
        self._neighbours = known.near(self._rows, progress)

    def of(self, rows: Ints) -> Neighbours:
        return self._neighbours.take(np.searchsorted(self._rows, rows))


class UnlikeTraining:
    kind = UNLIKE_TRAINING

    def __init__(self, around: Surroundings, rows: Ints) -> None:
        """`rows` has the example of each unit."""
        self._nearest = around.of(rows).similarities[:, 0]
        self.fits = np.zeros(len(rows), bool)
        sampled, wrong = around.of(around.sample).similarities[:, 0], around.errors[around.sample]
        if wrong.all():
            return
        self._usual = float(np.median(sampled[~wrong]))
        cutoff = min(np.quantile(sampled[~wrong], _OF_RIGHT_ANSWERS), _OF_THE_MEDIAN * self._usual)
        far = sampled <= cutoff
        if far.any() and not far.all():
            self._rates = float(wrong[far].mean()), float(wrong[~far].mean())
            if fails_more(int(wrong[far].sum()), int(far.sum()), self._rates[1]):
                self.fits = self._nearest <= cutoff

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        inside, outside = map(percent, self._rates)
        reason = (
            f"No training text comes near these. Such texts fail {inside} of the time, and others {outside}."
        )
        return GENERAL_CAUSES[self.kind]._replace(reason=reason)

    def evidence(self, units: Ints, example: Example) -> str:
        nearest = self._nearest[units[0]]
        return f"its nearest training text is {nearest:.2f} alike, where {self._usual:.2f} is usual"

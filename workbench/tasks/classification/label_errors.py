"""Gold labels that both a model and the most similar texts speak against.

The two opinions are pooled into a probability for each class, and a small share of gold labels is taken to be
wrong at random. How far to trust each opinion, and that share, are fitted to the run by maximum likelihood. So the
rule holds for a sharp model as for a timid one, and a weak model accuses few labels.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.display.numbers import percent
from workbench.core.example import Example
from workbench.core.task.capabilities import WrongLabels
from workbench.core.task.diagnosis import LABEL_ERROR, WRONG_LABEL, Explanation, Known
from workbench.core.text.neighbours import Neighbours
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor

_LEAST_CHANCE = 0.75
_LEAST_SAY, _LEAD, _FEWEST_AGREEING = 0.1, 3, 3  # of the neighbours for the model's answer, and over gold
_LEAST_DISSENT = 0.02  # Gold may get this much of their vote, or an even share if that is more.
# A few wrong labels in a large run hardly move the fit, so a clear case needs none.
_CLEAR_SAY, _CLEAR_DISSENT, _CLEAR_ODDS = 0.7, 0.1, 20
_CELLS, _FEWEST_FITTED = 250_000, 400
_MOST_TRAINING_CELLS = 20_000_000
_FOLDS = 3
# The logs of the model's sharpening, the neighbours' weight, the model's blunders and the share of wrong labels.
_START = np.log([1, 1, 0.05, 0.03])
_BOUNDS = np.log([(0.1, 8), (0.05, 3), (1e-4, 0.5), (0.003, 0.08)])


class Opinions(NamedTuple):
    """Of some examples. The first two are (examples, classes)."""

    model: Floats  # log-probabilities, or any scores
    neighbours: Floats  # each class's say
    gold: Ints

    def chances(self, weights: Floats) -> tuple[Floats, Floats]:
        """The chance of each gold label as a right one, and as a wrong one."""
        from scipy.special import softmax

        sharpening, trust, blunders, wrong = np.exp(weights)
        classes = self.model.shape[1]
        pooled = (1 - blunders) * softmax(sharpening * self.model, axis=1) + blunders / classes
        pooled *= (self.neighbours + 0.5 / classes) ** trust
        of_gold = pooled[np.arange(len(pooled)), self.gold] / pooled.sum(axis=1)
        return (1 - wrong) * of_gold, wrong * (1 - of_gold) / (classes - 1)


def _fitted(opinions: Opinions, progress: Progress) -> Floats:
    from scipy.optimize import minimize

    def loss(weights: Floats) -> float:
        progress.step("Weighing labels")
        # The pull towards the start matters only in a run too small to fit.
        return float(np.square(weights - _START).sum() / 4 - np.log(np.add(*opinions.chances(weights))).sum())

    return np.asarray(minimize(loss, _START, method="L-BFGS-B", bounds=_BOUNDS, options={"ftol": 1e-5}).x)


class Doubts:
    """For some examples, whether the model's answer should replace the gold label."""

    def __init__(
        self,
        scores: Callable[[Ints], Floats],
        near: Callable[[Ints], Neighbours],
        labels: Ints,
        gold: Ints,
        classes: int,
    ) -> None:
        """`scores` and `near` take rows, as `gold` does. `labels` are the known examples', with -1 for none."""
        self._scores, self._near, self._gold, self._classes = scores, near, gold, classes
        self._labels = np.append(labels, -1)

    def _opinions(self, rows: Ints) -> Opinions:
        near, says = self._near(rows), np.zeros((len(rows), self._classes + 1))
        np.add.at(says, (np.arange(len(rows))[:, None], self._labels[near.rows]), near.weights)
        return Opinions(self._scores(rows), says[:, :-1], self._gold[rows])

    def says(self, rows: Ints, labels: Ints) -> Floats:
        near = self._near(rows)
        return near.share(self._labels[near.rows] == labels[:, None])

    def chances(self, sample: Ints, rows: Ints, answers: Ints, progress: Progress) -> Floats:
        """The chance that each row's label is wrong; 0 unless the neighbours take the side of its answer."""
        for_answer, for_gold = self.says(rows, answers), self.says(rows, self._gold[rows])
        agreeing = (self._labels[self._near(rows).rows] == answers[:, None]).sum(axis=1)
        least = np.maximum(_LEAST_SAY, _LEAD * for_gold)
        is_against_gold = for_gold <= max(_LEAST_DISSENT, 1 / self._classes)
        backed = np.flatnonzero(is_against_gold & (for_answer >= least) & (agreeing >= _FEWEST_AGREEING))
        chances, step = np.zeros(len(rows)), max(_FEWEST_FITTED, _CELLS // self._classes)
        if len(backed):
            weights = _fitted(self._opinions(sample[:step]), progress)
            for places in np.split(backed, range(step, len(backed), step)):
                opinions, each = self._opinions(rows[places]), np.arange(len(places))
                right, wrong = opinions.chances(weights)
                odds = opinions.model[each, answers[places]] - opinions.model[each, opinions.gold]
                is_clear = (for_answer[places] >= _CLEAR_SAY) & (for_gold[places] <= _CLEAR_DISSENT)
                is_clear &= odds >= np.log(_CLEAR_ODDS)
                chances[places] = np.maximum(wrong / (right + wrong), is_clear * _LEAST_CHANCE)
        return chances


def as_logs(probs: Floats) -> Floats:
    return np.asarray(np.log(np.nan_to_num(probs).clip(0) + 1e-7))


class LabelErrors:
    kind = LABEL_ERROR

    def __init__(
        self, doubts: Doubts, chances: Floats, rows: Ints, sides: tuple[Ints, Ints], is_training: bool
    ) -> None:
        """`sides` are the gold and the predicted label of each unit."""
        self._doubts, self._rows, self._sides = doubts, rows, sides
        self._texts = "training texts" if is_training else "texts in this run"
        self.fits: Mask = chances >= _LEAST_CHANCE

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        return WRONG_LABEL._replace(
            reason=f"The model and the most similar {self._texts} agree against gold."
        )

    def evidence(self, units: Ints, example: Example) -> str:
        gold, pred = (percent(self._doubts.says(self._rows[units], side[units])[0]) for side in self._sides)
        return f"similar {self._texts} vote {pred} for the model's answer, and {gold} for gold"


def wrong_in_training(labels: Ints, classes: int, known: Known, progress: Progress) -> WrongLabels:
    """The run's model has seen these labels, so a linear model that is fitted without each stands in for it."""
    from sklearn.linear_model import SGDClassifier

    if len(labels) * classes > _MOST_TRAINING_CELLS:
        cause = "Training labels were not checked, as rows times classes is past the limit of {most:,}."
        raise WorkbenchError(cause, most=_MOST_TRAINING_CELLS)
    vectors, rng = known.vectors(progress), np.random.default_rng(0)
    usable = rng.permutation(np.flatnonzero(labels >= 0))
    probs = np.zeros((len(labels), classes))
    for fold in range(_FOLDS):
        progress.step("Checking the training labels", fold / _FOLDS)
        held = usable[fold::_FOLDS]
        if len(held) and len(np.unique(labels[rest := np.setdiff1d(usable, held)])) > 1:
            model = SGDClassifier("log_loss", alpha=0.1 / len(rest), max_iter=8, tol=None, random_state=0)
            model.fit(vectors[rest], labels[rest])
            probs[np.ix_(held, model.classes_)] = model.predict_proba(vectors[held])
    # A class with a handful of examples is outvoted wherever they lie.
    is_judged = np.bincount(labels[usable], minlength=classes) >= 10
    usable = usable[is_judged[labels[usable]]]
    answers, sample = probs.argmax(axis=1), usable[:3000]
    rows = np.sort(usable[answers[usable] != labels[usable]])
    asked = np.union1d(sample, rows)
    near = known.near_own(asked, progress)
    doubts = Doubts(
        lambda at: as_logs(probs[at]),
        lambda at: near.take(np.searchsorted(asked, at)),
        labels,
        labels,
        classes,
    )
    chances = doubts.chances(sample, rows, answers[rows], progress)
    best = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= _LEAST_CHANCE)]
    return WrongLabels(rows[best], answers[rows[best]])

"""The regression task."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.metrics.statistics import Statistics
from workbench.core.query.fields import Numbers
from workbench.core.run import Columns, Run
from workbench.core.task.analysis import Analysis, Check, Finding, Request
from workbench.core.task.capabilities import CONFUSIONS, CORRECTIONS
from workbench.core.task.diagnosis import GENERAL_CAUSES, LABEL_ERROR, Cause, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Picked, Score, Scored, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.surroundings import Surroundings, UnlikeTraining
from workbench.core.task.task import STARTER_TAGS, Task, Totals
from workbench.errors import Message, WorkbenchError
from workbench.options import number
from workbench.progress import Progress
from workbench.tasks.regression import recognition
from workbench.tasks.regression.causes import WRONG_VALUE, WrongValues
from workbench.tasks.regression.grid import grid, grid_table
from workbench.tasks.regression.metrics import METRICS, Moments, Ranks

_ALIKE = 0.25
_LARGEST = 1e60  # whose fourth power is still a float


class Residuals(Scored):
    headline = ("mae", "rmse", "r2", "pearson")
    order = "largest residuals first"

    def __init__(self, task: "Regression", settings: Settings) -> None:
        gold, pred, mae = task.gold, task.pred, task.mae
        self.settings, self.gold, self.pred = settings, gold, pred
        self.metric_names = task.metrics_of(["moments", "ranks"])
        self._scores = {"gold": gold, "pred": pred, "residual": pred - gold}
        self._sizes: Floats = np.abs(self._scores["residual"])
        # Residuals that are all the same differ from their mean only by rounding.
        self.errors = self._sizes > mae * (1 + 1e-12)
        numbers = self._scores | {"abs_residual": self._sizes}
        self.fields = {name: partial(Numbers, values) for name, values in numbers.items()}

    @property
    def usual_metrics(self) -> Sequence[str]:
        return [name for name in self.metric_names if name != "mse"]  # RMSE says the same.

    def statistics(self, family: str) -> Statistics:
        return (Ranks if family == "ranks" else Moments)(self.gold, self.pred)

    def same_answer(self, other: Self) -> Mask:
        return np.asarray(np.round(other.pred - self.pred, 12) == 0)

    def errs_alike(self, other: Self) -> Mask:
        """The two predictions are far nearer to each other than to gold."""
        return np.asarray(np.abs(other.pred - self.pred) <= _ALIKE * np.minimum(self._sizes, other._sizes))

    def severity(self, rows: Ints) -> Floats:
        return np.asarray(self._sizes[rows])

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats]:
        return {name: values[rows] for name, values in self._scores.items()}


def _doubts(request: Request[Residuals]) -> Iterator[Finding]:
    subset, scored = request.subset, request.scored
    if (r2 := subset.metric("r2")) is not None and r2 <= 0:
        message = Message("Always answering the mean of gold does at least as well: R² is {r2:z.2f}.", r2=r2)
        yield Finding("under-baseline", 0.9, message, "is:error")
    residuals = (scored.pred - scored.gold)[subset.rows]
    bias = float(subset.summed(residuals, subset.rows)) / (subset.weight or 1)
    if subset.n >= FEW_EXAMPLES and abs(bias) > residuals.std() * max(0.2, 3 / np.sqrt(subset.n)):
        text = "The predictions run {way}, by {size:.3g} on average."
        message = Message(text, way="high" if bias > 0 else "low", size=abs(bias))
        yield Finding("bias", 0.5, message, "residual>0" if bias > 0 else "residual<0")


class Regression(Task):
    reads = "quantities"
    metrics = METRICS
    error_when_example = " 'abs_residual>X'"
    starter_tags = {
        "wrong-gold": STARTER_TAGS["wrong-gold"],
        "extreme": "Gold lies at an end of the range, and the model hedged.",
    } | STARTER_TAGS
    causes = {LABEL_ERROR: WRONG_VALUE, **GENERAL_CAUSES}
    baseline_meanings = {"mean": "always answers the mean of gold"}
    scores = {
        **dict.fromkeys(("gold", "pred", "residual"), Score(shown_as="measure")),
        "abs_residual": Score(higher_is_better=False, cutoff=np.mean),
    }
    usual_scores = ("grade", "abs_residual")
    listed_scores = ("gold", "pred", "residual")
    margins = {"abs_residual": 0.0}
    checks = (Check(_doubts, metric="r2"),)

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        return recognition.interpreted(columns, given)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        return recognition.evidence(columns, given)

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run)
        self.gold, self.pred = _quantities(run.columns["gold"]), _quantities(run.columns["pred"])
        if run.corrections:
            self.gold = self.gold.copy()
            self.gold[list(run.corrections)] = [float(each) for each in run.corrections.values()]
        self.mae: float = (
            beside.mae if beside else float(np.average(np.abs(self.pred - self.gold), weights=self.weights))
        )
        if not run.options.error_when:
            run.notices.guess(
                "An error is a residual over the MAE, {mae:.3g} (--error-when if not).", mae=self.mae
            )
        binned = partial(grid, self.gold, self.pred)
        self.analyses = [
            Analysis("predicted against gold", binned, grid_table, "matrix", key="grid", whole=True)
        ]
        self.offer(CONFUSIONS, self.analyses)
        self.offer(CORRECTIONS, _stored_correction)

    def score(self, settings: Settings) -> Residuals:
        return Residuals(self, settings)

    def if_fixed(self, subset: Subset[Residuals], family: str, fixed: Mask) -> Floats:
        return self.total(Moments(self.gold, np.where(fixed, self.gold, self.pred)), subset.mask)

    def causes_of(
        self, scored: Residuals, errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        if not self.texts:
            return (), [
                "With texts and --train FILE, wrong gold values and unusual inputs would be found too."
            ]
        notes = ["--train FILE would find unusual inputs, and check gold values better."]
        if known is None:
            return (), notes
        around, train = Surroundings(known, errors, progress), self.run.train
        if train is None or not known.is_training:
            return [WrongValues(self.gold, self.pred, around, self.gold)], notes
        unlike = UnlikeTraining(around, np.flatnonzero(errors))
        if "gold" not in train or (values := train["gold"].numbers_if_any()) is None:
            return [unlike], ["The training data has no gold values, so wrong ones were not looked for."]
        return [unlike, WrongValues(self.gold, self.pred, around, values)], ()

    def baselines(
        self, subset: Subset[Residuals], families: set[str], progress: Progress
    ) -> dict[str, Totals]:
        mean = subset.summed(self.gold[subset.rows], subset.rows) / (subset.weight or 1)
        return {
            "mean": {"moments": self.total(Moments(self.gold, np.full(len(self.gold), mean)), subset.mask)}
        }

    def meaningless(self, subset: Subset[Residuals], picked: Picked) -> Collection[str]:
        """The size of the misses still describes them. How well they follow gold does not."""
        return ("r2", "pearson", "spearman") if picked.by_outcome else ()

    def same_gold(self, other: Self) -> Mask:
        return np.isclose(self.gold, other.gold, rtol=1e-6, atol=0)


def _stored_correction(typed: str) -> str:
    try:
        return repr(number(typed))
    except ValueError:
        raise WorkbenchError("Gold is a number in this run, and {typed} is not.", typed=typed) from None


def _quantities(column: Column) -> Floats:
    values = column.numbers()
    if (unfit := ~(np.abs(values) < _LARGEST)).any():
        raise column.fault(
            int(unfit.argmax()),
            "Column {column} has no finite number, in {count:,} row(s).",
            "Fill in or remove those rows.",
            count=int(unfit.sum()),
        )
    return values

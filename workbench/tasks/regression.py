"""A number an example."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.errors import WorkbenchError
from workbench.metrics import regression
from workbench.metrics.statistics import Statistics
from workbench.query.fields import Field, Numbers
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.protocol import Rule

_LARGEST = 1e60  # whose fourth power is still a float


class Regression:
    """It has no decision rule, so it is its own outcome."""

    headline = ("mae", "rmse", "r2", "pearson")
    metric_names = tuple(metric.name for metric in regression.METRICS)
    order = "largest residuals first"
    rule = Rule()

    def __init__(self, run: Run) -> None:
        if run.options.threshold:
            raise WorkbenchError(
                "--threshold is for classifiers.",
                "To say what counts as an error, use --error-when 'abs_residual>X'.",
            )
        self.texts: Mapping[str, Column] = {"text": run.columns["text"]} if "text" in run.columns else {}
        self.gold, self.pred = _quantities(run.columns["gold"]), _quantities(run.columns["pred"])
        if run.corrections:
            self.gold = self.gold.copy()
            self.gold[list(run.corrections)] = [float(each) for each in run.corrections.values()]
        residuals = self.pred - self.gold
        self._sizes = np.abs(residuals)
        self.cut_at(float(self._sizes.mean()))
        if not run.options.error_when:
            run.notices.guess(
                "An error is a residual over the MAE, {mae:.3g} (--error-when if not).", mae=self.mae
            )
        self._scores = {"gold": self.gold, "pred": self.pred, "residual": residuals}
        self.fields: Mapping[str, Callable[[], Field]] = {
            name: partial(Numbers, values)
            for name, values in (self._scores | {"abs_residual": self._sizes}).items()
        }

    def cut_at(self, mae: float) -> None:
        self.mae = mae
        # Residuals that are all the same differ from their mean only by rounding.
        self.errors: Mask = self._sizes > mae * (1 + 1e-12)

    def apply(self, rule: Rule) -> "Regression":
        return self

    def signature(self, rule: Rule) -> Mapping[str, str]:
        return {}

    def statistics(self, family: str) -> Statistics:
        return (regression.Ranks if family == "ranks" else regression.Moments)(self.gold, self.pred)

    def severity(self, rows: Ints) -> Floats:
        return np.asarray(self._sizes[rows])

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        return {}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats]:
        return {name: values[rows] for name, values in self._scores.items()}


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

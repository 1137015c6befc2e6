"""The four charts of a threshold."""

import numpy as np
from rich.text import Text

from workbench.arrays import defined, ratio
from workbench.core.display import palette
from workbench.core.display.charts import MARGIN, Axes, Chart, Series, histograms, plot
from workbench.core.display.numbers import amount, metric_value, share
from workbench.core.metrics import hard_labels
from workbench.tasks.labels.curves import Curves, Point


def _written(value: float | None) -> str:
    return metric_value("", None if value is None else defined(value))


def _curve(title: str, series: Series, axes: Axes, at: tuple[float | None, float], footnote: str) -> Chart:
    return Chart(title, lambda width, height: plot([series], axes, width, height, [at]), f"● {footnote}")


def _scores(curves: Curves, point: Point, names: tuple[str, str], title: str) -> Chart:
    def draw(width: int, height: int) -> list[Text]:
        counts = curves.histograms(max(2, width - MARGIN))
        parts = list(zip(names, counts, (palette.GOOD, palette.BAD), strict=True))
        return histograms(parts, Axes("score", curves.span), height, *(point.band or [point.threshold]))

    positives = curves.sweep.hits[-1]
    return Chart(title, draw, f"{amount(positives)} {names[0]}, {amount(curves.size - positives)} {names[1]}")


def of_class(curves: Curves, point: Point, beta: float, cost: float | None) -> list[Chart]:
    """With a `cost`, the last chart is of cost, and otherwise of F-beta."""
    margins = curves.margins(curves.steps)
    recall, false_rate = hard_labels.recall(margins), curves.sweep.false_positive_rate[curves.steps]
    if cost is not None and curves.costs is not None:
        name, values, now = "cost", curves.costs, cost
    else:
        values = hard_labels.fbeta(curves.margins(curves.sweep.step_at(curves.grid)), beta)
        name, now = "F1" if beta == 1 else f"Fβ={beta:g}", point.fbeta
    known = np.nan_to_num(values)
    best = int(known.argmin() if name == "cost" else known.argmax())
    # The dear end of a cost curve would flatten the part that matters.
    top = (float(min(known.max(), 3 * max(known.min(), now))) or 1) if name == "cost" else 1
    ap, auc = _written(curves.average_precision), _written(curves.auc)
    # The Metrics view averages over classes, so these must say what they are of.
    whose = "" if curves.task.is_binary and curves.label == curves.task.positive else "this class's "
    whose = "pooled " if curves.label is None else whose
    precision, roc = Series(recall, hard_labels.precision(margins)), Series(false_rate, recall)
    on_precision, on_roc = (point.recall, point.precision), (point.false_positive_rate, point.recall)
    precision_note = f"precision {share(point.precision)}, recall {share(point.recall)}"
    roc_note = f"false positive rate {_written(point.false_positive_rate)}"
    best_note = f"{_written(now)}, best {known[best]:.3f} near {curves.grid[best]:z.2f}"
    by_threshold = Axes("threshold", curves.span, (0, top))
    return [
        _curve(f"precision · {whose}AP {ap}", precision, Axes("recall"), on_precision, precision_note),
        _curve(f"ROC: recall · {whose}AUC {auc}", roc, Axes("false positive rate"), on_roc, roc_note),
        _scores(curves, point, ("pos", "neg"), "scores by gold"),
        _curve(name, Series(curves.grid, values), by_threshold, (point.threshold, now), best_note),
    ]


def of_floor(curves: Curves, point: Point) -> list[Chart]:
    along, by_floor = curves.margins(curves.steps), curves.margins(curves.sweep.step_at(curves.grid))
    accuracy = hard_labels.precision(along)
    y_span = min(0.9, np.floor(10 * np.nan_to_num(accuracy[-1]) - 0.01).clip(0) / 10), 1
    floor = curves.span[0] if point.threshold is None else point.threshold
    tradeoff = Series(ratio(along.predicted, curves.size), accuracy)
    coverage = Series(curves.grid, ratio(by_floor.predicted, curves.size))
    answers = Series(curves.grid, hard_labels.precision(by_floor))
    title, covered, right = "accuracy of answers", point.coverage, point.precision
    tradeoff_note = f"{_written(right)} at coverage {share(covered)}"
    return [
        _curve(title, tradeoff, Axes("coverage", y_span=y_span), (covered, right), tradeoff_note),
        _curve("coverage", coverage, Axes("floor", curves.span), (floor, covered), _written(covered)),
        _scores(curves, point, ("✓", "✗"), "top confidence, right and wrong"),
        _curve(title, answers, Axes("floor", curves.span, y_span), (floor, right), _written(right)),
    ]

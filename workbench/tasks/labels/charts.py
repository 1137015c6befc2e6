"""The four charts of a threshold."""

import numpy as np
from rich.text import Text

from workbench.arrays import defined, ratio
from workbench.core.display import palette
from workbench.core.display.charts import MARGIN, Axes, Chart, Series, histograms, plot
from workbench.core.display.numbers import metric_value, share
from workbench.core.metrics import hard_labels
from workbench.tasks.labels.curves import Curves, Point


def _curve(
    title: str, series: Series, axes: Axes, at: tuple[float | None, float | None], footnote: str
) -> Chart:
    return Chart(title, lambda width, height: plot([series], axes, width, height, [at]), footnote)


def _scores(curves: Curves, point: Point, names: tuple[str, str], title: str) -> Chart:
    def draw(width: int, height: int) -> list[Text]:
        counts = curves.histograms(max(2, width - MARGIN))
        parts = list(zip(names, counts, (palette.GOOD, palette.BAD), strict=True))
        return histograms(parts, Axes("score", curves.span), height, point.threshold)

    positives = int(curves.sweep.hits[-1])
    return Chart(title, draw, f"{positives:,} {names[0]}, {curves.size - positives:,} {names[1]}")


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
    top = float(min(known.max(), 3 * max(known.min(), now))) or 1 if name == "cost" else 1
    return [
        _curve(
            f"precision · AP {metric_value('', curves.average_precision)}",
            Series(recall, hard_labels.precision(margins)),
            Axes("recall"),
            (point.recall, point.precision),
            f"● precision {share(point.precision)}, recall {share(point.recall)}",
        ),
        _curve(
            f"ROC: recall · AUC {metric_value('', curves.auc)}",
            Series(false_rate, recall),
            Axes("false positive rate"),
            (point.false_positive_rate, point.recall),
            f"● false positive rate {metric_value('', defined(point.false_positive_rate))}",
        ),
        _scores(curves, point, ("pos", "neg"), "scores by gold"),
        _curve(
            name,
            Series(curves.grid, values),
            Axes("threshold", curves.span, (0, top)),
            (point.threshold, now),
            f"● {metric_value('', defined(now))}, best {known[best]:.3f} near {curves.grid[best]:.2f}",
        ),
    ]


def of_floor(curves: Curves, point: Point) -> list[Chart]:
    along, by_floor = curves.margins(curves.steps), curves.margins(curves.sweep.step_at(curves.grid))
    accuracy = hard_labels.precision(along)
    y_span = min(0.9, np.floor(10 * np.nan_to_num(accuracy[-1]) - 0.01).clip(0) / 10), 1
    floor = curves.span[0] if point.threshold is None else point.threshold
    return [
        _curve(
            "accuracy of answers",
            Series(ratio(along.predicted, curves.size), accuracy),
            Axes("coverage", y_span=y_span),
            (point.coverage, point.precision),
            f"● {metric_value('', defined(point.precision))} at coverage {share(point.coverage)}",
        ),
        _curve(
            "coverage",
            Series(curves.grid, ratio(by_floor.predicted, curves.size)),
            Axes("floor", curves.span),
            (floor, point.coverage),
            f"● {metric_value('', defined(point.coverage))}",
        ),
        _scores(curves, point, ("✓", "✗"), "top confidence, right and wrong"),
        _curve(
            "accuracy of answers",
            Series(curves.grid, hard_labels.precision(by_floor)),
            Axes("floor", curves.span, y_span),
            (floor, point.precision),
            f"● {metric_value('', defined(point.precision))}",
        ),
    ]

"""Every metric, by name."""

from dataclasses import replace
from functools import partial

from workbench.errors import WorkbenchError, nearest
from workbench.metrics import (
    bertscore,
    bleu,
    calibration,
    chrf,
    cider,
    costs,
    edits,
    hard_labels,
    label_sets,
    marks,
    meteor,
    perplexity,
    probability,
    ranking,
    regression,
    rouge,
)
from workbench.metrics.metric import Metric


class _Registry(dict[str, Metric]):
    """There is a top-k accuracy for every k."""

    def __missing__(self, name: str) -> Metric:
        if (k := probability.top_k_in(name)) is None:
            raise WorkbenchError("There is no metric {name}.", "{hint}", name=name, hint=nearest(name, self))
        return probability.top_k(k)


_OF_CLASSIFIERS = (hard_labels, costs, probability, ranking, calibration, label_sets, regression)
_OF_GENERATORS = (marks, edits, bleu, chrf, rouge, meteor, cider, bertscore, perplexity)
METRICS: dict[str, Metric] = _Registry(
    {metric.name: metric for family in (*_OF_CLASSIFIERS, *_OF_GENERATORS) for metric in family.METRICS}
)


def definition(name: str, task: str = "", beta: float = 1.0) -> Metric:
    metric = label_sets.ACCURACY if (task, name) == ("multilabel", "accuracy") else METRICS[name]
    if metric.takes_beta:
        title = metric.title.replace("F-beta", f"Fβ={beta:g}")
        return replace(metric, title=title, compute=partial(metric.compute, beta=beta))
    return metric

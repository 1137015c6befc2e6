"""Every metric, by name."""

from workbench.metrics import (
    bertscore,
    bleu,
    chrf,
    cider,
    edits,
    hard_labels,
    marks,
    meteor,
    perplexity,
    rouge,
)
from workbench.metrics.metric import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric
    for family in (hard_labels, marks, edits, bleu, chrf, rouge, meteor, cider, bertscore, perplexity)
    for metric in family.METRICS
}

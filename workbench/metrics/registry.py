"""Every metric, by name."""

from workbench.metrics import bleu, chrf, edits, hard_labels, marks, perplexity
from workbench.metrics.metric import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric
    for family in (hard_labels, marks, edits, bleu, chrf, perplexity)
    for metric in family.METRICS
}

"""Every metric, by name."""

from workbench.metrics import bleu, edits, hard_labels
from workbench.metrics.metric import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric for family in (hard_labels, edits, bleu) for metric in family.METRICS
}

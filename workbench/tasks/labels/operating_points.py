"""What one rule does to some examples, in counts."""

from workbench.arrays import as_amount, defined, ratio
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.core.task.analysis import Values
from workbench.core.task.subset import Subset
from workbench.tasks.labels.labelled import LabelScored, margins_of


def counts_at(subset: Subset[LabelScored], label: int | None) -> Values:
    """Of one class, or else of the confidence floor, or of all labels pooled."""
    scored, task = subset.scored, subset.scored.task
    cost = {"cost": defined(ratio(*subset.totals("costs")))} if scored.has_costs else {}
    if label is None and task.has_floor:
        right, answered, size = subset.totals("answered")
        counts = {"referred": size - answered, "right": right, "wrong": answered - right}
        return _amounts(counts) | {"covered_accuracy": defined(ratio(right, answered))} | cost
    margins = margins_of(subset)
    hits, gold, predicted = here = (
        margins.pooled() if label is None else Margins(*(each[label] for each in margins))
    )
    counts = {"flagged": predicted, "false_positives": predicted - hits, "misses": gold - hits}
    if scored.settings.band:
        right, answered, size = subset.totals("answered")
        # Those that a person sees are not missed.
        counts |= {"misses": answered - right - (predicted - hits), "referred": size - answered}
    scores = {each.__name__: defined(each(here)) for each in (hard_labels.precision, hard_labels.recall)}
    if scored.settings.band:
        del scores["recall"]  # It would count the positives in review as missed.
    return _amounts(counts) | scores | cost


def _amounts(counts: dict[str, float]) -> Values:
    """Differences between sums of weights leave a remainder."""
    largest = max(counts.values())
    return {name: as_amount(each if each > 1e-12 * largest else 0) for name, each in counts.items()}

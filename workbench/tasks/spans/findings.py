"""What a tagger's scores would not tell by themselves."""

from collections.abc import Iterator

import numpy as np

from workbench.core.metrics.hard_labels import Margins
from workbench.core.query.links import any_of
from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.tasks.spans.schemes import END
from workbench.tasks.spans.tagger import SpanDecisions

_MOST_NAMED = 40


def absent_types(request: Request[SpanDecisions]) -> Iterator[Finding]:
    margins, task = Margins.of(request.subset.counts("cells")), request.scored.task
    unit = "token" if task.is_by_token else "span"
    for kind, field, has, lacks, text in (
        (
            "never-predicted",
            "gold",
            margins.gold,
            margins.predicted,
            f"Never predicted, though gold has {{count:,}} {unit}(s): {{types}}.",
        ),
        (
            "never-gold",
            "pred",
            margins.predicted,
            margins.gold,
            "Never in gold, though predicted {count:,} time(s): {types}.",
        ),
    ):
        if len(found := np.flatnonzero((has > 0) & (lacks == 0))):
            types, count = [task.labels[at] for at in found], int(has[found].sum())
            # A common type that one side lacks is more likely another name than a weak model.
            weight = 0.75 if 10 * count >= has.sum() else 0.4
            yield Finding(
                kind,
                weight,
                Message(text, count=count, types=types),
                any_of(field, types[:_MOST_NAMED], request.redactor),
            )


def ill_formed(request: Request[SpanDecisions]) -> Iterator[Finding]:
    task = request.scored.task
    if task.options.scheme is None:
        is_stray = task.is_stray & request.scored.outcomes.pred_in(request.subset.mask)
        if count := int(is_stray.sum()):
            text = (
                "{count:,} predicted span(s) (opens|open) with a stray I- tag, and gold agrees with {right:,}. "
                "conlleval counts such spans, and --scheme {scheme} drops them."
            )
            scheme = "bioes" if (task.tagged.tags["gold"].prefixes >= END).any() else "iob2"
            right = int((is_stray & task.corpus.overlaps.is_right).sum())
            yield Finding(
                "ill-formed", 0.45, Message(text, count=count, right=right, scheme=scheme), "is:ill-formed"
            )

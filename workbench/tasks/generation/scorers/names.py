"""The names that a score of the user's may have."""

import re
from collections.abc import Sequence

from workbench.core import column_names, review_names
from workbench.core.metrics.hard_labels import CLASS_CARDS
from workbench.core.metrics.metric import METRICS
from workbench.core.query.syntax import KEYWORDS
from workbench.errors import WorkbenchError
from workbench.tasks.generation.task import Generation

# The fields and keys that the features add to a run. They are made after its task, which cannot ask for them.
_OF_FEATURES = (
    *(
        "length",
        "is",
        "is_error",
        "b",
        "delta",
        "meta",
        "change",
        "cause",
        "error_cause",
        "cluster",
        "clipscore",
    ),
    *(
        "slice",
        "tagged_by",
        "disputed",
        "passed",
        "queue",
        "leak",
        "leak_similarity",
        "unseen",
        "nearest",
        "neighbour",
        "training",
    ),
    *("alignment", "surprisal", "margin", "severity", "penalty", "runs_wrong"),
)


def check_names(names: Sequence[str], task: Generation) -> None:
    """A column of the file needs no refusal, since it gives way and becomes `meta.NAME`."""
    if not names:
        return
    scored = task.score(task.settings)
    taken = {*scored.fields, *scored.spare_fields, *task.texts, *CLASS_CARDS, *KEYWORDS, *_OF_FEATURES}
    taken |= {*column_names.USUAL, *column_names.ALIASES, *review_names.NAMES}
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            remedy = "Start with a lower-case letter, and go on with those, digits and underscores."
            raise WorkbenchError("A score cannot be called {name}.", remedy, name=name)
        if name in taken or METRICS.find(name):
            remedy = "Give the score another name, such as my_{name}."
            raise WorkbenchError("There is already a metric or a field {name}.", remedy, name=name)
        taken.add(name)

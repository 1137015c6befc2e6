"""Kinds of error that are worth looking for first."""

from workbench.review.store import DESCRIPTION
from workbench.workspace.workspace import Workspace

_OF_LABELS = {
    "wrong-gold": "The prediction is right, or at least gold is wrong.",
    "ambiguous": "A careful reader could give either answer.",
    "needs-context": "The input alone does not hold the answer.",
    "misleading-cue": "A word or feature that usually means something else.",
    "negation": "A negation or contrast turns the meaning round.",
    "rare-wording": "Slang, typos, another language or an unusual phrasing.",
    "bad-input": "The input is empty, cut off or garbled.",
}
STARTERS = {
    "classification": _OF_LABELS,
    "multilabel": _OF_LABELS | {"near-label": "A closely related label came in place of the right one."},
    "regression": {
        "wrong-gold": _OF_LABELS["wrong-gold"],
        "extreme": "Gold lies at an end of the range, and the model hedged.",
        "misleading-cue": _OF_LABELS["misleading-cue"],
        "bad-input": _OF_LABELS["bad-input"],
    },
    "generation": {
        "acceptable": "It differs from the reference, and is still right.",
        "wrong-reference": "The reference is at fault.",
        "omission": "Something that matters is left out.",
        "invention": "It says something that the input does not.",
        "wrong-meaning": "A word or phrase changes the sense.",
        "name-or-number": "A name, term or figure is wrong.",
        "disfluent": "The grammar or word order is broken, or it repeats itself.",
        "formatting": "Only case, punctuation, spacing or the answer's format differs.",
    },
}


def add_starters(workspace: Workspace) -> int:
    """Returns how many were not there already."""
    annotations = workspace.annotations
    fresh = {
        tag: about for tag, about in STARTERS[workspace.run.task].items() if tag not in annotations.tagged
    }
    annotations.save(DESCRIPTION, fresh)
    return len(fresh)

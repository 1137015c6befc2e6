"""What a filter picks its examples by, which says what can still be measured on them."""

from workbench.arrays import Mask
from workbench.core import query
from workbench.core.scope import Scope
from workbench.core.task.scored import Picked

_OF_OUTCOME = {
    "error",
    "correct",
    "fixed",
    "broken",
    "both-wrong",
    "both-right",
    "better",
    "worse",
    "suspect",
}
_OF_REVIEW = {"tag", "note", "queue", "verdict", "tagged", "reviewed"}
_OF_ONE_SIDE = {"gold", "pred", "confidence", "top_prob", "score", "margin", "perplexity"}


def picked_by(text: str, scope: Scope, mask: Mask | None) -> Picked:
    written, states = query.names_in(query.parse(text))
    names = {scope.resolve(name) or name for name in written}
    fields = {name.removeprefix("b.").removeprefix("delta.").split(".")[0] for name in names}
    scored = scope.scored
    # The task's other fields, such as a loss or an edit, set the answer against gold.
    judging = {*scored.fields, *scored.spare_fields, "error_cause", "cause"} - _OF_ONE_SIDE
    judging -= scope.file_fields
    is_only_errors = mask is not None and bool(scope.errors[mask].all())
    by_outcome = bool(
        states & _OF_OUTCOME
        or fields & judging
        or {"gold", "pred"} <= names
        or (is_only_errors and (states | names) & _OF_REVIEW)
    )
    return Picked(frozenset(names), by_outcome)

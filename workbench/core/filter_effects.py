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
    "always-wrong",
    "same-mistake",
}
_OF_ERRORS = {"cause", "error_cause", "runs_wrong"}
_OF_REVIEW = {"tag", "note", "queue", "verdict", "severity", "penalty", "tagged", "reviewed"}
# The task's other fields, such as a loss or an edit, set the answer against gold.
_OF_ANSWER = {"pred", "hypothesis", "confidence", "top_prob", "score", "margin", "perplexity"}


def picked_by(text: str, scope: Scope, mask: Mask) -> Picked:
    written, states = query.names_in(query.parse(text))
    names = {scope.resolve(name) or name for name in written}
    fields = {name.removeprefix("b.").removeprefix("delta.").split(".")[0] for name in names}
    scored = scope.scored
    own = {*scored.fields, *scored.spare_fields, *_OF_ERRORS} - scope.file_fields - {"gold"}
    flags = states & set(scored.states(None))
    by_answer = bool(flags or fields & {*own, *scored.class_fields, "hypothesis"})
    is_cell = {"gold", "pred"} <= names
    by_outcome = bool(
        states & _OF_OUTCOME
        or fields & (own - _OF_ANSWER - set(scored.answer_fields))
        # Some filters pick the outcome in a roundabout way, as a cell of the matrix or a tag does.
        or ((is_cell or flags or (states | names) & _OF_REVIEW) and scope.errors[mask].all())
        or (is_cell and not scope.errors[mask].any())
    )
    return Picked(frozenset(names), by_answer or by_outcome, by_outcome)

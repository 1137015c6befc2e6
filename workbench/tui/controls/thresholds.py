"""Moving the threshold: a binary run's, one class's own, or the confidence floor."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.errors import WorkbenchError
from workbench.options import number
from workbench.present import palette
from workbench.present.lines import shortened
from workbench.privacy import Cleared, own
from workbench.query.completion import matching
from workbench.tasks.classification import Classification
from workbench.tasks.classification.deciding import DEFAULT_THRESHOLD
from workbench.tasks.protocol import Rule
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.prompt import Question

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_STEPS = {"lower": -0.01, "raise": 0.01, "lower-more": -0.1, "raise-more": 0.1}


def handlers(desk: "Desk") -> Handlers:
    task = desk.session.workspace.task
    if not isinstance(task, Classification):
        return {}
    return {
        **{name: partial(_step, desk, task, step) for name, step in _STEPS.items()},
        "threshold": partial(_ask, desk, task),
        "threshold-class": partial(_choose_class, desk, task),
        "threshold-reset": lambda: _use(desk, desk.session.start.rule),
    }


def _target(session: Session, task: Classification) -> int | None:
    """The class whose threshold moves, or None for the binary threshold or the floor."""
    if not task.is_binary:
        return session.threshold_class
    # While neither of two classes is known to be positive, the threshold is shown as the second one's own.
    return next(
        (label for label, _ in session.wanted.rule.per_class), 1 if task.outputs.positive is None else None
    )


def _value(task: Classification, rule: Rule, label: int | None) -> float | None:
    return task.binary_threshold(rule) if task.is_binary and label is None else rule.of(label)


def _use(desk: "Desk", rule: Rule) -> None:
    desk.go(replace(desk.session.wanted, rule=rule))


def _step(desk: "Desk", task: Classification, step: float) -> None:
    rule, label = desk.session.wanted.rule, _target(desk.session, task)
    is_floor = label is None and not task.is_binary
    current = _value(task, rule, label)
    # Rounded, or seven steps of 0.1 would land just above a score of 0.7.
    value = round(((0.0 if is_floor else DEFAULT_THRESHOLD) if current is None else current) + step, 12)
    if task.outputs.are_probabilities:
        value = min(1.0, max(0.0, value))
    moved = task.with_threshold(rule, label, value)
    _use(desk, moved.with_threshold(None, None) if is_floor and value == 0 else moved)


def _ask(desk: "Desk", task: Classification) -> None:
    session = desk.session
    task.with_threshold(Rule(), _target(session, task), 0)  # Refuses now if the run has no scores.
    labels = [session.workspace.door.name(label) for label in task.labels]

    def apply(typed: str) -> None:
        name, _, written = (part.strip() for part in typed.rpartition("="))
        if not typed.strip():
            return
        try:
            value = number(written)
        except ValueError:
            raise WorkbenchError(
                "A threshold is a number, such as 0.7, or LABEL=0.7 for one class."
            ) from None
        rule = session.wanted.rule
        rule = (
            task.with_thresholds(rule, [(name, value)])
            if name
            else task.with_threshold(rule, _target(session, task), value)
        )
        if name and not task.is_binary:
            session.threshold_class = task.find(name)
        _use(desk, rule)

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        return 0, [own(f"{label}=") for label in matching(typed, labels)] if typed[:1].isalpha() else []

    hint = own(f"A number for the {_name(session, task)}, or LABEL=X for one class's own threshold.")
    desk.foot.ask(Question(own("threshold"), apply, hint, complete=complete))


def _choose_class(desk: "Desk", task: Classification) -> None:
    session, label = desk.session, desk.view.current_class()
    if task.is_binary:
        raise WorkbenchError("Two classes have one threshold between them. Move it with [ and ].")
    task.with_threshold(Rule(), 0, 0)
    session.threshold_class = None if label in (session.threshold_class, len(task.labels)) else label
    desk.foot.say(own(f"[ and ] now move the {_name(session, task)}."))


def _name(session: Session, task: Classification) -> Cleared:
    label = _target(session, task)
    label = task.outputs.positive if task.is_binary and label is None else label
    if label is None:
        return own("confidence floor")
    return own(f"threshold for {shortened(session.workspace.door.name(task.labels[label]), 22)}")


def threshold_status(session: Session) -> Text:
    """The threshold that the keys move, and where it started."""
    task = session.workspace.task
    if not isinstance(task, Classification) or not task.has_scores:
        return Text()
    rule, label = session.selection.state.rule, _target(session, task)
    unset = "off" if not task.is_binary else "unset"
    now, start = (_value(task, each, label) for each in (rule, session.start.rule))
    written = [
        unset if value is None else f"{value:.2f}" if round(value, 2) == value else f"{value:.6g}"
        for value in (now, start)
    ]
    others = 0 if task.is_binary else len(rule.per_class) + (rule.threshold is not None) - (now is not None)
    return Text.assemble(
        (f"{_name(session, task)} ", palette.QUIET),
        (written[0], palette.STRONG if now == start else palette.WARNING + palette.STRONG),
        ("" if now == start else f" (was {written[1]})", palette.QUIET),
        (f" +{others} more" if others else "", palette.WARNING),
    )

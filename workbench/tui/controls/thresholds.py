"""Moving the threshold: a binary run's, one class's own, or the confidence floor."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.errors import WorkbenchError
from workbench.options import number
from workbench.present import palette
from workbench.present.lines import shortened
from workbench.privacy import Cleared, one_line, own
from workbench.query.completion import matching
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import DEFAULT_THRESHOLD, Labelled
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.prompt import Question

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

STEPS = {"lower": -0.01, "raise": 0.01, "lower-more": -0.1, "raise-more": 0.1}


def handlers(desk: "Desk") -> Handlers:
    task = desk.session.workspace.task
    if not isinstance(task, Labelled):
        return {}
    return {
        **{name: partial(step, desk, size) for name, size in STEPS.items()},
        "threshold": partial(_ask, desk, task),
        "threshold-class": partial(_choose_class, desk, task),
        "threshold-reset": lambda: desk.use(desk.session.wanted.rule.deciding_as(desk.session.start.rule)),
        **({"flipped": partial(desk.open, "is:flipped")} if task.has_scores else {}),
    }


def _task(session: Session) -> Labelled:
    task = session.workspace.task
    assert isinstance(task, Labelled)
    return task


def class_moved(session: Session) -> int | None:
    """The class whose threshold the keys move. None is the confidence floor, or all labels at once."""
    task = session.workspace.task
    if not (isinstance(task, Classification) and task.is_binary) or session.threshold_class is not None:
        return session.threshold_class
    # While neither of two classes is known to be positive, the threshold is shown as the second one's own.
    positive = task.outputs.positive
    return next((label for label, _ in session.wanted.rule.per_class), 1 if positive is None else positive)


def step(desk: "Desk", size: float) -> None:
    task, rule, label = _task(desk.session), desk.session.wanted.rule, class_moved(desk.session)
    is_floor = label is None and isinstance(task, Classification)
    current = task.threshold_of(rule, label)
    # Rounded, or seven steps of 0.1 would land just above a score of 0.7.
    value = round(((0.0 if is_floor else DEFAULT_THRESHOLD) if current is None else current) + size, 12)
    if task.are_probabilities:
        value = min(1.0, max(0.0, value))
    moved = task.with_threshold(rule, label, value)
    desk.use(moved.with_threshold(None, None) if is_floor and value == 0 else moved)


def _ask(desk: "Desk", task: Labelled) -> None:
    session = desk.session
    task.need_scores(by_class=class_moved(session) is not None)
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
            else task.with_threshold(rule, class_moved(session), value)
        )
        if name and not task.is_binary:
            session.threshold_class = task.find(name)
        desk.use(rule)

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        return 0, [own(f"{label}=") for label in matching(typed, labels)] if typed[:1].isalpha() else []

    hint = own(f"A number for the {_name(session)}, or LABEL=X for one class's own threshold.")
    desk.foot.ask(Question(own("threshold"), apply, hint, complete=complete))


def _choose_class(desk: "Desk", task: Labelled) -> None:
    session, label = desk.session, desk.view.current_class()
    if task.is_binary:
        raise WorkbenchError("Two classes have one threshold between them. Move it with [ and ].")
    task.need_scores(by_class=True)
    _move_class(desk, None if label in (session.threshold_class, len(task.labels)) else label)
    desk.foot.say(own(f"[ and ] now move the {_name(session)}."))


def _move_class(desk: "Desk", label: int | None) -> None:
    desk.session.threshold_class = label
    desk.refresh_scene()


def next_class(desk: "Desk", step: int) -> None:
    task = _task(desk.session)
    choices = [*[None] * (not task.is_binary), *range(len(task.labels))]
    _move_class(desk, choices[(choices.index(class_moved(desk.session)) + step) % len(choices)])


def ask_class(desk: "Desk") -> None:
    task = _task(desk.session)
    labels = [one_line(desk.session.workspace.door.name(label)) for label in task.labels]

    def apply(typed: str) -> None:
        name = typed.strip()
        found = name if name in labels else next(iter(matching(name, labels)), name)
        _move_class(
            desk, (labels.index(own(found)) if found in labels else task.label_named(name)) if name else None
        )

    hint = own(
        "Any part of a label, to take it against the rest. Leave it empty for all. ↑ and ↓ step through them."
    )
    desk.foot.ask(
        Question(own("class"), apply, hint, complete=lambda typed: (0, [*map(own, matching(typed, labels))]))
    )


def _name(session: Session) -> Cleared:
    if (label := class_moved(session)) is None:
        return own("confidence floor" if session.scene.matrix else "threshold")
    return own(f"threshold for {shortened(session.workspace.door.name(_task(session).labels[label]), 22)}")


def threshold_status(session: Session, unless_off: bool = False) -> Text:
    """The threshold that the keys move, and where it started."""
    task = session.workspace.task
    if not isinstance(task, Labelled) or not task.has_scores:
        return Text()
    rule, label = session.selection.state.rule, class_moved(session)
    unset = "off" if not task.is_binary else "unset"
    now, start = (task.threshold_of(each, label) for each in (rule, session.start.rule))
    if unless_off and (now, start, label) == (None, None, None) and not rule.has_thresholds:
        return Text()
    written = [
        unset if value is None else f"{value:.2f}" if round(value, 2) == value else f"{value:.6g}"
        for value in (now, start)
    ]
    others = (
        0
        if task.is_binary
        else len(rule.per_class) + (rule.threshold is not None) - (rule.of(label) is not None)
    )
    return Text.assemble(
        (f"{_name(session)} ", palette.QUIET),
        (written[0], palette.STRONG if now == start else palette.WARNING + palette.STRONG),
        ("" if now == start else f" (was {written[1]})", palette.QUIET),
        (f" +{others} more" if others else "", palette.WARNING),
    )

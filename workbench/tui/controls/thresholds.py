"""Moving the threshold: a binary run's, one class's own, or the confidence floor. And finding the best one."""

from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.query.completion import matching
from workbench.core.task.capabilities import LABELS, THRESHOLDS, Thresholds
from workbench.core.task.scored import Settings
from workbench.errors import WorkbenchError
from workbench.options import number
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import Handlers, Worded
from workbench.tui.navigator import Navigator
from workbench.tui.session import Session
from workbench.tui.widgets.footer import among

STEPS = {"lower": -0.01, "raise": 0.01, "lower-more": -0.1, "raise-more": 0.1}


def handlers(main: Navigator) -> Handlers:
    session = main.session
    if (thresholds := session.task.get(THRESHOLDS)) is None:
        return {}
    found: Handlers = {
        **{name: partial(step, main, size) for name, size in STEPS.items()},
        "threshold": partial(_ask, main, thresholds),
        "threshold-class": partial(_choose_class, main, thresholds),
        "threshold-reset": partial(decide_as, main, session.start.settings),
    }
    if thresholds.has_scores:
        found["flipped"] = partial(main.open, "is:flipped")
    else:
        found = {name: Worded(each) for name, each in found.items()}
    return {**found, "beta": partial(_ask_beta, main, thresholds)}


def class_moved(session: Session) -> int | None:
    """The class whose threshold the keys move. None is the confidence floor, or all labels at once."""
    return session.task.need(THRESHOLDS).moved_class(session.wanted.settings, session.threshold_class)


def step(main: Navigator, size: float) -> None:
    session = main.session
    main.use(session.task.need(THRESHOLDS).stepped(session.wanted.settings, class_moved(session), size))


def decide_as(main: Navigator, settings: Settings) -> None:
    main.use(main.session.task.need(THRESHOLDS).deciding_as(main.session.wanted.settings, settings))


def typed_number(typed: str, complaint: str) -> float:
    try:
        return number(typed)
    except ValueError:
        raise WorkbenchError(complaint) from None


def _ask(main: Navigator, thresholds: Thresholds) -> None:
    session, labels = main.session, main.session.labels
    thresholds.need_scores(by_class=class_moved(session) is not None)

    def apply(typed: str) -> None:
        name, _, written = (part.strip() for part in typed.rpartition("="))
        if not typed.strip():
            return
        value = typed_number(written, "A threshold is a number, such as 0.7, or LABEL=0.7 for one class.")
        label = thresholds.label_named(name) if name else class_moved(session)
        settings = thresholds.with_threshold(session.wanted.settings, label, value)
        if not thresholds.is_binary:
            session.threshold_class = label
        main.use(settings)

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        return 0, [trusted(f"{label}=") for label in matching(typed, labels)] if typed[:1].isalpha() else []

    hint = f"A number for the {_name(session)}, or LABEL=X for one class's own threshold."
    main.ask("threshold", apply, hint, complete=complete)


def _ask_beta(main: Navigator, thresholds: Thresholds) -> None:
    def apply(typed: str) -> None:
        main.use(thresholds.with_beta(main.session.wanted.settings, typed.strip()))

    hint = "F-beta counts recall beta times as much as precision: 2 favours recall, 0.5 precision."
    main.ask("beta", apply, hint, f"{thresholds.beta_of(main.session.wanted.settings):g}")


def _choose_class(main: Navigator, thresholds: Thresholds) -> None:
    session, label = main.session, main.view.current_class()
    if thresholds.is_binary:
        raise WorkbenchError("Two classes have one threshold between them. Move it with [ and ].")
    thresholds.need_scores(by_class=True)
    is_back_to_floor = label in (session.threshold_class, len(session.task.need(LABELS).labels))
    _move_class(main, None if is_back_to_floor else label)
    main.say(f"[ and ] now move the {_name(session)}.")


def _move_class(main: Navigator, label: int | None) -> None:
    main.session.threshold_class = label
    main.refresh_scene()


def next_class(main: Navigator, step: int) -> None:
    task = main.session.task
    classes = range(len(task.need(LABELS).labels))
    choices = [*classes] if task.need(THRESHOLDS).is_binary else [None, *classes]
    _move_class(main, choices[(choices.index(class_moved(main.session)) + step) % len(choices)])


def ask_class(main: Navigator) -> None:
    labels, named = main.session.labels, main.session.task.need(THRESHOLDS).label_named

    def apply(typed: str) -> None:
        if not (name := typed.strip()):
            _move_class(main, None)
        elif found := [name] if name in labels else matching(name, labels):
            _move_class(main, labels.index(trusted(found[0])))
        else:
            _move_class(main, named(name))

    hint = "Any part of a label, to take it against the rest. Leave it empty for all."
    main.ask("class", apply, f"{hint} ↑ and ↓ step through them.", complete=among(labels))


def _name(session: Session) -> str:
    if (label := class_moved(session)) is None:
        return session.task.need(THRESHOLDS).overall_name
    return f"threshold for {shortened(session.redactor.name(session.task.need(LABELS).labels[label]), 22)}"


def threshold_status(session: Session, unless_off: bool = False) -> Text:
    """The threshold that the keys move, and where it started."""
    if (thresholds := session.task.get(THRESHOLDS)) is None or not thresholds.has_scores:
        return Text()
    settings, label = session.selection.state.settings, class_moved(session)
    if band := thresholds.band_of(settings):
        style = (
            palette.STRONG
            if band == thresholds.band_of(session.start.settings)
            else palette.WARNING + palette.STRONG
        )
        return Text.assemble(("review band ", palette.QUIET), (f"{band[0]:.6g}–{band[1]:.6g}", style))
    unset = "unset" if thresholds.is_binary else "off"
    now, start = (thresholds.threshold_of(each, label) for each in (settings, session.start.settings))
    if unless_off and (now, start, label) == (None, None, None) and not thresholds.written(settings):
        return Text()
    written = [
        unset if value is None else f"{value:.2f}" if round(value, 2) == value else f"{value:.6g}"
        for value in (now, start)
    ]
    others = thresholds.count_set(settings, but=label)
    return Text.assemble(
        (f"{_name(session)} ", palette.QUIET),
        (written[0], palette.STRONG if now == start else palette.WARNING + palette.STRONG),
        ("" if now == start else f" (was {written[1]})", palette.QUIET),
        (f" +{others} by class" if others else "", palette.WARNING),
    )

"""Tagging a part of an example: pick its words, name the tag, and give it a severity."""

from functools import partial

import numpy as np

from workbench.core.display.lines import clipped
from workbench.core.example import Part
from workbench.core.tagged_parts import SEVERITIES
from workbench.errors import WorkbenchError
from workbench.features.tags import parts
from workbench.tui.actions import Handlers
from workbench.tui.controls.tagging import ask_tag_name, named, numbered_tag, show_change
from workbench.tui.navigator import Navigator

HINTS = ("pick-move", "pick-anchor", "next-error", "tag", "back")
_KEYS = {str(number): name for number, name in enumerate(SEVERITIES, 1)}


def handlers(main: Navigator) -> Handlers:
    shown = main.examples
    if shown is None or not shown.row_count() or not shown.detail.display or not main.session.task.texts:
        return {}
    return {"tag-part": partial(_start, main)}


def while_picking(main: Navigator) -> Handlers:
    """These take the place of the view's own keys."""
    if main.examples is None or (detail := main.examples.detail).picking is None:
        return {}
    ask = partial(_ask_tag, main)
    numbered = {
        f"tag-{n}": partial(lambda number: _ask_severity(main, numbered_tag(main, number)), n)
        for n in range(1, 10)
    }
    return {**detail.picking_handlers(), **numbered, "tag": ask, "read": ask}


def _start(main: Navigator) -> None:
    shown = main.examples
    assert shown is not None and shown.selection is not None
    shown.detail.pick(partial(parts.figure_to_tag, shown.selection))


def _picked(main: Navigator) -> tuple[int, Part, str]:
    """The example, the part, and its words as they are shown."""
    shown = main.examples
    assert shown is not None and shown.detail.example is not None and shown.detail.picking is not None
    example, part = shown.detail.example, shown.detail.picking.part(shown.detail.picking.columns)
    return example.row, part, f"“{clipped(example.text.part(*part), 24)}”"


def _done(main: Navigator, message: str) -> None:
    assert main.examples is not None
    main.examples.detail.picking = None
    show_change(main, message)


def _ask_tag(main: Navigator) -> None:
    row, part, words = _picked(main)

    def apply(name: str, present: bool) -> None:
        if present:
            _ask_severity(main, name)
        elif parts.tag_part(main.session.workspace, row, part, (), [name]):
            _done(main, f"Removed {main.session.redactor.line(name)} from {words}. u undoes.")
        else:
            raise WorkbenchError("These words do not have the tag {name}.", name=name)

    ask_tag_name(main, words, apply)


def _ask_severity(main: Navigator, tag: str) -> None:
    (row, part, words), name = _picked(main), main.session.redactor.line(tag)

    def apply(key: str) -> None:
        if (severity := _KEYS.get("1" if key == "enter" else key)) is None:
            raise WorkbenchError("Nothing was tagged. The keys of the severities are 1, 2 and 3.")
        parts.tag_part(main.session.workspace, row, part, [tag], severity=severity)
        _done(main, f"Tagged {words} in {named(main, np.array([row]))}: {name}, {severity}. u undoes.")

    choices = ", ".join(f"{key} {severity}" for key, severity in _KEYS.items())
    main.ask(f"severity: {choices}", apply, f"{name} on {words}. Enter is minor.", one_key=True)

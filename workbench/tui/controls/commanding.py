"""Running an action by its name."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError, nearest
from workbench.privacy import Cleared, own
from workbench.query.completion import matching
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.widgets.prompt import Question

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    return {"command": partial(_ask, desk)}


def _ask(desk: "Desk") -> None:
    available = desk.handlers()
    names = sorted(name for name in ACTIONS if name in available and name != "command")

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        described = [name for name in names if typed.strip().casefold() in ACTIONS[name].help.casefold()]
        return 0, [own(name) for name in dict.fromkeys([*matching(typed.strip(), names), *described])]

    def run(typed: str) -> None:
        if not (found := complete(typed)[1]):
            raise WorkbenchError(
                "No action here is called {name}.", "{hint}", name=typed, hint=nearest(typed, names)
            )
        if typed.strip():
            available[found[0]]()

    desk.foot.ask(
        Question(
            own(":"),
            run,
            own("Enter runs the first match. ? lists every action with its key."),
            complete=complete,
        )
    )

"""Running an action by its name."""

from functools import partial

from workbench.core.query.completion import matching
from workbench.errors import WorkbenchError, nearest
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.navigator import Navigator


def handlers(main: Navigator) -> Handlers:
    return {"command": partial(_ask, main)}


def _ask(main: Navigator) -> None:
    available = main.handlers()
    names = sorted(name for name in ACTIONS if name in available and name != "command")

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        described = [name for name in names if typed.strip().casefold() in ACTIONS[name].help.casefold()]
        return 0, [trusted(name) for name in dict.fromkeys([*matching(typed.strip(), names), *described])]

    def run(typed: str) -> None:
        if not (found := complete(typed)[1]):
            raise WorkbenchError(
                "No action here is called {name}.", "{hint}", name=typed, hint=nearest(typed, names)
            )
        if typed.strip():
            available[found[0]]()

    main.ask(":", run, "Enter runs the first match. ? lists every action with its key.", complete=complete)

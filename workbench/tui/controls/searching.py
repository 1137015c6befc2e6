"""The prompt that finds an action by its name or its description, and runs it."""

from workbench.core.query.completion import matching
from workbench.errors import unknown
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS, offered
from workbench.tui.navigator import Navigator


def ask_action(main: Navigator) -> None:
    available = offered(main.handlers())
    names = sorted(name for name in ACTIONS if name in available and name != "command")

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        described = [name for name in names if typed.strip().casefold() in ACTIONS[name].help.casefold()]
        return 0, [trusted(name) for name in dict.fromkeys([*matching(typed.strip(), names), *described])]

    def run(typed: str) -> None:
        if not (found := complete(typed)[1]):
            raise unknown("No action here is called {name}.", typed, names)
        if typed.strip():
            available[found[0]]()

    main.ask(":", run, "Enter runs the first match. Pressing ? twice lists all keys.", "", complete)

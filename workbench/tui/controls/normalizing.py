"""Switching the steps that normalise texts before they are scored."""

from functools import partial

from workbench.core.display import palette
from workbench.core.task.analysis import Request
from workbench.core.task.capabilities import NORMALIZING, Normalizing
from workbench.progress import Progress
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.workers import Paint


def handlers(main: Navigator) -> Handlers:
    normalizing = main.session.task.get(NORMALIZING)
    return {"normalize": partial(_ask, main, normalizing)} if normalizing else {}


def _ask(main: Navigator, normalizing: Normalizing) -> None:
    session, selection = main.session, main.session.selection
    steps = normalizing.steps(session.wanted.settings)

    def work(progress: Progress) -> Paint:
        said = normalizing.formatting(Request(selection, session.redactor, progress))
        return lambda: main.say(said, palette.PLAIN) if main.footer.question is None else None

    def switch(key: str) -> None:
        if key == "0" or any(step[0] == key for step in steps):
            wanted = [step for step, is_on in steps.items() if key != "0" and is_on != (step[0] == key)]
            main.use(normalizing.with_steps(session.wanted.settings, wanted))
            session.workers.request("formatting", work)

    hint = "  ".join(f"{step[0]} {step} {'ON' if is_on else 'off'}" for step, is_on in steps.items())
    main.ask("switch which step?", switch, f"{hint}  0 none", one_key=True)

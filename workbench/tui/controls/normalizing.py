"""Switching a generator's normalisation steps."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.metrics.normalizing import STEPS, Normalizer
from workbench.present import palette
from workbench.present.wording import formatting_sentence
from workbench.privacy import own
from workbench.progress import Progress
from workbench.tasks.generation import Generation
from workbench.tui.actions import Handlers
from workbench.tui.lanes import Paint
from workbench.tui.widgets.prompt import Question
from workbench.workspace.wording import formatting

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    task = desk.session.workspace.task
    return {"normalize": partial(_ask, desk)} if isinstance(task, Generation) and task.is_parallel else {}


def _ask(desk: "Desk") -> None:
    selection, steps = desk.session.selection, set(desk.session.wanted.rule.normalize)

    def work(progress: Progress) -> Paint:
        said = own(formatting_sentence(formatting(selection, progress)))
        return lambda: desk.foot.say(said, palette.PLAIN) if desk.foot.question is None else None

    def switch(key: str) -> None:
        switched = {step for step in STEPS if step[0] == key}
        if switched or key == "0":
            desk.use(
                replace(
                    desk.session.wanted.rule, normalize=Normalizer(steps ^ switched if switched else ()).steps
                )
            )
            desk.session.lanes.request("formatting", work)

    hint = "   ".join(f"{step[0]} {step} {'ON' if step in steps else 'off'}" for step in STEPS)
    desk.foot.ask(Question(own("switch which step?"), switch, own(f"{hint}   0 none"), one_key=True))

"""Merging classes on trial."""

from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.metrics.registry import METRICS
from workbench.present.numbers import metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tasks.classification.merging import JOINER
from workbench.tui.lanes import Paint
from workbench.tui.session import Session
from workbench.tui.widgets.prompt import Question
from workbench.workspace.carrying import Carry
from workbench.workspace.classes import labelled

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def ask(desk: "Desk", suggested: str) -> None:
    session, old = desk.session, desk.session.workspace
    labels = [one_line(old.door.name(label)) for label in labelled(session.selection)[0].labels]

    def apply(typed: str) -> None:
        groups = (*old.run.options.merge, typed.strip()) if typed.strip() else ()
        before = {name: session.selection.metric(name) for name in ("accuracy", "macro_f1")}

        def work(progress: Progress) -> Paint:
            new = old.varied(progress, merge=groups)
            fresh = Session(
                new.select(replace(new.start, filter=session.wanted.filter)), session.lanes, progress
            )

            def paint() -> None:
                desk.adopt(fresh, Carry(old, new))
                after = fresh.selection
                changes = ", ".join(
                    f"{METRICS[name].title} {metric_value(name, was)} → {metric_value(name, after.metric(name))}"
                    for name, was in before.items()
                )
                undo = " An empty & undoes it." * bool(groups)
                desk.foot.say(own(f"{'On trial' if groups else 'No class is merged'}: {changes}.{undo}"))

            return paint

        session.lanes.request("follow", work)

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        start = typed.rfind(JOINER) + 1
        return start, [*map(own, matching(typed[start:], labels))]

    hint = own("Labels with + between them. Nothing is saved. An empty answer undoes every merge.")
    desk.foot.ask(Question(own("merge on trial"), apply, hint, suggested, complete))

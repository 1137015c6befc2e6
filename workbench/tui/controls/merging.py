"""Merging classes on trial."""

from dataclasses import replace

from workbench.core.display.numbers import metric_value
from workbench.core.metrics.metric import METRICS
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.task.capabilities import MATRIX
from workbench.core.task.matrix import JOINER
from workbench.progress import Progress
from workbench.tui.navigator import Navigator
from workbench.tui.session import Session
from workbench.tui.widgets.footer import among
from workbench.tui.workers import Paint


def ask(main: Navigator, suggested: str) -> None:
    session, old = main.session, main.session.workspace

    def apply(typed: str) -> None:
        groups = (*old.task.need(MATRIX).merged, typed.strip()) if typed.strip() else ()
        before = session.selection.metrics(old.task.fixable())

        def work(progress: Progress) -> Paint:
            new = old.varied(progress, merge=groups)
            fresh = Session(
                Selection(new, replace(new.start, filter=session.wanted.filter)), session.workers, progress
            )

            def paint() -> None:
                main.adopt(fresh, RowMapping(old, new))
                after = fresh.selection
                changes = ", ".join(
                    f"{METRICS[name].title} {metric_value(name, was)} → {metric_value(name, after.metric(name))}"
                    for name, was in before.items()
                )
                undo = " An empty & undoes it." if groups else ""
                main.say(f"{'On trial' if groups else 'No class is merged'}: {changes}.{undo}")

            return paint

        session.workers.request("follow", work)

    hint = "Labels with + between them. Nothing is saved. An empty answer undoes every merge."
    main.ask("merge on trial", apply, hint, suggested, among(session.labels, after=JOINER))

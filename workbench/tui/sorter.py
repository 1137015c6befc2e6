"""Sorting the scores in the background, for the threshold that the keys move."""

from dataclasses import replace
from functools import partial

from workbench.core.sorted_selection import SortedSelection
from workbench.core.task.capabilities import SORTING, THRESHOLDS
from workbench.progress import Progress
from workbench.tui.controls.thresholds import class_moved
from workbench.tui.session import Session
from workbench.tui.workers import Paint


class Sorter:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._asked: object = None

    def keep_up(self) -> None:
        """Start again if anything but that threshold has changed. Until it is done, a step decides every row."""
        session, selection = self._session, self._session.selection
        if session.task.get(SORTING) is None:
            return
        state, label, thresholds = selection.state, class_moved(session), session.task.need(THRESHOLDS)
        if label is not None and not thresholds.has_class_scores:
            return
        others = thresholds.with_threshold(state.settings, label, 0.5)
        asked = session.workspace, state.filter, label, others, thresholds.band_of(state.settings) is None
        if asked == self._asked:
            return
        self._asked, session.sorted = asked, None

        def work(progress: Progress) -> Paint:
            return partial(arrive, SortedSelection.of(selection, label, progress))

        def arrive(found: SortedSelection | None) -> None:
            session.sorted = found
            if found and not session.scene.before:
                session.workers.request("sorting", rehearse, patience=0)

        def rehearse(progress: Progress) -> Paint:
            """A step is shown against the starting numbers, which then need not be found at the first one."""
            session.scene_for(replace(state, settings=thresholds.stepped(state.settings, label, 0.01)))
            return lambda: None

        session.workers.request("sorting", work, patience=0)

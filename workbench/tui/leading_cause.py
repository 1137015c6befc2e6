"""The header's line on the cause that costs most, which is found in the background."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, styled
from workbench.core.display.numbers import percent
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.features.causes.result import CauseList, causes
from workbench.features.causes.search import Causes
from workbench.features.causes.tables import change_of, total_of, unexplained_share
from workbench.progress import Progress
from workbench.tui.actions import ACTIONS
from workbench.tui.session import Session
from workbench.tui.workers import Paint

_WAIT_SECONDS = 0.4  # While a key is held, only the state that it stops at is diagnosed.
_LEAST_TITLE = 18


class LeadingCause:
    def __init__(self, session: Session, on_found: Callable[[], object]) -> None:
        self._session, self._on_found = session, on_found
        self._asked: object = None
        self._found: CauseList | None = None

    def keep_up(self) -> None:
        """Start again if the numbers or the review have changed.

        A large run waits until its causes are asked for. So does a moved threshold, as each needs a whole search.
        """
        session, selection = self._session, self._session.selection
        search, annotations = session.workspace.extension(Causes), session.workspace.annotations
        is_ready = search.diagnosis(selection.scope).is_ready
        written = session.workspace.test_log.thresholds_in
        has_moved = written(selection.state.settings) != written(session.start.settings)
        if not is_ready and (has_moved or not search.is_quick):
            session.workers.cancel("causes")
            self._asked = self._found = None
            return
        if (asked := (session.scene.basis, annotations.on_causes)) == self._asked:
            return
        self._asked, self._found = asked, None

        def work(progress: Progress) -> Paint:
            progress.pause(0 if is_ready else _WAIT_SECONDS)
            return partial(arrive, causes(selection, session.redactor, progress))

        def arrive(found: CauseList) -> None:
            self._found = found
            if not is_ready:
                self._on_found()

        session.workers.request("causes", work, patience=0)

    def line(self, width: int) -> Text:
        """Empty where there are no errors."""
        key, found = (f"{ACTIONS['causes'].first_key} ", palette.KEY), self._found
        if not self._session.selection.error_count or (found and not found["causes"]):
            return Text()
        if found is None:
            waiting = "finds where the errors come from" if self._asked is None else "looking for causes…"
            return Text.assemble(key, (waiting, palette.QUIET))
        if (first := found["causes"][0])["kind"] == UNEXPLAINED:
            return Text.assemble(key, (f"No cause fits any of the {total_of(found)}", palette.QUIET))
        lead = Text.assemble(key, ("top cause: ", palette.QUIET))
        rest = Text(f" · {percent(first['share'])} of {found['unit']}", palette.QUIET)
        # The largest of a few small causes must not pass for the whole story.
        if (unexplained := unexplained_share(found)) > 0.5:
            rest.append(f" · {percent(unexplained)} unexplained")
        elif change := change_of(found, first):
            gain = f" · {change} if fixed"
            rest.append(
                gain if lead.cell_len + len(first["title"]) + rest.cell_len + len(gain) <= width else ""
            )
        if width - lead.cell_len - rest.cell_len < min(_LEAST_TITLE, len(first["title"])):
            rest = Text(f" · {percent(first['share'])}", palette.QUIET)
        title = clipped(first["title"], max(12, width - lead.cell_len - rest.cell_len))
        return Text.assemble(lead, styled(title, palette.ACCENT), rest)

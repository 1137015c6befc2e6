"""Where someone was in a run, kept until they quit, so that a cut connection loses nothing."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from textual.timer import Timer
from textual.widget import Widget

from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import LABELS
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.tui import state_files

_REST_SECONDS = 0.5
_STATE_FIELDS = ("filter", "opened", "sort", "compared", "margin", "metrics", "weights")


@dataclass(frozen=True)
class Bookmark:
    state: State
    view: str
    within_view: list[str | int | None]  # whatever else the view needs, such as a cell or a table's name
    row: int | None


def _path(workspace: Workspace) -> Path:
    """The bookmark's file: one for each run and set of options, since other options ask for another start."""
    run = workspace.run
    labels = labelling.columns if (labelling := workspace.task.get(LABELS)) else ()
    options = replace(run.given, run=None, why=None, ascii=None, raw=None)
    opened_as = workspace.annotations.path.absolute(), options, labels
    return state_files.path_for(opened_as, "place.json")


def _write(workspace: Workspace, bookmark: Bookmark) -> None:
    rows, path = [] if bookmark.row is None else [bookmark.row], _path(workspace)
    saved = {
        "state": {name: getattr(bookmark.state, name) for name in _STATE_FIELDS},
        "settings": vars(bookmark.state.settings),
        "view": bookmark.view,
        "within_view": bookmark.within_view,
        "examples": workspace.identity.keys(np.array(rows, np.int64)),
    }
    state_files.write(path, json.dumps(saved))


def kept(workspace: Workspace) -> Bookmark | None:
    """The bookmark that was left for this run, if there is one and it still fits."""
    try:
        text = _path(workspace).read_text()
        saved = json.loads(text, object_hook=lambda read: {key: _frozen(read[key]) for key in read})
        state = State(replace(workspace.start.settings, **saved["settings"]), **saved["state"])
        _ = Selection(workspace, state).listing
        row = next(iter(workspace.identity.rows_by_key(saved["examples"]).values()), None)
        return Bookmark(state, saved["view"], list(saved["within_view"]), row)
    except (OSError, ValueError, KeyError, TypeError, WorkbenchError):
        return None


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


class Bookmarker:
    """Keeps the bookmark as the user goes. A server can take hours to notice that a connection has died."""

    def __init__(self, screen: Widget, workspace: Callable[[], Workspace]) -> None:
        self._screen, self._workspace = screen, workspace
        self._timer: Timer | None = None
        self._latest: Bookmark | None = None
        self._kept: Bookmark | None = None
        self._has_quit = False

    def note(self, bookmark: Bookmark) -> None:
        if not self._screen.app.is_headless:
            self._latest, self._kept = bookmark, self._kept or bookmark  # Where it opened needs no keeping.
            if self._timer is None and self._latest != self._kept:
                self._timer = self._screen.set_timer(_REST_SECONDS, self.keep)

    def keep(self) -> None:
        self._timer = None
        if self._latest is not None and self._latest != self._kept and not self._has_quit:
            _write(self._workspace(), self._latest)
            self._kept = self._latest

    def quit(self) -> None:
        self._has_quit = True
        with suppress(OSError):
            _path(self._workspace()).unlink()
        self._screen.app.exit()

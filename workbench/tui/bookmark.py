"""Where someone was in a run, kept until they quit, so that a cut connection loses nothing."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_state_path

from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import LABELS
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError


@dataclass(frozen=True)
class Bookmark:
    state: State
    view: str
    within_view: list[str | int | None]  # whatever else the view needs, such as a cell or a table's name
    row: int | None


def _path(workspace: Workspace) -> Path:
    """One for each run and set of options, since other options ask for another start."""
    run = workspace.run
    labels = labelling.columns if (labelling := workspace.task.get(LABELS)) else ()
    opened_as = (
        workspace.annotations.path.absolute(),
        replace(run.given, run=None, why=None, ascii=None, raw=None),
        labels,
    )
    chosen = os.environ.get("WORKBENCH_REVIEW_DIR")
    folder = Path(chosen).expanduser() if chosen else user_state_path("workbench")
    return folder / f"{hashlib.sha256(ascii(opened_as).encode()).hexdigest()[:16]}.place.json"


def keep(workspace: Workspace, bookmark: Bookmark) -> None:
    """It is only a convenience, so a failure to write it is passed over."""
    state, settings, path = bookmark.state, bookmark.state.settings, _path(workspace)
    saved = {
        "state": {
            name: getattr(state, name)
            for name in ("filter", "opened", "sort", "compared", "margin", "weights")
        },
        "settings": vars(settings),
        "view": bookmark.view,
        "within_view": bookmark.within_view,
        "examples": workspace.identity.keys(
            np.array([] if bookmark.row is None else [bookmark.row], np.int64)
        ),
    }
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(saved))
        draft.replace(path)


def drop(workspace: Workspace) -> None:
    with suppress(OSError):
        _path(workspace).unlink()


def kept(workspace: Workspace) -> Bookmark | None:
    """None too if it no longer fits the run."""
    try:
        saved = json.loads(
            _path(workspace).read_text(),
            object_hook=lambda values: {key: _frozen(each) for key, each in values.items()},
        )
        state = State(replace(workspace.start.settings, **saved["settings"]), **saved["state"])
        _ = Selection(workspace, state).listing
        row = next(iter(workspace.identity.rows_by_key(saved["examples"]).values()), None)
        return Bookmark(state, saved["view"], list(saved["within_view"]), row)
    except (OSError, ValueError, KeyError, TypeError, WorkbenchError):
        return None


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value

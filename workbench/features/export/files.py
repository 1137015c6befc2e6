"""Writing a file whole or not at all, and never over something that matters."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.core.workspace import Workspace
from workbench.drafts import drafted
from workbench.errors import WorkbenchError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class AlreadyExists(WorkbenchError):
    """A file would be replaced, and that was not asked for."""


def check_free(workspace: Workspace, path: Path, force: bool) -> None:
    workspace.refuse_input(path)
    if path.resolve() == workspace.annotations.path.resolve():
        raise WorkbenchError("This is the review file.", "Choose another path.", file=path)
    if path.exists() and not force:
        raise AlreadyExists("This file exists already.", "Pass --force to replace it.", file=path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = os.strerror(error.errno) if error.errno else str(error)  # Arrow's own words name the draft.
        remedy = "Free some space, or choose another path." if error.errno in _NO_ROOM else ""
        raise WorkbenchError("It cannot be written: {why}.", remedy, file=path, why=why) from None


@contextmanager
def written(workspace: Workspace, path: Path, force: bool) -> Iterator[Path]:
    """A draft, which takes the path once it is complete."""
    with writing(path):
        check_free(workspace, path, force)
        with drafted(path) as draft:
            yield draft
            with draft.open("rb") as file:
                os.fsync(file.fileno())
